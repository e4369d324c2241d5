package explore

import (
	"slices"

	"github.com/rehearse/rehearse/internal/sim"
)

// graph is the states that a breadth-first search has found, and the means to move from them.
// It keeps every state key whole: a set of hashes could take two states for one, and so give a false proof.
type graph struct {
	// unticked counts the states before the first tick: the first, and those that resets lead to from it.
	// They come first, and are never taken for later ones, as the clock does not step before the first tick.
	unticked        int32
	untickedNumbers map[string]int32

	*stepper
	codec    *sim.StateCodec
	odometer odometer
	states   []state          // in the order found; a state's number is its index here
	numbers  map[string]int32 // by state key
	bytes    int64            // an estimate of the memory that the search keeps
	merger   *merger          // nil if ticks are followed whole
	activity *activity        // nil if there are invariants

	fromKey, toKey []byte // buffers that each move reuses
}

const (
	// firstState is the world before any tick. It is not in graph.numbers, as no later state
	// is like it, even with the same state key: only its tick comes with no step of the clock.
	firstState int32 = 0
	noState    int32 = -1
)

// state is a state key, and the move that first led to it.
type state struct {
	data    string // the state key and then the picks of the move, in one allocation
	keySize int32
	parent  int32 // the state that the move was made from
	kind    moveKind
}

func (s *state) stateKey() string { return s.data[:s.keySize] }
func (s *state) picks() string    { return s.data[s.keySize:] }

// moveKind tells ticks from resets.
type moveKind uint8

const (
	tickMoves moveKind = iota
	resetMoves
)

// stateOverhead is what a state costs beside its data, with room for the tables to grow.
const stateOverhead = 160

// newGraph returns a graph with only the first state.
func (p *part) newGraph() *graph {
	g := &graph{numbers: map[string]int32{}}
	g.stepper = p.newStepper(&g.odometer)
	g.codec = sim.NewStateCodec(g.world, p.exprs, p.file.Explore.Free)
	first := g.codec.Append(nil)
	g.states = []state{{data: string(first), keySize: int32(len(first)), parent: noState}}
	g.unticked = 1
	g.untickedNumbers = map[string]int32{string(first): firstState}
	if len(p.invariants) == 0 {
		g.activity = &activity{agents: len(g.world.Agents)}
	}
	return g
}

// size returns the number of states.
func (g *graph) size() int32 { return int32(len(g.states)) }

// eachMove makes every move of one kind from a state, and calls visit after each.
// It stops if visit returns false, and reports whether it did not have to.
func (g *graph) eachMove(from int32, kind moveKind, visit func() bool) (finished bool) {
	g.fromKey = append(g.fromKey[:0], g.states[from].stateKey()...)
	g.odometer.restart()
	for {
		g.codec.Restore(g.fromKey)
		g.makeMove(from, kind)
		if !visit() {
			return false
		}
		if !g.odometer.next() {
			return true
		}
	}
}

// makeMove makes the move that the odometer is set to. The world must be in the state from.
func (g *graph) makeMove(from int32, kind moveKind) {
	if g.merger != nil {
		g.merger.beginMove()
	}
	if kind == resetMoves {
		g.reset()
	} else {
		g.tick(from < g.unticked)
	}
}

// addState adds the state that the last move led to, unless it is known, and returns its number.
func (g *graph) addState(from int32) int32 {
	g.forgetInputs()
	g.toKey = g.codec.Append(g.toKey[:0])
	numbers := g.numbers
	if g.move.isReset && from < g.unticked {
		numbers = g.untickedNumbers
	}
	if to, known := numbers[string(g.toKey)]; known {
		return to
	}
	added := state{keySize: int32(len(g.toKey)), parent: from, kind: tickMoves}
	if g.move.isReset {
		added.kind = resetMoves
	}
	g.toKey = g.odometer.appendPicks(g.toKey)
	added.data = string(g.toKey)

	to := g.size()
	g.states = append(g.states, added)
	numbers[added.stateKey()] = to
	if g.move.isReset && from < g.unticked {
		g.unticked = g.size()
	}
	rounding := len(added.data) / 8 // the allocator rounds sizes up
	g.bytes += int64(len(added.data)+rounding) + stateOverhead
	return to
}

// pathTo makes again the moves that first led to a state, and returns them. It leaves the world in that state.
func (g *graph) pathTo(to int32) []move {
	var lastToFirst []state
	for at := to; at != firstState; at = g.states[at].parent {
		lastToFirst = append(lastToFirst, g.states[at])
	}
	var path []move
	for _, s := range slices.Backward(lastToFirst) {
		g.odometer.setPicks([]byte(s.picks()))
		g.codec.Restore([]byte(g.states[s.parent].stateKey()))
		g.makeMove(s.parent, s.kind)
		path = append(path, g.move.clone())
	}
	return path
}
