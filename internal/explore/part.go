package explore

import (
	"math"
	"slices"

	"github.com/rehearse/rehearse/internal/shape"
)

// part is some of a file's agents and invariants, which can be searched apart from the rest.
type part struct {
	*group
	agents []int // nil for all

	aims      []*aim
	goals     []goal     // they say which aims a move hits
	questions []question // they stand for the other aims: see ways.go

	work int // done by all its walks
	runs int64
}

// optionalWork is the work after which a part no longer looks for optional targets.
const optionalWork = 1_500_000

// faultAim is the index of every part's aim for a move that cannot be run.
const faultAim = 0

// addAim returns the index of the new aim.
func (p *part) addAim(t *target) int {
	a := &aim{target: t, part: p}
	t.aims = append(t.aims, a)
	p.aims = append(p.aims, a)
	return len(p.aims) - 1
}

// needs reports whether a verdict still depends on searching the part for an aim.
func (p *part) needs(index int) bool {
	if a := p.aims[index]; a.isSettled() || a.isOptional && p.work >= optionalWork {
		return false
	}
	if index != faultAim || len(p.invariants) == 0 {
		return true
	}
	// Once every invariant has its run there is nothing to prove, and so no need to rule out a fault.
	return slices.ContainsFunc(p.aims[faultAim+1:], func(a *aim) bool { return a.found == nil && a.unless == nil })
}

// eachHit calls hit with the index of each aim that the last move hit. It may give an index twice.
func (p *part) eachHit(s *stepper, hit func(aim int)) {
	for _, g := range p.goals {
		g.eachHit(s, hit)
	}
}

// agentIndexes lists the part's agents, by their places in its world.
func (p *part) agentIndexes() []int {
	if p.agents != nil {
		return p.agents
	}
	all := make([]int, len(p.file.Agents))
	for i := range all {
		all[i] = i
	}
	return all
}

// maxTicks is how many ticks a run can have before the clock could overflow.
func (p *part) maxTicks() int {
	longestStep := int64(slices.Max(p.file.Explore.Dts))
	return int(min(impossible-2, math.MaxInt64/longestStep))
}

// mayReset reports whether resets are among the moves. Before the first tick, most trees have nothing to reset.
func (p *part) mayReset(beforeFirstTick bool) bool {
	changesNew := func(tree *shape.Tree) bool { return tree.ResetChangesNew }
	return p.file.Explore.Reset && (!beforeFirstTick || p.hasWritesThatAddUp || p.file.AnyTree(changesNew))
}

func (p *part) needsAny() bool {
	for aim := range p.aims {
		if p.needs(aim) {
			return true
		}
	}
	return false
}

// needsRandomRuns reports whether a run could hit an aim that no run has yet.
func (p *part) needsRandomRuns() bool {
	for index, a := range p.aims {
		if a.found == nil && p.needs(index) && !a.isQuestion && !a.isOptional {
			return true
		}
	}
	return false
}
