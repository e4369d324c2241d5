package report

import (
	"github.com/rehearse/rehearse/internal/history"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/timeline"
)

var styleColours = map[timeline.Style]string{
	timeline.Faint:   faint,
	timeline.Success: green,
	timeline.Failure: red,
	timeline.Running: yellow,
	timeline.Halt:    magenta,
}

// Legend explains a timeline's cells, on as many lines as the width needs, and how to unfold what was folded.
func (p Printer) Legend(file *scenario.File, width int, folded bool) {
	for _, line := range timeline.Legend(file, width) {
		p.printf("%s\n", p.paint(faint, line))
	}
	if folded {
		p.printf("%s\n", p.paint(faint, "--full shows what is folded"))
	}
}

// timeline prints a timeline in blocks that fit a terminal's width, and reports whether it folded anything.
func (p Printer) timeline(t *history.Timeline, width int) bool {
	if t.Dropped {
		p.printf("(the run is long: ticks before %d are left out; see them with --tick)\n", t.Columns[0].From)
	}
	paint := func(style timeline.Style, text string) string { return p.paint(styleColours[style], text) }
	text, folded := timeline.Draw(t, timeline.Options{Width: width, Paint: paint, Full: p.Full})
	p.printf("%s", text)
	return folded
}
