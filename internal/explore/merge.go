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
// At a merge point, the rest of a tick depends only on the agent, the node and the world's state key.
// The first tick to come there goes on in every possible way, so a later one can find nothing new.
// Nor can it find anything sooner, as the search is breadth first.
//
// The exception is a tick that comes back to a merge point that it has itself passed. It has joined
// nothing: it can go round for ever, which is a fault. The odometer goes depth first, so every such
// cycle shows as a merge point that is still on the current tick's path.
type merger struct {
	graph *graph
	known map[string]int // by id: a merge point's index in the path of the tick that first came to it
	path  []mergePoint   // those that the current tick has passed
	id    []byte         // a buffer that each merge point reuses

	passed   int  // how many merge points the current tick has passed
	merged   bool // the current tick was cut short
	spinning bool // the current tick is being sent round a cycle, until it hits the limit on a tick's work
}

type mergePoint struct {
	id    string // the agent, the node and the state key
	picks int    // how many the move had made on coming to it
}

// startMerging turns merging on, unless something depends on what happened earlier in a tick, which a state
// key leaves out. The search for stuck and unreached nodes does, as it reads the log of each whole tick.
func (g *graph) startMerging() {
	if g.activity != nil || slices.ContainsFunc(g.part.exprs, readsEarlierInTick) {
		return
	}
	g.merger = &merger{graph: g, known: map[string]int{}}
	g.world.Seen = g.merger.endsTick
}

func readsEarlierInTick(e *expr.Expr) bool {
	return asks(e, expr.AskHalted) || asks(e, expr.AskStatus) || asks(e, expr.AskCalled)
}

func (g *graph) stopMerging() {
	g.merger = nil
	g.world.Seen = nil
}

// wasMerged reports whether the last move was cut short.
func (g *graph) wasMerged() bool { return g.merger != nil && g.merger.merged }

// beginMove keeps the path, as the new move begins with some of the previous one's picks.
func (m *merger) beginMove() {
	m.passed = 0
	m.merged = false
	m.spinning = false
}

// endsTick notes the merge point that a tick has come to, and reports whether the tick should end there.
func (m *merger) endsTick(a *sim.Agent, node int) bool {
	if m.spinning {
		return false
	}
	g := m.graph
	index := m.passed
	m.passed++
	if g.odometer.replaying() {
		// The previous move came this way, so the merge point is on the path already.
		// This move must go on, as it differs from that one only in a later pick.
		return false
	}
	m.path = m.path[:index]
	m.id = binary.AppendUvarint(m.id[:0], uint64(a.Place))
	m.id = binary.AppendUvarint(m.id, uint64(node))
	m.id = g.codec.Append(m.id)

	earlier, known := m.known[string(m.id)]
	isCycle := known && earlier < index && m.path[earlier].id == string(m.id)
	switch {
	case !known:
		id := string(m.id)
		m.known[id] = index
		m.path = append(m.path, mergePoint{id: id, picks: g.odometer.picked})
		g.bytes += int64(len(id)) + stateOverhead
	case isCycle && g.part.fault == nil:
		// One fault rules out every proof in the part, so only the first cycle is followed to its fault.
		m.spinning = true
		g.odometer.repeatFrom(m.path[earlier].picks)
	default:
		m.merged = true
	}
	return m.merged
}
