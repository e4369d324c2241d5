package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// TraceRequest says what to show of a scenario.
type TraceRequest struct {
	Agents []int
	Why    []int // nodes to explain: at Tick, or else whenever their lot changes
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
	p.printf("%s %s\n", source.Line(sc.Name), p.paint(faint, "("+sc.Pos.String()+")"))
	for _, timeline := range timelines {
		if len(sc.File.Agents) > 1 {
			p.printf("agent %s\n", source.Line(sc.File.Agents[timeline.Agent]))
		}
		p.Timeline(timeline, request.Width)
	}
	if lines != nil {
		p.block(strings.Join(lines, "\n"))
	}
	if f := outcome.Failure; f != nil {
		p.printf("%s %s\n%s\n\n", p.paint(red, "it fails in "+explain.Moment(outcome.World, f.Agent)+":"), f.Misses[0].Pos,
			source.Indent(f.Misses[0].Pos.Excerpt(f.Misses[0].Message), "  "))
	}
	return outcome.World.Ticks
}

func (r TraceRequest) explainer(agent int, lines *[]string) func(*sim.World) {
	const most = 200
	var last []cell
	return func(w *sim.World) {
		if r.Tick != 0 && (w.Ticks != r.Tick || w.IsReset) {
			return
		}
		a := w.Agents[agent]
		beat, moment := explain.NewBeat(w, a), explain.Moment(w, a)
		if r.Why == nil {
			*lines = append(*lines, moment, explain.State(w, a))
			return
		}
		cells := make([]cell, len(r.Why))
		for i, node := range r.Why {
			cells[i] = cell{beat.Statuses[node], int32(beat.Halt(node))}
			if (last == nil || last[i] != cells[i]) && len(*lines) < most {
				*lines = append(*lines, fmt.Sprintf("%s: %s", moment, beat.Why(node)))
			}
		}
		if len(*lines) == most && !slices.Equal(last, cells) {
			*lines = append(*lines, "… and so on; pick a tick with --tick")
		}
		last = cells
	}
}
