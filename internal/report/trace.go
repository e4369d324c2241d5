package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// TraceRequest says what to show of a scenario.
type TraceRequest struct {
	Agents []int
	Why    []int // nodes to explain: at Tick, or else whenever the reason changes
	Tick   int64 // 0 for the whole run
	Width  int
}

// Trace runs a scenario and prints what was asked. It returns how many ticks the
// run had, and prints nothing if that is fewer than the tick asked for.
func (p Printer) Trace(sc *scenario.Scenario, request TraceRequest) (ticks int64) {
	var timelines []*Timeline
	var options run.Options
	var lines []string
	for _, agent := range request.Agents {
		if request.Tick == 0 && request.Why == nil {
			timelines = append(timelines, &Timeline{Agent: agent})
			options.Watchers = append(options.Watchers, timelines[len(timelines)-1].Watch)
		} else {
			options.Watchers = append(options.Watchers, request.explainer(agent, &lines))
		}
	}
	outcome := run.Scenario(sc, options)
	if outcome.World.Ticks < request.Tick {
		return outcome.World.Ticks
	}
	p.printf("%s %s\n", source.Printable(sc.Name), p.paint(faint, "("+sc.Pos.String()+")"))
	for _, timeline := range timelines {
		if len(sc.File.Agents) > 1 {
			p.printf("agent %s\n", source.Printable(sc.File.Agents[timeline.Agent]))
		}
		p.Timeline(timeline, request.Width)
	}
	if lines != nil {
		p.block(strings.Join(lines, "\n"))
	}
	if f := outcome.Failure; f != nil {
		p.printf("%s %s\n%s\n\n", p.paint(red, "it fails in "+explain.Moment(outcome.World, f.Agent)+":"), f.Misses[0].Pos,
			prose.Indent(f.Misses[0].Pos.Excerpt(f.Misses[0].Message), "  "))
	}
	return outcome.World.Ticks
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
