package main

import (
	"errors"
	"os"
	"strconv"

	"golang.org/x/term"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/report"
	"github.com/rehearse/rehearse/internal/source"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" }

func printer(f *os.File) report.Printer {
	return report.Printer{Out: f, Colour: isTerminal(f) && os.Getenv("NO_COLOR") == ""}
}

// terminalWidth is COLUMNS if that is set, as it is the only guide in a pipe.
func terminalWidth() int {
	const narrowest, piped = 30, 100
	width, err := strconv.Atoi(os.Getenv("COLUMNS"))
	if err != nil {
		width, _, err = term.GetSize(int(os.Stdout.Fd()))
	}
	if err != nil || width <= 0 {
		return piped
	}
	return max(width, narrowest)
}

func newProgress() *report.Progress {
	if !isTerminal(os.Stderr) {
		return nil
	}
	return report.NewProgress(os.Stderr)
}

// printError shows bad input with the lines that it is about.
func printError(err error) {
	printer(os.Stderr).Errors(problemsOf(err))
}

func problemsOf(err error) harness.Problems {
	if problems, ok := errors.AsType[harness.Problems](err); ok {
		return problems
	}
	errs, ok := errors.AsType[source.Errors](err)
	if !ok {
		errs.Add(source.Pos{}, err)
	}
	return withLines(errs)
}

func printWarnings(warnings source.Errors) { printer(os.Stderr).Warnings(withLines(warnings)) }

func withLines(errs source.Errors) (problems harness.Problems) {
	for _, e := range errs {
		problems = append(problems, harness.Problem{Text: explain.Problem(e.Pos, e.Message)})
	}
	return problems
}
