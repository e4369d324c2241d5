package explore

import (
	"github.com/rehearse/rehearse/internal/sim"
)

// walk visits the states of a pass. It can stop after any move and go on later, with another stepper.
type walk struct {
	levels
	part   *part
	merger *merger // nil if ticks are followed whole
	ways   *ways   // nil if the part has no questions
	key    []byte  // a buffer that each move reuses
}

func newWalk(p *part) *walk {
	w := &walk{levels: newLevels(p.mayReset), part: p}
	if p.uses(Merging) {
		w.merger = &merger{odometer: &w.odometer}
	}
	if len(p.questions) > 0 {
		w.ways = newWays(p.questions)
	}
	return w
}

// start takes the first state from a new stepper, unless the walk has begun already.
func (w *walk) start(s *stepper) {
	s.merger = w.merger
	if w.states.size() > 0 {
		return
	}
	w.states.add(s.codec.Append([]byte{untickedMark}), nil)
	if w.ways != nil {
		w.ways.addState(s.world, firstState)
	}
}

// bytes is the memory that the walk keeps.
func (w *walk) bytes() int64 {
	total := w.states.bytes()
	if w.merger != nil {
		total += w.merger.known.bytes()
	}
	if w.ways != nil {
		total += w.ways.bytes()
	}
	return total
}

// limitMergePoints forgets them if they take too much memory, though only between the moves of two states.
func (w *walk) limitMergePoints(mostBytes int64) {
	if w.from == noState && w.merger != nil {
		w.merger.forgetIfLarge(mostBytes)
	}
}

// isAtLimit reports whether it has as many states, merge points or levels as it can count.
func (w *walk) isAtLimit() bool {
	hasMostPoints := w.merger != nil && w.merger.forgotten+w.merger.known.size() >= mostKeys
	return hasMostPoints || w.states.size() >= mostKeys || w.depth >= w.part.maxTicks()
}

// makeMove makes the next move and calls hit for each aim that it hits. It reports whether there was one to make.
// The stepper must pick by the walk's odometer.
func (w *walk) makeMove(s *stepper, hit func(aim int)) bool {
	if w.from == noState && !w.takeNextState() {
		return false
	}
	w.restore(s, w.from)
	if w.merger != nil {
		w.merger.beginMove()
	}
	s.makeMove(w.kind)
	w.part.eachHit(s, hit)
	to := noState
	if s.world.Fault == nil { // the walk goes on past a broken invariant, as the others still need their verdicts
		to = w.addState(s)
	}
	if w.ways != nil {
		w.ways.addMove(w, s, to)
	}
	if !w.odometer.next() {
		w.from = noState
	}
	return true
}

func (w *walk) restore(s *stepper, state int32) { s.codec.Restore(w.states.key(state)[1:]) }

// addState adds the state that the last move led to, unless it is known, and returns its number.
func (w *walk) addState(s *stepper) int32 {
	s.forgetInputs()
	w.key = s.codec.Append(append(w.key[:0], w.nextMark()))
	to, _ := w.states.add(w.key, w.noteMove)
	return to
}

// workOf estimates the cost of the last move. It is 1 in a small world, and grows
// with the move's log and with the nodes that have to be restored and saved.
func workOf(w *sim.World) int {
	const nodesPerEntry = 8
	const entriesPerUnit = 16
	nodes := 0
	for _, a := range w.Agents {
		nodes += len(a.Nodes)
	}
	entries := len(w.Log) + nodes/nodesPerEntry
	return 1 + entries/entriesPerUnit
}
