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

	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// A golden's first line is the mark of its format, and that format's version.
const (
	mark    = "rehearse golden v"
	version = "1"

	briefMark    = "rehearse brief golden v"
	briefVersion = "1"

	// MaxSize is the largest golden, in bytes.
	MaxSize = source.MaxFileSize
)

var errTooLarge = fmt.Errorf(
	"the golden would be larger than the limit of %d MiB; check this run with 'expect' or invariants instead",
	MaxSize>>20)

// IsOfScenario reports whether a file's first line is that of a scenario's golden.
func IsOfScenario(firstLine string) bool {
	return firstLine == mark+version || firstLine == briefMark+briefVersion
}

// IsGolden reports whether a text begins as a golden does, of any format and version.
func IsGolden(text string) bool {
	return strings.HasPrefix(text, mark) || strings.HasPrefix(text, briefMark)
}

// Transcript writes a run as the text of its golden.
type Transcript struct {
	// Owner is "" for a scenario's golden. Any other golden has it at the end of its first line,
	// so that it is not taken for the stale golden of a scenario that has gone.
	Owner string
	// Brief chooses the format of 'golden: brief'.
	Brief bool

	text     strings.Builder
	titles   map[*shape.Node]string
	previous [][]string // by owner: its facts in the previous beat
	folded   span       // the ticks that are not yet written
}

// span is a stretch of ticks that share one line: either none has any facts, or each repeats the beat before it.
type span struct {
	from, to         int64 // from is 0 if there are no ticks
	fromTime, toTime time.Duration
	empty            bool // the ticks have no facts
}

// sameAgain stands for facts that repeat those of the previous beat.
const sameAgain = "the same again"

// Watch records a beat. It ends the run of a scenario whose golden grows too large.
func (t *Transcript) Watch(w *sim.World) {
	if t.tooLarge() {
		if t.Owner == "" && w.Fault == nil {
			w.Fault = &sim.Fault{Reason: errTooLarge.Error()}
		}
		return
	}
	if t.previous == nil {
		t.previous = make([][]string, len(w.Agents)+1)
	}
	facts, order := t.facts(w)
	empty := len(order) == 0
	if !w.IsReset && (empty || slices.EqualFunc(facts, t.previous, slices.Equal)) {
		t.fold(w, empty)
	} else {
		t.writeFolded()
		t.writeBeat(w, facts, order)
	}
	t.previous = facts
}

func (t *Transcript) tooLarge() bool { return t.text.Len() > MaxSize }

// writeBeat writes a line for each fact. Among several agents, one that
// repeats several facts of the previous beat gets a single line in their place.
func (t *Transcript) writeBeat(w *sim.World, facts [][]string, order []int32) {
	stamp := fmt.Sprintf("tick %d at %v: ", w.Ticks, w.Now)
	if w.IsReset {
		stamp = "after " + stamp
	}
	nextFact := make([]int, len(facts))
	for _, place := range order {
		if t.tooLarge() {
			return
		}
		own := facts[place]
		index := nextFact[place]
		nextFact[place]++
		line := own[index]
		isOneOfSeveral := len(w.Agents) > 1 && int(place) < len(w.Agents)
		if isOneOfSeveral && !w.IsReset && len(own) > 1 && slices.Equal(own, t.previous[place]) {
			if index > 0 {
				continue
			}
			line = sameAgain
		}
		if isOneOfSeveral {
			line = source.Printable(w.Agents[place].Name) + ": " + line
		}
		t.text.WriteString(stamp + line + "\n")
	}
}

// fold adds the last tick to the folded span, or starts a new span if that one is of the other sort.
func (t *Transcript) fold(w *sim.World, empty bool) {
	if t.folded.from == 0 || t.folded.empty != empty {
		t.writeFolded()
		t.folded = span{from: w.Ticks, fromTime: w.Now, empty: empty}
	}
	t.folded.to = w.Ticks
	t.folded.toTime = w.Now
}

func (t *Transcript) writeFolded() {
	t.text.WriteString(t.folded.String())
	t.folded = span{}
}

// String returns the span's line, or "" if it has no ticks.
func (s span) String() string {
	what := sameAgain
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
	if t.tooLarge() {
		return "", errTooLarge
	}
	firstLine := mark + version
	if t.Brief {
		firstLine = briefMark + briefVersion
	}
	return firstLine + t.Owner + "\n" + t.text.String() + t.folded.String(), nil
}
