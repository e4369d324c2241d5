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
	Full   bool       // nothing is folded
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

	reasons []reason // from which the Explanations of some nodes are made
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
	trace.Explanations = append(trace.Explanations, reasonLines(trace.reasons, request.Full)...)
	if failure := outcome.Failure; failure != nil {
		trace.Miss = &failure.Misses[0]
		trace.MissedAt = explain.Moment(outcome.World, failure.Agent)
	}
	return trace
}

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
	if !e.wantsBeat(w) || onlyOthersReset(w, a) || e.hasNoRoom() {
		return
	}
	moment := explain.Moment(w, a)
	if e.request.Why == nil {
		e.trace.Explanations = append(e.trace.Explanations, moment, e.state(w, a))
		return
	}
	beat := explain.NewBeat(w, a)
	for i, node := range e.why {
		words := beat.ReasonWithoutValues(node)
		if words == e.lastReasons[i] {
			continue
		}
		e.lastReasons[i] = words
		next := reason{kind: kindOf(e.agent, node, words), tick: w.Ticks, line: moment + ": " + beat.Why(node)}
		e.trace.reasons = append(e.trace.reasons, next)
	}
}

func (e *explainer) state(w *sim.World, a *sim.Agent) string {
	if e.request.Full {
		return explain.FullState(w, a)
	}
	return explain.State(w, a)
}

// wantsBeat reports whether the request is for the whole run, or for the tick that has just run.
func (e *explainer) wantsBeat(w *sim.World) bool {
	if e.request.Tick == 0 {
		return true
	}
	return w.Ticks == e.request.Tick && !w.IsReset
}

func (e *explainer) hasNoRoom() bool { return len(e.trace.reasons) >= maxReasons }

// onlyOthersReset reports whether the last beat was a reset that left the agent alone.
func onlyOthersReset(w *sim.World, a *sim.Agent) bool {
	resetsAgent := func(e sim.Entry) bool { return e.Kind == sim.WasReset && e.Agent == a.Place }
	return w.IsReset && !slices.ContainsFunc(w.Log, resetsAgent)
}
