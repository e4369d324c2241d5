package explore

import (
	"encoding/binary"
	"slices"

	"github.com/rehearse/rehearse/internal/sim"
)

// walk visits the states of a pass breadth first, a level at a time. A level is the states that the same number
// of ticks lead to, with any resets after the last of them. As no level begins before the one above
// it is done, the first move that hits a target ends a shortest way to it.
//
// It can stop after any move and go on later, with another stepper.
type walk struct {
	part *part
	// states is keyed by a mark and a state key. Its notes are the move that first led to the state.
	states   table
	odometer odometer
	merger   *merger // nil if ticks are followed whole
	ways     *ways   // nil if the part has no questions

	depth       int   // the ticks that lead to the level being searched
	nextToReset int32 // the states before this one have had all their resets, or need none
	nextToTick  int32
	levelEnd    int32 // noState until the level's resets have been made
	from        int32 // the state whose moves are being made, or noState
	kind        moveKind
	isExhausted bool // every move has been made from every state

	key, notes []byte // buffers that each move reuses
}

const (
	firstState int32 = 0
	noState    int32 = -1
)

// A state before the first tick is never taken for a later one, as the clock does not step before that tick.
const (
	untickedMark = iota
	tickedMark
)

func newWalk(p *part) *walk {
	w := &walk{part: p, levelEnd: noState, from: noState}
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

// takeNextState moves on to the next state and kind of move, and reports whether there is one.
func (w *walk) takeNextState() bool {
	if w.nextToTick == w.levelEnd {
		w.depth++
		w.nextToReset = w.nextToTick
		w.levelEnd = noState
	}
	switch {
	case w.nextToTick == w.states.size():
		w.isExhausted = true
		return false
	case w.levelEnd == noState && w.nextToReset < w.states.size() && w.part.mayReset(w.depth == 0):
		// A reset takes no tick, so the states that it leads to join this level, and are reset in their turn.
		w.from = w.nextToReset
		w.kind = resetMove
		w.nextToReset++
		return true
	case w.levelEnd == noState:
		w.levelEnd = w.states.size() // the states that the ticks add are the next level
	}
	w.from = w.nextToTick
	w.kind = tickKind(w.depth)
	w.nextToTick++
	return true
}

// expanded is how many states have had all their moves made.
func (w *walk) expanded() int32 {
	if w.from != noState && w.kind != resetMove {
		return w.from
	}
	return w.nextToTick
}

// addState adds the state that the last move led to, unless it is known, and returns its number.
func (w *walk) addState(s *stepper) int32 {
	mark := byte(tickedMark)
	if w.kind == resetMove && w.depth == 0 {
		mark = untickedMark
	}
	s.forgetInputs()
	w.key = s.codec.Append(append(w.key[:0], mark))
	to, _ := w.states.add(w.key, w.noteMove)
	return to
}

// noteMove writes down the last move: the state that it was made from, its kind, and its picks.
// The note is valid until the next.
func (w *walk) noteMove() []byte {
	w.notes = binary.AppendUvarint(w.notes[:0], uint64(w.from))
	w.notes = w.odometer.appendPicks(append(w.notes, byte(w.kind)))
	return w.notes
}

// route is a series of moves from the first state.
type route []packedMove

type packedMove struct {
	kind  moveKind
	picks []byte
}

// routeThrough returns the route that ends with a noted move. It is empty for the first state's note.
func (w *walk) routeThrough(note []byte) route {
	var moves route
	for len(note) > 0 {
		from, width := binary.Uvarint(note)
		moves = append(moves, packedMove{kind: moveKind(note[width]), picks: note[width+1:]})
		note = w.states.notes(int32(from))
	}
	slices.Reverse(moves)
	return moves
}

func (w *walk) routeTo(state int32) route { return w.routeThrough(w.states.notes(state)) }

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
