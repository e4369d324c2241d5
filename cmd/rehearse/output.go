package main

import (
	"os"
	"strconv"

	"golang.org/x/term"

	"github.com/rehearse/rehearse/internal/report"
)

func isTerminal(f *os.File) bool {
	return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

func printer(f *os.File) report.Printer {
	return report.Printer{Out: f, Colour: isTerminal(f) && os.Getenv("NO_COLOR") == ""}
}

// terminalWidth is COLUMNS if that is set, as it is the only guide in a pipe.
func terminalWidth() int {
	const (
		narrowest   = 30
		whenUnknown = 100
	)
	width, err := strconv.Atoi(os.Getenv("COLUMNS"))
	if err != nil {
		width, _, err = term.GetSize(int(os.Stdout.Fd()))
	}
	if err != nil || width <= 0 {
		return whenUnknown
	}
	return max(width, narrowest)
}

// newProgress returns nil, which shows nothing, unless standard error is a terminal.
func newProgress() *report.Progress {
	if !isTerminal(os.Stderr) {
		return nil
	}
	return report.NewProgress(os.Stderr)
}
