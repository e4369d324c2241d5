package explore

import (
	"context"
	"math"
	"runtime"

	"github.com/rehearse/rehearse/internal/sim"
)

// limits bound one breadth-first search.
type limits struct {
	memory int64 // bytes of states
	work   int   // in the units of workOf; a search may go a little beyond it
}

// breadthFirst is one search of a part, a level at a time. A level is the states that the same number
// of ticks lead to, with any resets after the last of them. As no level begins before the one above
// it is done, the first move that breaks an invariant ends a shortest way to break it.
type breadthFirst struct {
	ctx      context.Context
	part     *part
	graph    *graph
	limits   limits
	progress func()

	depth    int   // the ticks that lead to the level being searched
	expanded int32 // the states before this one have had all their moves made
	work     int
	pending  []pendingTrail
}

// pendingTrail is a trail of which only the last move is known. The moves before it are
// worked out once the search is over, as that uses the graph's world and odometer.
type pendingTrail struct {
	trail *trail
	from  int32 // the state that the last move was made from
	last  move
}

// collectAbove is the bytes of states above which a finished search is worth a garbage collection.
const collectAbove = 16 << 20

// exhaust searches a part breadth first from its first state, and writes what it finds into the part.
func exhaust(ctx context.Context, p *part, limits limits, progress func()) {
	if p.cannotImprove(p.Depth) {
		return
	}
	g := p.newGraph()
	b := breadthFirst{ctx: ctx, part: p, graph: g, limits: limits, progress: progress}
	g.startMerging()
	b.searchLevels()
	g.stopMerging() // report makes some moves again, and merging would cut those short
	b.report()

	// Left uncollected, these states would take memory beside those of the next part.
	if g.bytes > collectAbove {
		*g = graph{}
		runtime.GC()
	}
}

// searchLevels goes on until no state is left to expand, a limit is reached, or there is nothing more to find.
func (b *breadthFirst) searchLevels() {
	p := b.part
	for !b.allExpanded() {
		if b.depth >= p.maxTicks() || p.cannotImprove(b.depth) {
			return
		}
		finished := b.searchLevel()
		if !finished {
			return
		}
		b.depth++
		p.Depth = max(p.Depth, b.depth)
	}
}

// allExpanded reports whether every move has been made from every state. Each of those
// moves led to a known state or a fault, so no other state can be reached without a fault.
func (b *breadthFirst) allExpanded() bool { return b.expanded == b.graph.size() }

// searchLevel makes every move from the states that are not yet expanded, and reports whether it got to the end.
func (b *breadthFirst) searchLevel() (finished bool) {
	if b.part.mayReset(b.depth == 0) {
		// A reset takes no tick, so the states that it leads to join this level, and are reset in their turn.
		for from := b.expanded; from < b.graph.size(); from++ {
			if !b.expand(from, resetMoves) {
				return false
			}
		}
	}
	levelEnd := b.graph.size() // the states that the ticks add are the next level
	for b.expanded < levelEnd {
		if !b.expand(b.expanded, tickMoves) {
			return false
		}
		b.expanded++
	}
	return true
}

// expand makes every move of one kind from a state, and reports whether the search may go on.
func (b *breadthFirst) expand(from int32, kind moveKind) (goOn bool) {
	return b.graph.eachMove(from, kind, func() bool {
		broke := b.recordMove(from)
		if broke && b.part.cannotImprove(b.depth) {
			return false
		}
		return b.chargeMove()
	})
}

// recordMove notes where the last move led and what went wrong in it. It reports whether it broke an invariant.
func (b *breadthFirst) recordMove(from int32) (broke bool) {
	g := b.graph
	to := noState
	switch {
	case g.wasMerged():
		// An earlier move covered the rest of this tick. The world's fault is only how the tick was cut short.
	case g.world.Fault != nil:
		if b.part.fault == nil {
			b.part.fault = b.newTrail(from)
		}
	default:
		broke = len(g.world.Breaches) > 0
		b.recordBreaches(from)
		// The search goes on past a broken invariant, as the others still need their verdicts.
		to = g.addState(from)
	}
	if g.activity != nil {
		b.part.outcomes.AddBeat(g.world)
		g.bytes += g.activity.add(g.stepper, from, to)
	}
	return broke
}

func (b *breadthFirst) recordBreaches(from int32) {
	p := b.part
	for _, breach := range b.graph.world.Breaches {
		i := breach.Invariant
		if p.broken[i] == nil {
			p.broken[i] = b.newTrail(from)
		}
		p.noteBrokenIn(i, b.depth+1)
	}
}

// newTrail returns a trail that ends with the last move. It has no moves until report fills them in.
func (b *breadthFirst) newTrail(from int32) *trail {
	t := &trail{exhaustive: true, faultPos: b.graph.faultPos()}
	b.pending = append(b.pending, pendingTrail{trail: t, from: from, last: b.graph.move.clone()})
	return t
}

// workPerCheck is how much work is done between two looks at the clock and the limit on work.
const workPerCheck = 1 << 12

// chargeMove counts the last move against the limits, and reports whether the search is still within them.
func (b *breadthFirst) chargeMove() (withinLimits bool) {
	checksBefore := b.work / workPerCheck
	b.work += workOf(b.graph.world)
	if b.work/workPerCheck != checksBefore {
		b.updateStateCount()
		b.progress()
		if b.ctx.Err() != nil || b.work >= b.limits.work {
			return false
		}
	}
	return b.graph.bytes < b.limits.memory && b.graph.size() < math.MaxInt32
}

// workOf estimates the cost of the last move. It is 1 in a small world, and grows
// with the move's log and with the nodes that have to be restored and saved.
func workOf(w *sim.World) int {
	const nodesPerEntry = 8
	const entriesPerUnit = 32
	nodes := 0
	for _, a := range w.Agents {
		nodes += len(a.Nodes)
	}
	entries := len(w.Log) + nodes/nodesPerEntry
	return 1 + entries/entriesPerUnit
}

// updateStateCount keeps the larger count, as an earlier search of the part may have got further.
func (b *breadthFirst) updateStateCount() {
	b.part.States = max(b.part.States, int64(b.graph.size()))
}

// report writes the rest of what was found into the part.
func (b *breadthFirst) report() {
	p := b.part
	g := b.graph
	p.exhausted = b.allExpanded()
	b.updateStateCount()
	p.noteDeadlines(g.world.Deadlines)
	for _, pending := range b.pending {
		pending.trail.moves = append(g.pathTo(pending.from), pending.last)
	}
	if g.activity != nil {
		p.stuck = shorter(g.trailToStuck(b.expanded), p.stuck)
	}
}
