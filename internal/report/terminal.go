package report

import (
	"crypto/rand"
	"fmt"
	"io"
	"strings"

	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/source"
)

// Printer writes text for people.
type Printer struct {
	Out    io.Writer
	Colour bool
	Full   bool // nothing is folded or summed up
}

// The colours, as ANSI parameters.
const (
	red     = "1;31"
	green   = "32"
	yellow  = "33"
	magenta = "1;35"
	faint   = "2"
)

// colourMark stands for the start of an escape sequence until printf has escaped
// the user's text. It is random, so that no file can contain it.
var colourMark = rand.Text()

// paint colours text that is to be printed by printf.
func (p Printer) paint(colour, text string) string {
	if !p.Colour || colour == "" || text == "" {
		return text
	}
	return colourMark + colour + "m" + text + colourMark + "0m"
}

// printf escapes whatever a terminal or a CI runner would obey, other than the colours of paint.
func (p Printer) printf(format string, args ...any) {
	safe := source.Safe(fmt.Sprintf(format, args...))
	p.write(strings.ReplaceAll(safe, colourMark, "\x1b["))
}

// write prints text as it is. It ignores errors: there is nowhere left to report them.
func (p Printer) write(text string) { _, _ = io.WriteString(p.Out, text) }

// heading prints a verdict and its subject.
func (p Printer) heading(colour, verdict, subject string) {
	padded := fmt.Sprintf("%-4s", verdict)
	p.printf("%s  %s\n", p.paint(colour, padded), source.Printable(subject))
}

// block prints text indented, with a blank line after it.
func (p Printer) block(text string) { p.printf("%s\n\n", prose.Indent(text, "  ")) }
