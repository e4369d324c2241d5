package report

import (
	"fmt"
	"strings"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/prose"
)

// Test prints a run: each failure whole, and a line for each file that passed.
// Verbose lists the scenarios that passed too.
func (p Printer) Test(r *harness.Report, verbose bool) {
	for rest := r.Results; len(rest) > 0; {
		ofFile := firstFileResults(rest)
		p.fileResults(ofFile, verbose)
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
		p.coverage(r)
	}
}

// firstFileResults returns the results from the start, up to the first that is of another file.
func firstFileResults(results []harness.Result) []harness.Result {
	end := 1
	for end < len(results) && results[end].Position.File == results[0].Position.File {
		end++
	}
	return results[:end]
}

func (p Printer) fileResults(results []harness.Result, verbose bool) {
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

// failureText is a failure's text with the command that reruns it, unless a golden's message has given that.
func failureText(f *harness.Failure) string {
	alreadyGiven := f.Step == 0 && strings.Contains(f.Text, f.Rerun)
	if f.Rerun == "" || alreadyGiven {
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
	failed := r.Count(harness.Failed)
	line := fmt.Sprintf("%d passed, %d failed", r.Count(harness.Passed), failed)
	colour := green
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
	if failed > 0 || len(r.Errors) > 0 || len(missed) > 0 {
		colour = red
	}
	p.printf("%s\n", p.paint(colour, line))
}
