package report

import (
	"strings"

	"github.com/rehearse/rehearse/internal/history"
	"github.com/rehearse/rehearse/internal/source"
)

// Trace prints a run's timelines or explanations, and where it fails, for a terminal of some width.
// It reports whether it folded a part of a timeline.
func (p Printer) Trace(trace *history.Trace, width int) (folded bool) {
	sc := trace.Scenario
	p.printf("%s %s\n", source.Printable(sc.Name), p.paint(faint, "("+sc.Pos.String()+")"))
	for _, timeline := range trace.Timelines {
		if len(sc.File.Agents) > 1 {
			p.printf("agent %s\n", source.Printable(sc.File.Agents[timeline.Agent]))
		}
		if p.timeline(timeline, width) {
			folded = true
		}
	}
	if trace.Explanations != nil {
		p.block(strings.Join(trace.Explanations, "\n"))
	}
	if miss := trace.Miss; miss != nil {
		p.printf("%s %s\n", p.paint(red, "it fails in "+trace.MissedAt+":"), miss.Pos)
		p.block(miss.Pos.Excerpt(miss.Message))
	}
	return folded
}
