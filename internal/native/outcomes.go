package native

import (
	"math"
	"slices"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
)

// findOutcomes sets each node's Can: what could become of it if leaves answered
// anything. It may allow an outcome that cannot happen, but never leaves out one that can.
func findOutcomes(tree *shape.Tree, specs []*engine.Spec) {
	a := analysis{tree, specs}
	a.node(0, limits{time: never - 1})
}

const never = time.Duration(math.MaxInt64)

// prospect is the least time after its start at which a node gives each answer, or never.
type prospect struct {
	success, failure time.Duration
	runs             bool
}

func (p prospect) swapped() prospect { return prospect{p.failure, p.success, p.runs} }

// limits is how long the nodes above will let a node go on.
type limits struct {
	time    time.Duration // the latest it can be ticked, after its start
	oneTick bool          // it is halted before a second tick
}

func sum(a, b time.Duration) time.Duration { return a + min(b, never-a) }

type analysis struct {
	tree  *shape.Tree
	specs []*engine.Spec
}

func (a analysis) node(i int, within limits) prospect {
	n := &a.tree.Nodes[i]
	p := a.rule(i, within)
	n.Can = 0
	if p.success <= within.time {
		n.Can |= shape.CanSucceed
	} else {
		p.success = never
	}
	if p.failure <= within.time {
		n.Can |= shape.CanFail
	} else {
		p.failure = never
	}
	if p.runs {
		n.Can |= shape.CanRun | shape.CanHalt
	}
	return p
}

func (a analysis) rule(i int, within limits) prospect {
	n := &a.tree.Nodes[i]
	switch n.Type {
	case "condition":
		return prospect{}
	case "wait":
		return prospect{n.Duration, never, n.Duration > 0}
	case "sequence", "reactiveSequence":
		return a.inOrder(n, within, func(p prospect) prospect { return p })
	case "selector", "reactiveSelector":
		return a.inOrder(n, within, prospect.swapped)
	case "parallel":
		return a.parallel(n, within)
	case "invert":
		return a.node(i+1, within).swapped()
	case "succeed":
		p := a.node(i+1, within)
		return prospect{min(p.success, p.failure), never, p.runs}
	case "finally":
		return a.node(i+1, within)
	case "repeat":
		return loop(a.node(i+1, within), a.specs[i].Times, within)
	case "retry":
		return loop(a.node(i+1, within).swapped(), a.specs[i].Times, within).swapped()
	case "timeout", "cooldown", "chance":
		return a.guarded(i, within)
	}
	for _, child := range n.Children {
		a.node(child, within)
	}
	return prospect{runs: true}
}

// inOrder is a sequence, or a selector when view swaps success and failure.
func (a analysis) inOrder(n *shape.Node, within limits, view func(prospect) prospect) prospect {
	all := prospect{failure: never}
	for _, child := range n.Children {
		if all.success > within.time {
			break
		}
		p := view(a.node(child, limits{within.time - all.success, within.oneTick}))
		all = prospect{sum(all.success, p.success), min(all.failure, sum(all.success, p.failure)), all.runs || p.runs}
	}
	return view(all)
}

// loop is a repeat.
func loop(child prospect, times int, within limits) prospect {
	p := prospect{never, child.failure, child.runs || times > 1 && child.success != never}
	if times != engine.Forever && (times == 1 || !within.oneTick) && child.success <= never/time.Duration(times) {
		p.success = child.success * time.Duration(times)
	}
	return p
}

// guarded is the decorators that may fail without asking their child.
func (a analysis) guarded(i int, within limits) prospect {
	n := &a.tree.Nodes[i]
	if n.Kind == shape.Timeout && n.Duration == 0 || n.Kind == shape.Chance && n.P == 0 {
		return prospect{success: never}
	}
	if n.Kind == shape.Timeout {
		within.time = min(within.time, n.Duration-1)
	}
	p := a.node(i+1, within)
	switch {
	case n.Kind == shape.Timeout && p.runs:
		p.failure = min(p.failure, n.Duration)
	case n.Kind == shape.Chance && n.P < 1, n.Kind == shape.Cooldown && n.Duration > 0 && p.success != never:
		p.failure = 0
	}
	return p
}

func (a analysis) parallel(n *shape.Node, within limits) prospect {
	succeed, fail := Thresholds(n)
	successes, failures := []time.Duration{0}, []time.Duration{0}
	// Children that cannot run use up the room below the thresholds.
	roomS, roomF, either := succeed-1, fail-1, 0
	for _, child := range n.Children {
		p := a.node(child, within)
		successes, failures = append(successes, p.success), append(failures, p.failure)
		switch {
		case p.runs:
		case p.failure == never:
			roomS--
		case p.success == never:
			roomF--
		default:
			either++
		}
	}
	runs := roomS >= 0 && roomF >= 0 && either <= roomS+roomF
	if !runs && !within.oneTick {
		return a.parallel(n, limits{0, true})
	}
	slices.Sort(successes)
	slices.Sort(failures)
	if roomS < 0 {
		failures[fail] = never // success wins a tie
	}
	return prospect{successes[succeed], failures[fail], runs}
}
