package report

import (
	"fmt"
	"io"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/shell"
)

// Comparison prints the first few edits, and then the verdict.
func (p Printer) Comparison(c *harness.Comparison) {
	const mostEdits = 12
	for _, edit := range c.Edits[:min(len(c.Edits), mostEdits)] {
		p.printf("%s %v: %s\n", p.paint(faint, fmt.Sprintf("%-7s", edit.Kind)), edit.Position, edit.Text)
	}
	if len(c.Edits) > mostEdits {
		p.printf("… and %s, which --json lists\n", prose.Count(len(c.Edits)-mostEdits, "more edit"))
	}
	p.Warnings(c.Warnings)
	switch c.Verdict {
	case harness.Same:
		p.heading(green, "same", "they act alike on every input ("+groundsOfSame(c)+")")
	case harness.Different:
		run := harness.Finding{Ticks: c.Ticks, Shortest: c.Shortest}
		p.heading(red, "DIFFERENT", groundsOf(&run))
		p.block(withReplay(c.Text, c.File))
	default:
		p.heading(yellow, "unproven", "no difference was found"+groundsOfUnproven(c))
		p.advice(c.Advice)
	}
	p.printf("inputs: %s\n", c.Inputs)
}

// groundsOfUnproven is "" if no search was needed, or none got far. The advice says which.
func groundsOfUnproven(c *harness.Comparison) string {
	if c.Depth == 0 && c.Runs == 0 {
		return ""
	}
	return " (" + effortText(c.Effort) + ")"
}

func withReplay(text, file string) string {
	if file == "" {
		return text
	}
	return text + "\n\nreplay: rehearse test " + shell.Path(file)
}

func groundsOfSame(c *harness.Comparison) string {
	if c.States == 0 {
		return "they differ at most in names"
	}
	return groundsOf(&harness.Finding{Effort: c.Effort, Assumes: c.Assumes})
}

type comparisonJSON struct {
	Version int `json:"version"`
	*harness.Comparison
	Missed []MissedDemand `json:"missed_gates,omitempty"`
}

// ComparisonJSON writes a comparison as one object.
func ComparisonJSON(out io.Writer, c *harness.Comparison, missed []MissedDemand) error {
	return writeJSON(out, comparisonJSON{Version: jsonVersion, Comparison: c, Missed: missed})
}

// AnnotateComparison prints a difference as a GitHub Actions error, on the first edit in the new tree.
func (p Printer) AnnotateComparison(c *harness.Comparison, workspace string) {
	if c.Verdict != harness.Different {
		return
	}
	at := harness.Position{File: c.New}
	for _, edit := range c.Edits {
		if edit.Kind != "removed" && at.Line == 0 {
			at = edit.Position
		}
	}
	p.annotation("error", at, workspace, "the trees act differently", c.Text)
}

// ShownComparison has the words of a comparison for the viewer, and no run yet.
func ShownComparison(c *harness.Comparison) Shown {
	shown := Shown{Verdict: c.Verdict, Advice: adviceText(c.Advice), Inputs: c.Inputs}
	grounds := groundsOf(&harness.Finding{Verdict: c.Verdict, Effort: c.Effort, Ticks: c.Ticks, Shortest: c.Shortest})
	if c.Verdict == harness.Same {
		grounds = groundsOfSame(c)
	}
	shown.Headline = fmt.Sprintf("%s (%s)", c.Verdict, grounds)
	return shown
}
