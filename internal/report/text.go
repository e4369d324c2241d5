package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/source"
)

// Test prints a run: each failure whole, and a line for each file that passed.
// Verbose lists the scenarios that passed too.
func (p Printer) Test(r *harness.Report, verbose bool) {
	for rest := r.Results; len(rest) > 0; {
		ofFile := leadingFile(rest)
		p.file(ofFile, verbose)
		rest = rest[len(ofFile):]
	}
	for _, path := range r.ExploreOnly {
		p.heading(faint, "skip", path+": it has no scenarios, and is for rehearse explore")
	}
	for _, path := range r.Removed {
		p.printf("removed the stale golden %s\n", path)
	}
	p.Warnings(r.Warnings)
	if r.Coverage != nil && len(r.Results) > 0 {
		p.coverage(r.Coverage)
	}
}

// leadingFile returns the first results, as far as they are of one file.
func leadingFile(results []harness.Result) []harness.Result {
	end := 1
	for end < len(results) && results[end].Position.File == results[0].Position.File {
		end++
	}
	return results[:end]
}

func (p Printer) file(results []harness.Result, verbose bool) {
	passed := true
	for _, result := range results {
		if failure := result.Failure; failure != nil {
			passed = false
			p.heading(red, "FAIL", result.Name)
			p.block(failureText(failure))
		} else if verbose && result.Outcome == harness.Passed {
			p.heading(green, "pass", result.Name)
		}
		if result.Updated {
			p.printf("wrote %s\n", result.Golden)
		}
	}
	subject := fmt.Sprintf("%s (%s)", results[0].Position.File, prose.Count(len(results), "scenario"))
	if results[0].Outcome == harness.Skipped {
		p.heading(yellow, "skip", subject+": it needs Go code, so go test runs it")
	} else if passed {
		p.heading(green, "ok", subject)
	}
}

func failureText(f *harness.Failure) string {
	if f.Rerun == "" || f.Step == 0 && strings.Contains(f.Text, f.Rerun) {
		return f.Text
	}
	return f.Text + "\n\nrerun: " + f.Rerun
}

// Errors prints bad input.
func (p Printer) Errors(problems harness.Problems) { p.problems(red, "error:", problems) }

// Warnings prints what is worth a look, but fails nothing.
func (p Printer) Warnings(problems harness.Problems) { p.problems(yellow, "warning:", problems) }

func (p Printer) problems(colour, label string, problems harness.Problems) {
	for _, problem := range problems {
		p.printf("%s %s\n", p.paint(colour, label), problem.Text)
	}
}

// Summary prints a run's last line.
func (p Printer) Summary(r *harness.Report, missed []MissedDemand) {
	line, colour := fmt.Sprintf("%d passed, %d failed", r.Count(harness.Passed), r.Count(harness.Failed)), green
	if skipped := r.Count(harness.Skipped); skipped > 0 {
		line += fmt.Sprintf(", %d skipped", skipped)
	}
	if len(r.Errors) > 0 {
		line += ", " + prose.Count(len(r.Errors), "error") + " in the input"
	}
	if len(r.Warnings) > 0 {
		line += ", " + prose.Count(len(r.Warnings), "warning")
		colour = yellow
	}
	if r.Count(harness.Failed)+len(r.Errors)+len(missed) > 0 {
		colour = red
	}
	p.printf("%s\n", p.paint(colour, line))
}

func (p Printer) coverage(c *harness.Coverage) {
	p.printf("\n")
	ticked := map[string]bool{} // by file
	for _, node := range c.Nodes {
		ticked[node.Position.File] = ticked[node.Position.File] || len(node.Seen) > 0
	}
	for i, node := range c.Nodes {
		file := node.Position.File
		switch {
		case !ticked[file] && (i == 0 || c.Nodes[i-1].Position.File != file):
			p.printf("%s: none of its nodes was ticked\n", file)
		case ticked[file] && len(node.Missing) > 0:
			p.printf("%v: %s is missing: %s\n", node.Position, source.Printable(node.Label), strings.Join(node.Missing, ", "))
		}
	}
	p.printf("coverage: %s of outcomes (%d of %d)\n", Percent(c.Percent), c.Covered, c.Total)
}

// Percent rounds down, so that only all of them is 100%.
func Percent(percent float64) string { return fmt.Sprintf("%g%%", math.Floor(percent*10+1e-9)/10) }
