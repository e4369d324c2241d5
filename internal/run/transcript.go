package run

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// A golden's first line is GoldenMark and the format's version. The words below
// are a stored format: users' goldens must go on matching them.
const (
	GoldenMark    = "rehearse golden v"
	goldenVersion = "1"

	// MaxGoldenSize is the largest golden, in bytes.
	MaxGoldenSize = source.MaxFileSize
)

var errTooLarge = fmt.Errorf("the golden would be larger than the limit of %d MiB; check this run with 'expect' or invariants instead", MaxGoldenSize>>20)

// IsScenarioGolden reports whether a file's first line is that of a scenario's golden.
func IsScenarioGolden(firstLine string) bool { return firstLine == GoldenMark+goldenVersion }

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
	if t.text.Len() > MaxGoldenSize {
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
		if t.text.Len() > MaxGoldenSize {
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

// facts returns each agent's facts, and whose turn each is.
func (t *Transcript) facts(w *sim.World) (facts [][]string, order []int32) {
	facts = make([][]string, len(w.Agents))
	for i, e := range w.Log {
		if fact := t.fact(w, e, w.Log[i+1:]); fact != "" {
			facts[e.Agent], order = append(facts[e.Agent], fact), append(order, e.Agent)
		}
	}
	return facts, order
}

func (t *Transcript) fact(w *sim.World, e sim.Entry, later []sim.Entry) string {
	switch e.Kind {
	case sim.WasReset:
		return "reset"
	case sim.Changed:
		return w.Changes[e.Ref].Var.Name + " = " + w.Changes[e.Ref].New.String()
	case sim.Started:
		// A leaf that ends as it starts takes one line.
		if len(later) > 1 && later[0].Kind == sim.Called && later[1].Kind == sim.Ended && later[1].Node == e.Node {
			return ""
		}
		return t.title(w, e.Node) + " started"
	case sim.Ended:
		return t.title(w, e.Node) + " " + Past(e.Status)
	case sim.Halted:
		return t.title(w, e.Node) + " halted: " + HaltReason(e, func(node int) string { return t.title(w, int32(node)) })
	case sim.Rolled:
		return t.title(w, e.Node) + " " + RollWord(e.Status)
	default:
		if w.Tree.Nodes[e.Node].Kind == shape.Finally {
			return t.title(w, e.Node) + " cleaned up with " + source.Printable(w.ScriptName(int(e.Node)))
		}
		return ""
	}
}

func (t *Transcript) title(w *sim.World, node int32) string {
	if t.titles == nil {
		t.titles = map[int32]string{}
	}
	if t.titles[node] == "" {
		t.titles[node] = w.Tree.Title(int(node))
	}
	return t.titles[node]
}

// Text returns the golden of the run so far.
func (t *Transcript) Text() (string, error) {
	if t.text.Len() > MaxGoldenSize {
		return "", errTooLarge
	}
	return GoldenMark + goldenVersion + t.Owner + "\n" + t.text.String() + t.folding.String(), nil
}

// Past is a status as a verb.
func Past(s shape.Status) string {
	return [...]string{"was not ticked", "succeeded", "failed", "is running", "was skipped"}[s]
}

// RollWord is the result of a roll.
func RollWord(s shape.Status) string {
	if s == shape.Success {
		return "rolled a hit"
	}
	return "rolled a miss"
}

// HaltReason says who halted a node, and why.
func HaltReason(e sim.Entry, title func(node int) string) string {
	if e.Cause == engine.CauseReset || e.Ref < 0 {
		return "the agent was reset"
	}
	switch by := title(int(e.Ref)); e.Cause {
	case engine.CausePreempted:
		return "preempted by " + by
	case engine.CauseTimeout:
		return by + " ran out of time"
	case engine.CauseParentFinished:
		return by + " finished"
	default:
		return by + " panicked"
	}
}
