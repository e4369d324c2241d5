package history

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
)

// TraceRequest says what to record of a scenario.
type TraceRequest struct {
	Agents []int
	Why    []int // nodes to explain: at Tick, or else whenever the reason changes
	Tick   int64 // 0 for the whole run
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
	var options run.Options
	for _, agent := range request.Agents {
		if request.Tick == 0 && request.Why == nil {
			timeline := &Timeline{Agent: agent}
			trace.Timelines = append(trace.Timelines, timeline)
			options.Watchers = append(options.Watchers, timeline.Watch)
		} else {
			options.Watchers = append(options.Watchers, request.explainer(agent, &trace.Explanations))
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

func (r TraceRequest) explainer(agent int, lines *[]string) func(*sim.World) {
	const most = 200
	last := make([]string, len(r.Why))
	return func(w *sim.World) {
		a := w.Agents[agent]
		if r.Tick != 0 && (w.Ticks != r.Tick || w.IsReset) || sitsOut(w, a) || len(*lines) > most {
			return
		}
		beat, moment := explain.NewBeat(w, a), explain.Moment(w, a)
		if r.Why == nil {
			*lines = append(*lines, moment, explain.State(w, a))
			return
		}
		for i, node := range r.Why {
			switch gist := beat.ReasonWithoutValues(node); {
			case gist == last[i] || len(*lines) > most:
			case len(*lines) == most:
				*lines = append(*lines, "… and so on; pick a tick with --tick")
			default:
				last[i], *lines = gist, append(*lines, fmt.Sprintf("%s: %s", moment, beat.Why(node)))
			}
		}
	}
}

// sitsOut reports whether the last beat was a reset of other agents only.
func sitsOut(w *sim.World, a *sim.Agent) bool {
	return w.IsReset && !slices.ContainsFunc(w.Log, func(e sim.Entry) bool { return e.Kind == sim.WasReset && e.Agent == a.Place })
}
