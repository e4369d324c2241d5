// Package report writes results as text, JSON, JUnit, HTML and graphs.
package report

import (
	"crypto/rand"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/source"
)

// Printer writes text for people.
type Printer struct {
	Out    io.Writer
	Colour bool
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
// the user's text. It is random, so that no file can hold it.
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
	p.write(strings.ReplaceAll(source.Safe(fmt.Sprintf(format, args...)), colourMark, "\x1b["))
}

// write prints text as it is. It ignores errors: there is nowhere left to report them.
func (p Printer) write(text string) { _, _ = io.WriteString(p.Out, text) }

// heading prints a verdict and its subject.
func (p Printer) heading(colour, verdict, subject string) {
	p.printf("%s  %s\n", p.paint(colour, fmt.Sprintf("%-4s", verdict)), source.Printable(subject))
}

func (p Printer) block(text string) { p.printf("%s\n\n", prose.Indent(text, "  ")) }

// Progress is one line of a terminal, rewritten as work goes on. A nil Progress shows nothing.
type Progress struct {
	out   io.Writer
	mutex sync.Mutex
	next  time.Time
	shown bool
}

// NewProgress stays silent at first, so that quick work shows none.
func NewProgress(terminal io.Writer) *Progress {
	return &Progress{out: terminal, next: time.Now().Add(300 * time.Millisecond)}
}

// Show replaces the line, at most ten times a second.
func (p *Progress) Show(format string, args ...any) {
	if p == nil {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if now := time.Now(); now.After(p.next) {
		p.next, p.shown = now.Add(100*time.Millisecond), true
		_, _ = fmt.Fprint(p.out, "\r\x1b[K", source.Safe(fmt.Sprintf(format, args...)))
	}
}

// Clear removes the line.
func (p *Progress) Clear() {
	if p != nil && p.shown {
		_, _ = fmt.Fprint(p.out, "\r\x1b[K")
	}
}
