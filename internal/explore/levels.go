package explore

import (
	"encoding/binary"
	"slices"
)

// levels visits states breadth first, a level at a time. A level is the states that the same number
// of ticks lead to, with any resets after the last of them. As no level begins before the one above
// it is done, the first move that does something ends a shortest way to it.
type levels struct {
	// states is keyed by a mark and a state key. Its notes are the move that first led to the state.
	states   table
	odometer odometer
	mayReset func(beforeFirstTick bool) bool

	depth       int   // the ticks that lead to the level being searched
	nextToReset int32 // the states before this one have had all their resets, or need none
	nextToTick  int32
	levelEnd    int32 // noState until the level's resets have been made
	from        int32 // the state whose moves are being made, or noState
	kind        moveKind
	isExhausted bool // every move has been made from every state

	notes []byte // a buffer that each move reuses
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

func newLevels(mayReset func(beforeFirstTick bool) bool) levels {
	return levels{mayReset: mayReset, levelEnd: noState, from: noState}
}

// nextMark is the mark of the state that the current move leads to.
func (l *levels) nextMark() byte {
	if l.kind == resetMove && l.depth == 0 {
		return untickedMark
	}
	return tickedMark
}

// takeNextState moves on to the next state and kind of move, and reports whether there is one.
func (l *levels) takeNextState() bool {
	if l.nextToTick == l.levelEnd {
		l.depth++
		l.nextToReset = l.nextToTick
		l.levelEnd = noState
	}
	switch {
	case l.nextToTick == l.states.size():
		l.isExhausted = true
		return false
	case l.levelEnd == noState && l.nextToReset < l.states.size() && l.mayReset(l.depth == 0):
		// A reset takes no tick, so the states that it leads to join this level, and are reset in their turn.
		l.from = l.nextToReset
		l.kind = resetMove
		l.nextToReset++
		return true
	case l.levelEnd == noState:
		l.levelEnd = l.states.size() // the states that the ticks add are the next level
	}
	l.from = l.nextToTick
	l.kind = tickKind(l.depth)
	l.nextToTick++
	return true
}

// expanded is how many states have had all their moves made.
func (l *levels) expanded() int32 {
	if l.from != noState && l.kind != resetMove {
		return l.from
	}
	return l.nextToTick
}

// noteMove writes down the last move: the state that it was made from, its kind, and its picks.
// The note is valid until the next.
func (l *levels) noteMove() []byte {
	l.notes = binary.AppendUvarint(l.notes[:0], uint64(l.from))
	l.notes = l.odometer.appendPicks(append(l.notes, byte(l.kind)))
	return l.notes
}

// route is a series of moves from the first state.
type route []packedMove

type packedMove struct {
	kind  moveKind
	picks []byte
}

// routeThrough returns the route that ends with a noted move. It is empty for the first state's note.
func (l *levels) routeThrough(note []byte) route {
	var moves route
	for len(note) > 0 {
		from, width := binary.Uvarint(note)
		moves = append(moves, packedMove{kind: moveKind(note[width]), picks: note[width+1:]})
		note = l.states.notes(int32(from))
	}
	slices.Reverse(moves)
	return moves
}

func (l *levels) routeTo(state int32) route { return l.routeThrough(l.states.notes(state)) }
