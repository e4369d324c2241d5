package explore

import (
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// move is all that is chosen for one beat: some changes, and then a tick or one agent's reset.
// A scenario's step can do no more with the declared inputs than a series of moves can.
type move struct {
	sets    []scenario.Assignment
	calls   []scenario.Call
	isReset bool
	agent   int           // the one that is reset
	dt      time.Duration // since the last tick; the first tick is at 0 whatever this is
	answers []answer
}

// answer is what a free leaf or a chance was made to give, or the child that a node was made to pick.
type answer struct {
	agent, node int
	status      shape.Status // 0 for a pick
	child       int
}

func (m move) clone() move {
	m.sets = slices.Clone(m.sets)
	m.calls = slices.Clone(m.calls)
	m.answers = slices.Clone(m.answers)
	return m
}

// ticksOf is the length of some moves, in ticks. Resets count with the tick that
// follows them, or as one more tick if none does.
func ticksOf(moves []move) int {
	ticks := 0
	for i, m := range moves {
		if !m.isReset || i == len(moves)-1 {
			ticks++
		}
	}
	return ticks
}

// trail is a real run, from the first state to a target.
type trail struct {
	moves    []move
	ticks    int
	agent    int        // if it leads to where an agent is doomed
	faultPos source.Pos // if it leads to a fault
}
