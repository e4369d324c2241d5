package native

import (
	"math"
	"slices"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
)

// Outcomes is part of shape.Program.
func (p *program[C]) Outcomes(answers func(leaf int) shape.Outcomes) []shape.Outcomes {
	a := analysis{
		tree:    p.shape,
		specs:   p.specs,
		answers: answers,
		can:     make([]shape.Outcomes, len(p.shape.Nodes)),
	}
	a.node(0, limits{time: forever - 1})
	return a.can
}

const forever = time.Duration(math.MaxInt64)

// moment is the soonest that something can happen after a node's start.
// Two ticks may have the same time, so needing a second tick is a bound of its own.
type moment struct {
	time time.Duration
	late bool // it cannot be on the node's first tick
}

var never = moment{forever, true}

func (m moment) then(next moment) moment {
	return moment{m.time + min(next.time, forever-m.time), m.late || next.late}
}

func (m moment) or(other moment) moment { return moment{min(m.time, other.time), m.late && other.late} }

// nth is the soonest that n of some things can all have happened.
func nth(moments []moment, n int) moment {
	times, prompt := []time.Duration{0}, 0
	for _, m := range moments {
		if times = append(times, m.time); !m.late {
			prompt++
		}
	}
	slices.Sort(times)
	return moment{times[n], prompt < n}
}

// prospect is when a node can first give each answer.
type prospect struct {
	success, failure moment
	runs             bool
}

func (p prospect) swapped() prospect { return prospect{p.failure, p.success, p.runs} }

// limits is how long the nodes above will let a node go on.
type limits struct {
	time    time.Duration // the latest it can be ticked, after its start
	oneTick bool          // it is halted before a second tick
}

var oneTick = limits{0, true}

func (l limits) cut(m moment) moment {
	if m.time > l.time || m.late && l.oneTick {
		return never
	}
	return m
}

type analysis struct {
	tree    *shape.Tree
	specs   []*engine.Spec
	answers func(leaf int) shape.Outcomes
	can     []shape.Outcomes // by node
}

func (a analysis) node(i int, within limits) prospect {
	p := a.rule(i, within)
	p.success, p.failure = within.cut(p.success), within.cut(p.failure)
	if p.success != never {
		a.can[i] |= shape.CanSucceed
	}
	if p.failure != never {
		a.can[i] |= shape.CanFail
	}
	if p.runs {
		a.can[i] |= shape.CanRun | shape.CanHalt
	}
	return p
}

func (a analysis) rule(i int, within limits) prospect {
	n := &a.tree.Nodes[i]
	if n.IsLeaf() {
		return a.leaf(i)
	}
	switch n.Type {
	case "wait":
		return prospect{moment{n.Duration, n.Duration > 0}, never, n.Duration > 0}
	case "sequence", "reactiveSequence":
		return a.inOrder(n, within, func(p prospect) prospect { return p })
	case "selector", "reactiveSelector":
		return a.inOrder(n, within, prospect.swapped)
	case "parallel":
		return a.parallel(i, within)
	case "invert":
		return a.node(i+1, within).swapped()
	case "succeed":
		p := a.node(i+1, within)
		return prospect{p.success.or(p.failure), never, p.runs}
	case "finally":
		return a.node(i+1, within)
	case "repeat":
		return loop(a.node(i+1, within), a.specs[i].Times)
	case "retry":
		return loop(a.node(i+1, within).swapped(), a.specs[i].Times).swapped()
	case "timeout", "cooldown", "chance":
		return a.guarded(i, within)
	}
	for _, child := range n.Children {
		a.node(child, limits{time: within.time}) // a custom node may tick a child twice in one tick
	}
	return prospect{runs: true}
}

func (a analysis) leaf(i int) prospect {
	answers := a.answers(i)
	p := prospect{runs: answers.Has(shape.CanRun) && a.tree.Nodes[i].CanAnswerRunning()}
	if !answers.Has(shape.CanSucceed) {
		p.success = never
	}
	if !answers.Has(shape.CanFail) {
		p.failure = never
	}
	return p
}

// inOrder is a sequence, or a selector when view swaps success and failure.
func (a analysis) inOrder(n *shape.Node, within limits, view func(prospect) prospect) prospect {
	all := prospect{failure: never}
	for _, child := range n.Children {
		if all.success == never {
			break
		}
		left := limits{within.time - all.success.time, within.oneTick}
		if n.Reactive && all.success.late { // on the next tick an earlier child starts again, and ends the walk
			left = oneTick
		}
		p := view(a.node(child, left))
		all = prospect{all.success.then(p.success), all.failure.or(all.success.then(p.failure)), all.runs || p.runs}
	}
	return view(all)
}

// loop is a repeat.
func loop(child prospect, times int) prospect {
	p := prospect{never, child.failure, child.runs || times > 1 && child.success != never}
	if times != engine.Forever && child.success.time <= forever/time.Duration(times) {
		p.success = moment{child.success.time * time.Duration(times), child.success.late || times > 1}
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
		p.failure = p.failure.or(moment{n.Duration, true})
	case n.Kind == shape.Chance && n.P < 1, n.Kind == shape.Cooldown && n.Duration > 0 && p.success.or(p.failure) != never:
		p.failure = moment{}
	}
	return p
}

func (a analysis) parallel(i int, within limits) prospect {
	n := &a.tree.Nodes[i]
	succeed, fail := n.Thresholds()
	var successes, failures []moment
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
		clear(a.can[i+1 : n.End])
		return a.parallel(i, oneTick)
	}
	p := prospect{nth(successes, succeed), nth(failures, fail), runs}
	if roomS < 0 {
		p.failure = never // success wins a tie
	}
	return p
}
