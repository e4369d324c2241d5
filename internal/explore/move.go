package explore

import (
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Move is all that is chosen for one beat: some changes, and then a tick or one agent's reset.
// A scenario's step can do no more with the declared inputs than a series of moves can.
type Move struct {
	Sets    []scenario.Assignment
	Calls   []scenario.Call
	IsReset bool
	Agent   int           // the one that is reset
	Dt      time.Duration // since the last tick; the first tick is at 0 whatever this is
	Answers []Answer
}

// Answer is what a free leaf or a chance was made to give, or the child that a node was made to pick.
type Answer struct {
	Agent, Node int
	Status      shape.Status // 0 for a pick
	Child       int
}

func (m Move) clone() Move {
	m.Sets = slices.Clone(m.Sets)
	m.Calls = slices.Clone(m.Calls)
	m.Answers = slices.Clone(m.Answers)
	return m
}

// ticksOf is the length of some moves, in ticks. Resets count with the tick that
// follows them, or as one more tick if none does.
func ticksOf(moves []Move) int {
	ticks := 0
	for i, m := range moves {
		if !m.IsReset || i == len(moves)-1 {
			ticks++
		}
	}
	return ticks
}

// trail is a real run, from the first state to a target.
type trail struct {
	moves    []Move
	ticks    int
	agent    int        // if it leads to where an agent is doomed
	faultPos source.Pos // if it leads to a fault
}
