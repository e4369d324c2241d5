package explore

import (
	"context"
	"math"
	"runtime"
)

// breadthFirst is one search of a part, a level at a time. A level is the states
// that the same number of ticks lead to, with any resets after the last of them.
type breadthFirst struct {
	*graph
	ctx       context.Context
	memory    int64
	mostSteps int
	progress  func()

	depth    int   // the ticks that lead to the level being searched
	expanded int32 // how many states have had all their moves made
	steps    int
	found    []finding
}

// finding is a move from a state, on which something went wrong.
type finding struct {
	from int32
	last move
	into *trail
}

// exhaust searches a part breadth first, from the start, for at most about some steps.
func exhaust(ctx context.Context, p *part, memory int64, mostSteps int, progress func()) {
	if p.cannotImprove(p.Depth) {
		return
	}
	b := breadthFirst{graph: p.newGraph(), ctx: ctx, memory: memory, mostSteps: mostSteps, progress: progress}
	b.startMerging()
	for !b.allExpanded() && b.depth < p.longest() && !p.cannotImprove(b.depth) && b.searchLevel() {
		b.depth++
		p.Depth = max(p.Depth, b.depth)
	}
	b.stopMerging()
	b.report()
	// Uncollected, these states would take memory beside those of the next part.
	if b.bytes > collectAbove {
		*b.graph = graph{}
		runtime.GC()
	}
}

const collectAbove = 16 << 20

func (b *breadthFirst) allExpanded() bool { return int(b.expanded) == len(b.states) }

// searchLevel reports whether it made every move. A reset takes no tick, so the
// states that resets lead to join the level, and are reset in their turn.
func (b *breadthFirst) searchLevel() bool {
	resets := b.file.Explore.Reset && b.depth > 0 // a new agent has nothing to reset
	for from := b.expanded; resets && int(from) < len(b.states); from++ {
		if !b.eachMove(from, true, func() bool { return b.visit(from) }) {
			return false
		}
	}
	for end := int32(len(b.states)); b.expanded < end; b.expanded++ {
		if !b.eachMove(b.expanded, false, func() bool { return b.visit(b.expanded) }) {
			return false
		}
	}
	return true
}

// visit takes in the move that has just been made, and reports whether the search may go on.
func (b *breadthFirst) visit(from int32) bool {
	to := int32(-1)
	broke := false
	switch {
	case b.merger != nil && b.merger.merged:
	case b.world.Fault != nil:
		b.note(&b.fault, from)
	default:
		for _, breach := range b.world.Breaches {
			b.note(&b.broken[breach.Invariant], from)
			b.brokenIn(breach.Invariant, b.depth+1)
			broke = true
		}
		to = b.arrive(from)
	}
	if b.survey != nil {
		b.noteOutcomes()
		b.bytes += b.survey.add(b.stepper, from, to)
	}
	if broke && b.cannotImprove(b.depth) {
		return false
	}
	return b.withinBudget()
}

// note keeps the last move, if it is the first to go wrong in some way.
func (b *breadthFirst) note(first **trail, from int32) {
	if *first == nil {
		*first = &trail{exhaustive: true, fault: b.faultPos()}
		b.found = append(b.found, finding{from, b.move.clone(), *first})
	}
}

// withinBudget counts the last move. Its cost grows with its log and its world, so the clock is read by that measure.
func (b *breadthFirst) withinBudget() bool {
	const stride = 1 << 12
	w := b.world
	before := b.steps
	b.steps += 1 + (len(w.Log)+len(w.Agents)*len(w.Tree.Nodes)/8)/32
	if b.steps/stride != before/stride {
		b.States = max(b.States, int64(len(b.states)))
		b.progress()
		if b.ctx.Err() != nil || b.steps >= b.mostSteps {
			return false
		}
	}
	return b.bytes < b.memory && len(b.states) < math.MaxInt32
}

// report writes what was found into the part.
func (b *breadthFirst) report() {
	b.closed = b.allExpanded()
	b.States = max(b.States, int64(len(b.states)))
	b.noteDeadlines(b.world.Deadlines)
	for _, f := range b.found {
		f.into.moves = append(b.pathTo(f.from), f.last)
	}
	if b.survey != nil {
		b.stuck = shorter(b.wayToStuck(b.expanded), b.stuck)
	}
}
