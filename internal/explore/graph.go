package explore

import (
	"slices"

	"github.com/rehearse/rehearse/internal/sim"
)

// graph is the states that a breadth-first search has found. It keeps every state whole:
// a set of hashes could take two states for one, and so give a false proof.
type graph struct {
	*stepper
	keyer    *sim.StateCodec
	odometer odometer
	states   []state // in the order found; the first is before any tick
	index    map[string]int32
	bytes    int64
	from, to []byte
	merger   *merger // nil if ticks are followed whole
	survey   *survey // nil if there are invariants
}

type state struct {
	data    string // its key, and then the picks of the move from its parent
	keySize int32
	parent  int32
	byReset bool // that move is a reset
}

func (s *state) key() string { return s.data[:s.keySize] }

// stateOverhead is what a state costs beside its data, with room for the tables to grow.
const stateOverhead = 160

func (p *part) newGraph() *graph {
	g := &graph{index: map[string]int32{}}
	g.stepper = p.newStepper(&g.odometer, p.seen)
	g.keyer = sim.NewStateCodec(g.world, p.exprs, p.file.Explore.Free)
	first := g.keyer.Append(nil)
	g.states = []state{{data: string(first), keySize: int32(len(first)), parent: -1}}
	if len(p.invariants) == 0 {
		g.survey = &survey{agents: len(g.world.Agents)}
	}
	return g
}

// eachMove makes each reset, or each tick, from a state, until visit returns false.
// It reports whether it made them all.
func (g *graph) eachMove(from int32, isReset bool, visit func() bool) bool {
	g.from = append(g.from[:0], g.states[from].key()...)
	g.odometer.replay(nil)
	for more := true; more; more = g.odometer.next() {
		g.keyer.Restore(g.from)
		g.makeMove(from, isReset)
		if !visit() {
			return false
		}
	}
	return true
}

func (g *graph) makeMove(from int32, isReset bool) {
	if g.merger != nil {
		g.merger.beginMove()
	}
	if isReset {
		g.reset()
	} else {
		g.tick(from == 0)
	}
}

// arrive returns the state that the last move led to, adding it if it is new.
func (g *graph) arrive(from int32) int32 {
	g.forget()
	g.to = g.keyer.Append(g.to[:0])
	if to, known := g.index[string(g.to)]; known {
		return to
	}
	to := int32(len(g.states))
	keySize := int32(len(g.to))
	g.to = g.odometer.record(g.to)
	g.states = append(g.states, state{string(g.to), keySize, from, g.move.isReset})
	g.index[g.states[to].key()] = to
	g.bytes += int64(len(g.to)+len(g.to)/8) + stateOverhead
	return to
}

// pathTo makes again the moves that first led to a state, and leaves the world there.
func (g *graph) pathTo(to int32) (path []move) {
	var way []state
	for ; to > 0; to = g.states[to].parent {
		way = append(way, g.states[to])
	}
	for _, s := range slices.Backward(way) {
		g.odometer.replay([]byte(s.data[s.keySize:]))
		g.keyer.Restore([]byte(g.states[s.parent].key()))
		g.makeMove(s.parent, s.byReset)
		path = append(path, g.move.clone())
	}
	return path
}
