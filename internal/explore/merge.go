package explore

import (
	"encoding/binary"
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/sim"
)

// merger cuts a tick short where it joins one that has been followed already, so that
// a loop inside a tick costs the sum of its rounds and not their product.
//
// A tick that comes back to a juncture of its own has joined nothing: it can go round for ever.
// The odometer goes depth first, so every such circle is met as a juncture of the tick in hand.
type merger struct {
	*graph
	seen map[string]int // by key: the juncture's place in the way of the tick that first reached it
	way  []mergePoint   // of the tick in hand
	key  []byte

	passed   int  // how many junctures this tick has passed
	merged   bool // this tick was cut short
	spinning bool // this tick is being left to run into the limit on its work
}

type mergePoint struct {
	key   string
	picks int // how many the tick had made on reaching it
}

// startMerging does nothing if a survey or a question needs to know what happened earlier in a tick.
func (g *graph) startMerging() {
	if g.survey != nil || slices.ContainsFunc(g.exprs, looksBack) {
		return
	}
	g.merger = &merger{graph: g, seen: map[string]int{}}
	g.world.Seen = g.merger.reach
}

func (g *graph) stopMerging() {
	g.merger = nil
	g.world.Seen = nil
}

func looksBack(e *expr.Expr) bool {
	return slices.ContainsFunc(e.Queries, func(q expr.Query) bool {
		return q.Question == expr.AskHalted || q.Question == expr.AskStatus
	})
}

func (m *merger) beginMove() {
	m.passed = 0
	m.merged = false
	m.spinning = false
}

// reach reports whether a tick should end at the juncture that it has come to.
func (m *merger) reach(a *sim.Agent, node int) bool {
	if m.spinning {
		return false
	}
	place := m.passed
	m.passed++
	if m.odometer.replaying() { // the previous tick came this way, so the juncture is on the way already
		return false
	}
	m.way = m.way[:place]
	m.key = binary.AppendUvarint(m.key[:0], uint64(a.Place))
	m.key = binary.AppendUvarint(m.key, uint64(node))
	m.key = m.keyer.Append(m.key)

	earlier, known := m.seen[string(m.key)]
	switch {
	case !known:
		key := string(m.key)
		m.seen[key] = place
		m.way = append(m.way, mergePoint{key, m.odometer.at})
		m.bytes += int64(len(key)) + stateOverhead
	case m.fault == nil && earlier < place && m.way[earlier].key == string(m.key):
		// One fault rules out every proof, so only the first circle is followed to its end.
		m.spinning = true
		m.odometer.repeatFrom(m.way[earlier].picks)
	default:
		m.merged = true
	}
	return m.merged
}
