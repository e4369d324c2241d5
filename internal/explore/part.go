package explore

import (
	"math"
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// part is some of a file's agents and invariants, which can be searched apart from the rest,
// and what the searches of them have found.
type part struct {
	file       *scenario.File
	setup      *scenario.Setup
	agents     []int // nil for all
	invariants []*scenario.Invariant
	exprs      []*expr.Expr   // all that its moves can evaluate
	inputs     func() []input // lazy, so that sorting a wide range of values into kinds counts against the budget

	Stats
	exhausted bool           // breadth-first search made every move from every state that it found
	broken    []*trail       // by invariant; nil if it has not been broken in this part
	deadlines []sim.Deadline // by invariant
	fault     *trail         // to a move that cannot be run, or nil
	stuck     *trail         // to a state in which an agent is stuck, or nil
	outcomes  run.Outcomes   // those that each node has been seen to have

	// soonest is, by invariant, the fewest ticks known to break it, or 0.
	// The parts that have the same invariants for other agents share this slice.
	soonest []int
}

// noteBrokenIn notes that the part's ith invariant can be broken in some number of ticks.
func (p *part) noteBrokenIn(i, ticks int) {
	if p.soonest[i] == 0 || ticks < p.soonest[i] {
		p.soonest[i] = ticks
	}
}

// noteDeadlines keeps, for each invariant, the furthest that any run has put its 'within' to the test.
func (p *part) noteDeadlines(deadlines []sim.Deadline) {
	for i, deadline := range deadlines {
		p.deadlines[i] = max(p.deadlines[i], deadline)
	}
}

// allBroken reports whether the part has invariants and each has been broken, here or for another agent.
func (p *part) allBroken() bool { return len(p.soonest) > 0 && !slices.Contains(p.soonest, 0) }

// cannotImprove reports whether going on from a depth could find nothing shorter than what is known.
// Whatever is found there takes at least depth+1 ticks. No proof is lost, as every invariant is broken.
func (p *part) cannotImprove(depth int) bool {
	return p.allBroken() && depth+1 >= slices.Max(p.soonest)
}

// maxTicks is how many ticks a run can have before the clock could overflow.
func (p *part) maxTicks() int {
	longestStep := int64(slices.Max(p.file.Explore.Dts))
	return int(min(math.MaxInt32, math.MaxInt64/longestStep))
}

// mayReset reports whether resets are among the moves. Before the first tick, most trees have nothing to reset.
func (p *part) mayReset(beforeFirstTick bool) bool {
	changesNew := func(tree *shape.Tree) bool { return tree.ResetChangesNew }
	return p.file.Explore.Reset && (!beforeFirstTick || p.file.AnyTree(changesNew))
}
