package explore

import (
	"slices"

	"github.com/rehearse/rehearse/internal/sim"
)

// merger cuts a tick short where it joins one that has been followed already, so that
// the choices inside a tick cost their sum and not their product.
//
// At a merge point, the rest of a tick depends only on the tick key and on which inputs are still open.
// The first tick to come there goes on in every possible way, so a later one can find nothing new.
// Nor can it find anything sooner, as the walk is breadth first.
//
// The exception is a tick that comes back to a merge point that it has itself passed. It has joined
// nothing: it can go round for ever, which is a fault. The odometer goes depth first, so every such
// cycle shows as a merge point that is still on the current tick's path.
type merger struct {
	odometer  *odometer
	known     table
	forgotten int32        // how many merge points were dropped from known; it numbers the others on from there
	path      []mergePoint // those that the current tick has passed, and then the one where it was cut short
	key       []byte       // a buffer that each merge point reuses

	passed   int  // how much of the path belongs to the current tick
	replayed int  // how much of it belonged to the previous tick too
	spinning bool // the current tick is being sent round a cycle, until it hits the limit on a tick's work
	hasCycle bool // the current tick has come back to a merge point of its own
	hasSpun  bool
}

// mergePoint is one on a tick's path, with how much the tick had done on coming to it.
type mergePoint struct {
	number                       int32
	picks, entries, looseChoices int
}

// endsTick is called at each node where a machine could merge. Ticks part only at
// a pick, so it takes the first such node after one for a merge point.
func (s *stepper) endsTick(a *sim.Agent, node int) bool {
	if !s.hasPicked || s.move.IsReset {
		return false
	}
	s.hasPicked = false
	s.forgetSpentInputs(a, node)
	if s.merger != nil && s.merger.hasSeen(s, a, node) {
		s.isMoving = false // a machine may still read an input on its way out
	}
	return !s.isMoving
}

// beginMove keeps the path, as the new move begins with some of the previous one's picks.
func (m *merger) beginMove() {
	m.passed = 0
	m.replayed = 0
	m.spinning = false
	m.hasCycle = false
}

// hasSeen notes the merge point that a tick has come to, and reports whether the tick should end there.
func (m *merger) hasSeen(s *stepper, a *sim.Agent, node int) bool {
	if m.spinning {
		return false
	}
	if m.odometer.replaying() {
		// The previous move came this way, so the merge point is on the path already.
		// This move must go on, as it differs from that one only in a later pick.
		m.path[m.passed].entries = len(s.world.Log) // a change to a variable outside the cone may be logged or not
		m.passed++
		m.replayed++
		return false
	}
	m.key = s.appendSettled(m.key[:0])
	m.key = s.codec.AppendTickKey(m.key, a, node)
	index, isNew := m.known.add(m.key, nil)
	here := mergePoint{
		number:       m.forgotten + index,
		picks:        m.odometer.picked,
		entries:      len(s.world.Log),
		looseChoices: s.looseChoices,
	}
	m.path = m.path[:m.passed]
	earlier := -1
	if !isNew {
		earlier = slices.IndexFunc(m.path, func(point mergePoint) bool { return point.number == here.number })
	}
	m.hasCycle = earlier >= 0
	if m.hasCycle && !m.hasSpun { // one fault is all that a walk needs, so it follows only one cycle
		m.spinning = true
		m.hasSpun = true
		m.odometer.repeatFrom(m.path[earlier].picks)
		return false
	}
	m.path = append(m.path, here)
	m.passed++
	return !isNew
}

// forgetIfLarge may be called between the moves of two states. Forgetting only makes a walk follow a tick again.
func (m *merger) forgetIfLarge(mostBytes int64) {
	if m.known.bytes() > mostBytes {
		m.forgotten += m.known.size()
		m.known = table{}
	}
}
