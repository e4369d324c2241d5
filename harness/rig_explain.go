package harness

import (
	"fmt"
	"strings"

	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/source"
	"github.com/rehearse/rehearse/internal/timeline"
)

// timelineWidth is the columns that a rig's timeline may take.
const timelineWidth = 100

// Timeline returns the whole run as "rehearse trace --full" draws it, with a row for each node and a column for each
// tick. It is "" before the first step. A very long run keeps only its latest ticks.
func (r *Rig) Timeline() string {
	if len(r.timeline.Columns) == 0 {
		return ""
	}
	var text strings.Builder
	if r.timeline.Dropped {
		fmt.Fprintf(&text, "(the run is long: ticks before %d are left out)\n", r.timeline.Columns[0].From)
	}
	drawn, _ := timeline.Draw(&r.timeline, timeline.Options{Width: timelineWidth, Paint: timeline.NoColour, Full: true})
	text.WriteString(drawn)
	text.WriteString(strings.Join(timeline.Legend(r.world.File, timelineWidth), "\n"))
	return text.String()
}

// Why says why a node did or did not run in the last tick or reset, as "rehearse trace --why" does.
// It takes a name or a path, and gives a line for each node that matches.
func (r *Rig) Why(node string) string {
	r.t.Helper()
	nodes, err := r.agent().Tree.Find(node)
	if err != nil {
		r.fatalf("%v", err)
		return ""
	}
	if len(r.timeline.Columns) == 0 {
		r.fatalf("there is nothing to explain before the first tick")
		return ""
	}
	beat := explain.NewBeat(r.world, r.agent())
	var lines []string
	for _, i := range nodes {
		lines = append(lines, beat.Why(i))
	}
	return source.Safe(strings.Join(lines, "\n"))
}
