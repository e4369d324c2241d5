// Package transcript is the format of goldens: a run, written a fact a line.
//
// A [Transcript] watches a world and gives the text. Users store that text, so no word of it may
// change under one version. That is why the package shares no words with the explanations.
package transcript

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// A golden's first line is Mark and the format's version.
const (
	Mark    = "rehearse golden v"
	version = "1"

	// MaxSize is the largest golden, in bytes.
	MaxSize = source.MaxFileSize
)

var errTooLarge = fmt.Errorf("the golden would be larger than the limit of %d MiB; check this run with 'expect' or invariants instead", MaxSize>>20)

// IsOfScenario reports whether a file's first line is that of a scenario's golden.
func IsOfScenario(firstLine string) bool { return firstLine == Mark+version }

// Transcript writes a run as its golden holds it.
type Transcript struct {
	// Owner ends the first line of a golden that is no scenario's, so that it never looks stale.
	Owner string

	text    strings.Builder
	titles  map[int32]string
	last    [][]string // by agent: the facts of its previous beat
	folding span
}

// span is a stretch of ticks that are each the same as the one before.
type span struct {
	from, to         int64
	fromTime, toTime time.Duration
	empty            bool
}

// Watch records a beat. It ends the run of a scenario whose golden grows too large.
func (t *Transcript) Watch(w *sim.World) {
	if t.text.Len() > MaxSize {
		if t.Owner == "" && w.Fault == nil {
			w.Fault = &sim.Fault{Reason: errTooLarge.Error()}
		}
		return
	}
	facts, order := t.facts(w)
	if t.last == nil {
		t.last = make([][]string, len(w.Agents))
	}
	if !w.IsReset && (len(order) == 0 || slices.EqualFunc(facts, t.last, slices.Equal)) {
		t.fold(w, len(order) == 0)
		t.last = facts
		return
	}
	t.text.WriteString(t.folding.String())
	t.folding = span{}
	stamp := fmt.Sprintf("tick %d at %v: ", w.Ticks, w.Now)
	if w.IsReset {
		stamp = "after " + stamp
	}
	written := make([]int, len(w.Agents))
	for _, place := range order {
		if t.text.Len() > MaxSize {
			return
		}
		fact := facts[place][written[place]]
		written[place]++
		if len(w.Agents) > 1 && len(facts[place]) > 1 && !w.IsReset && slices.Equal(facts[place], t.last[place]) {
			if fact = "the same again"; written[place] > 1 {
				continue
			}
		}
		if len(w.Agents) > 1 {
			fact = source.Printable(w.Agents[place].Name) + ": " + fact
		}
		t.text.WriteString(stamp + fact + "\n")
	}
	t.last = facts
}

func (t *Transcript) fold(w *sim.World, empty bool) {
	if t.folding.from == 0 || t.folding.empty != empty {
		t.text.WriteString(t.folding.String())
		t.folding = span{from: w.Ticks, fromTime: w.Now, empty: empty}
	}
	t.folding.to, t.folding.toTime = w.Ticks, w.Now
}

func (s span) String() string {
	what := "the same again"
	if s.empty {
		what = "nothing new"
	}
	switch s.from {
	case 0:
		return ""
	case s.to:
		return fmt.Sprintf("tick %d at %v: %s\n", s.from, s.fromTime, what)
	}
	return fmt.Sprintf("ticks %d-%d at %v-%v: %s\n", s.from, s.to, s.fromTime, s.toTime, what)
}

// Text returns the golden of the run so far.
func (t *Transcript) Text() (string, error) {
	if t.text.Len() > MaxSize {
		return "", errTooLarge
	}
	return Mark + version + t.Owner + "\n" + t.text.String() + t.folding.String(), nil
}
