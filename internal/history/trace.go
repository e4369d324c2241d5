package history

import (
	"slices"

	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
)

// TraceRequest says what to record of a scenario.
type TraceRequest struct {
	Agents []int
	Why    expr.Nodes // nodes to explain: at Tick, or else whenever the reason changes
	Tick   int64      // 0 for the whole run
}

// Trace is what was asked for of one run.
type Trace struct {
	Scenario *scenario.Scenario
	Ticks    int64
	// It has Timelines if no tick or node was picked, and otherwise Explanations.
	Timelines    []*Timeline
	Explanations []string

	// Miss is the first thing that did not hold, or nil, and MissedAt says when.
	Miss     *run.Miss
	MissedAt string
}

// Play runs a scenario, and records what is asked for.
func Play(sc *scenario.Scenario, request TraceRequest) *Trace {
	trace := &Trace{Scenario: sc}
	options := run.Options{KeepsWrites: true}
	for _, agent := range request.Agents {
		if request.Tick == 0 && request.Why == nil {
			timeline := &Timeline{Agent: agent}
			trace.Timelines = append(trace.Timelines, timeline)
			options.Watchers = append(options.Watchers, timeline.Watch)
		} else {
			why := request.Why.In(sc.File.RoleOf(agent).Number)
			e := &explainer{
				why:         why,
				request:     request,
				agent:       agent,
				trace:       trace,
				lastReasons: make([]string, len(why)),
			}
			options.Watchers = append(options.Watchers, e.watch)
		}
	}
	outcome := run.Scenario(sc, options)
	trace.Ticks = outcome.World.Ticks
	if failure := outcome.Failure; failure != nil {
		trace.Miss = &failure.Misses[0]
		trace.MissedAt = explain.Moment(outcome.World, failure.Agent)
	}
	return trace
}

// maxExplanations is how many lines of explanation a trace has, before one that says there are more.
const maxExplanations = 200

// explainer adds one agent's explanations to a trace.
type explainer struct {
	request     TraceRequest
	agent       int
	why         []int // the nodes of request.Why in its tree
	trace       *Trace
	lastReasons []string // for each of those, the reason last given, without its values
}

func (e *explainer) watch(w *sim.World) {
	a := w.Agents[e.agent]
	if !e.wantsBeat(w) || onlyOthersReset(w, a) || e.isFull() {
		return
	}
	moment := explain.Moment(w, a)
	if e.request.Why == nil {
		e.add(moment, explain.State(w, a))
		return
	}
	beat := explain.NewBeat(w, a)
	for i, node := range e.why {
		reason := beat.ReasonWithoutValues(node)
		if reason == e.lastReasons[i] {
			continue
		}
		if len(e.trace.Explanations) == maxExplanations {
			e.add("… and so on; pick a tick with --tick")
			return
		}
		e.lastReasons[i] = reason
		e.add(moment + ": " + beat.Why(node))
	}
}

// wantsBeat reports whether the request is for the whole run, or for the tick that has just run.
func (e *explainer) wantsBeat(w *sim.World) bool {
	if e.request.Tick == 0 {
		return true
	}
	return w.Ticks == e.request.Tick && !w.IsReset
}

func (e *explainer) isFull() bool { return len(e.trace.Explanations) > maxExplanations }

func (e *explainer) add(lines ...string) {
	e.trace.Explanations = append(e.trace.Explanations, lines...)
}

// onlyOthersReset reports whether the last beat was a reset that left the agent alone.
func onlyOthersReset(w *sim.World, a *sim.Agent) bool {
	resetsAgent := func(e sim.Entry) bool { return e.Kind == sim.WasReset && e.Agent == a.Place }
	return w.IsReset && !slices.ContainsFunc(w.Log, resetsAgent)
}
