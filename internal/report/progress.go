package report

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/rehearse/rehearse/internal/source"
)

const (
	progressDelay    = 300 * time.Millisecond // before the first line
	progressInterval = 100 * time.Millisecond // between lines
	eraseLine        = "\r\x1b[K"
)

// Progress is one line of a terminal, rewritten as work goes on. A nil Progress shows nothing.
type Progress struct {
	out   io.Writer
	mutex sync.Mutex
	next  time.Time // no line is shown before then
	shown bool
}

// NewProgress stays silent at first, so that quick work shows none.
func NewProgress(terminal io.Writer) *Progress {
	return &Progress{out: terminal, next: time.Now().Add(progressDelay)}
}

// Show replaces the line, at most ten times a second.
func (p *Progress) Show(format string, args ...any) {
	if p == nil {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	now := time.Now()
	if !now.After(p.next) {
		return
	}
	p.next = now.Add(progressInterval)
	p.shown = true
	line := source.Safe(fmt.Sprintf(format, args...))
	_, _ = fmt.Fprint(p.out, eraseLine, line)
}

// Clear removes the line.
func (p *Progress) Clear() {
	if p != nil && p.shown {
		_, _ = fmt.Fprint(p.out, eraseLine)
	}
}
