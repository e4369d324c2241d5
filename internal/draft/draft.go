// Package draft turns the runs that a search finds into scenarios that a person would be glad to read.
//
// A [Draft] is the inputs of a run, by name, so that it can be played on a changed tree too. Playing it in a [World]
// gives a [Recording], whose steps check what the tree did. A draft can be shrunk, and a recording named and written.
package draft

import (
	"maps"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// RunTicks is the longest random run that is worth making a scenario of.
const RunTicks = 32

// Draft is the beats of a scenario.
type Draft []Beat

// Beat is some changes, and then a tick or the reset of one agent.
type Beat struct {
	Changes []Change
	IsReset bool
	Agent   int           // the one that is reset
	Dt      time.Duration // since the last tick
}

// Change is one thing that a step does before it ticks.
type Change struct {
	Kind  Kind
	Name  string // of a variable, a script or a node
	Agent int    // all but a script are for one

	Value   expr.Value
	Answers []shape.Status
	Picks   []int
	IsRoll  bool // the answers are those of a chance
	Call    scenario.Call
}

// Kind is a key of a step.
type Kind uint8

// The kinds.
const (
	Set Kind = iota
	Do
	Script // it stays until another replaces it
	Force  // it lasts for one beat
)

func (c Change) isFor(other Change) bool {
	return c.Kind == other.Kind && c.Name == other.Name && c.Agent == other.Agent
}

// Style says how a draft gives the answers of free leaves.
type Style uint8

// The styles.
const (
	// Scripts replaces a leaf's script where that loses nothing, and otherwise forces it by name.
	Scripts Style = iota
	// Paths forces each node by itself.
	Paths
)

// FromMoves makes the draft of a run in a world.
func (w *World) FromMoves(moves []explore.Move, style Style) Draft {
	d := make(Draft, len(moves))
	for i, m := range moves {
		d[i] = Beat{Changes: w.changesOf(m, style), IsReset: m.IsReset, Agent: m.Agent, Dt: m.Dt}
	}
	return d
}

func (w *World) changesOf(m explore.Move, style Style) (changes []Change) {
	for _, set := range m.Sets {
		changes = append(changes, Change{Kind: Set, Name: set.Var.Name, Agent: set.Agents.From, Value: set.Value})
	}
	for _, call := range m.Calls {
		changes = append(changes, Change{Kind: Do, Name: call.Text, Agent: call.Agents.From, Call: call})
	}
	for _, answer := range m.Answers {
		change := w.changeFor(answer, style)
		at := slices.IndexFunc(changes, change.isFor)
		if at < 0 {
			at = len(changes)
			changes = append(changes, change)
		}
		if answer.Status == 0 {
			changes[at].Picks = append(changes[at].Picks, answer.Child)
		} else {
			changes[at].Answers = append(changes[at].Answers, answer.Status)
		}
	}
	for i := range changes {
		if changes[i].Kind == Script {
			changes[i].Answers = withoutRepeatedEnd(changes[i].Answers)
		}
	}
	return changes
}

// withoutRepeatedEnd goes by this: the last answer of a script's list repeats.
func withoutRepeatedEnd(answers []shape.Status) []shape.Status {
	for len(answers) > 1 && answers[len(answers)-1] == answers[len(answers)-2] {
		answers = answers[:len(answers)-1]
	}
	return answers
}

// With adds the changes of another draft of the same run, for what this one leaves alone in each beat.
func (d Draft) With(other Draft) Draft {
	joined := slices.Clone(d)
	for i := range joined {
		for _, change := range other[i].Changes {
			if !slices.ContainsFunc(joined[i].Changes, change.isFor) {
				joined[i].Changes = append(slices.Clip(joined[i].Changes), change)
			}
		}
	}
	return joined
}

// Names lists the scripts and nodes that a draft names.
func (d Draft) Names() []string {
	names := map[string]bool{}
	for _, beat := range d {
		for _, change := range beat.Changes {
			if change.Kind == Script || change.Kind == Force {
				names[change.Name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// Ticks is the draft's length. A reset at its end counts as one more tick.
func (d Draft) Ticks() (ticks int) {
	for i, beat := range d {
		if !beat.IsReset || i == len(d)-1 {
			ticks++
		}
	}
	return ticks
}

// Size is a rough measure of how much there is to read.
func (d Draft) Size() (size int) {
	for _, beat := range d {
		size += len(beat.Changes)
		if len(beat.Changes) > 0 || beat.IsReset {
			size += 2
		}
	}
	return size
}
