package cli

import (
	"io"
	"os"
	"strconv"

	"golang.org/x/term"

	"github.com/rehearse/rehearse/internal/report"
)

func isTerminal(w io.Writer) bool {
	f, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

func printer(w io.Writer) report.Printer {
	return report.Printer{Out: w, Colour: isTerminal(w) && os.Getenv("NO_COLOR") == ""}
}

// terminalWidth is COLUMNS if that is set, as it is the only guide in a pipe.
func (p *program) terminalWidth() int {
	const (
		narrowest   = 30
		whenUnknown = 100
	)
	width, err := strconv.Atoi(os.Getenv("COLUMNS"))
	if file, isFile := p.stdout.(*os.File); err != nil && isFile {
		width, _, err = term.GetSize(int(file.Fd()))
	}
	if err != nil || width <= 0 {
		return whenUnknown
	}
	return max(width, narrowest)
}

// newProgress returns nil, which shows nothing, unless standard error is a terminal.
func (p *program) newProgress() *report.Progress {
	if !isTerminal(p.stderr) {
		return nil
	}
	return report.NewProgress(p.stderr)
}
