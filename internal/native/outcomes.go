package native

import (
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
)

// Outcomes is part of shape.Program.
func (p *program[C]) Outcomes(answers func(leaf int) shape.Outcomes) []shape.Outcomes {
	a := analysis{
		nodes:   p.shape.Nodes,
		specs:   p.specs,
		rows:    p.rows,
		answers: answers,
		can:     make([]shape.Outcomes, len(p.shape.Nodes)),
	}
	a.visit(0, noLimits)
	return a.can
}

// analysis works out what can become of each node. It passes time limits down the tree and the
// earliest answers back up, so it sees that a wait under a shorter timeout cannot succeed.
// A node that it does not visit cannot be ticked, and is left with no outcomes.
//
// Most of its methods are the outcomes of a row in builtInTypes.
type analysis struct {
	nodes   []shape.Node
	specs   []*engine.Spec // by node
	rows    []nodeType     // by node
	answers func(leaf int) shape.Outcomes
	can     []shape.Outcomes // by node
}

// visit analyses a node by the rule of its type, and records its outcomes.
func (a analysis) visit(i int, within limits) earliest {
	e := a.rows[i].outcomes(a, i, within)
	e.success = within.allow(e.success)
	e.failure = within.allow(e.failure)
	if e.success != never {
		a.can[i] |= shape.CanSucceed
	}
	if e.failure != never {
		a.can[i] |= shape.CanFail
	}
	if e.runs {
		a.can[i] |= shape.CanRun | shape.CanHalt
	}
	return e
}

// child visits the only child of a decorator, which is the next node in depth-first order.
func (a analysis) child(decorator int, within limits) earliest {
	return a.visit(decorator+1, within)
}

func (a analysis) leaf(i int, _ limits) earliest {
	answers := a.answers(i)
	e := earliest{success: never, failure: never}
	if answers.Has(shape.CanSucceed) {
		e.success = atOnce
	}
	if answers.Has(shape.CanFail) {
		e.failure = atOnce
	}
	e.runs = answers.Has(shape.CanRun) && a.nodes[i].CanAnswerRunning()
	return e
}

func (a analysis) wait(i int, _ limits) earliest {
	duration := a.specs[i].Duration
	runs := duration > 0
	return earliest{success: moment{time: duration, laterTick: runs}, failure: never, runs: runs}
}

func (a analysis) sequence(i int, within limits) earliest {
	return a.inOrder(i, within, func(e earliest) earliest { return e })
}

func (a analysis) selector(i int, within limits) earliest {
	return a.inOrder(i, within, earliest.swapped)
}

// inOrder is the rule of a sequence. It is that of a selector if view swaps success and failure.
func (a analysis) inOrder(i int, within limits, view func(earliest) earliest) earliest {
	n := &a.nodes[i]
	soFar := earliest{success: atOnce, failure: never}
	for _, child := range n.Children {
		start := soFar.success
		if start == never {
			break
		}
		left := limits{time: within.time - start.time, oneTick: within.oneTick}
		if n.Reactive && start.laterTick {
			// On the next tick an earlier child starts again and answers running, which halts this one.
			left = onlyOneTick
		}
		e := view(a.visit(child, left))
		soFar.success = start.then(e.success)
		soFar.failure = soFar.failure.or(start.then(e.failure))
		soFar.runs = soFar.runs || e.runs
	}
	return view(soFar)
}

func (a analysis) parallel(i int, within limits) earliest {
	n := &a.nodes[i]
	succeed, fail := n.Thresholds()
	var successes, failures []moment
	// The parallel runs only if its first tick can leave both thresholds unmet.
	// Children that cannot run use up the room below the thresholds.
	successRoom := succeed - 1
	failureRoom := fail - 1
	finishEitherWay := 0
	for _, child := range n.Children {
		e := a.visit(child, within)
		successes = append(successes, e.success)
		failures = append(failures, e.failure)
		switch {
		case e.runs: // it takes no room
		case e.failure == never:
			successRoom--
		case e.success == never:
			failureRoom--
		default:
			finishEitherWay++
		}
	}
	runs := successRoom >= 0 && failureRoom >= 0 && finishEitherWay <= successRoom+failureRoom
	if !runs && !within.oneTick {
		// Its children never get a second tick, so analyse them again with that limit.
		clear(a.can[i+1 : n.End])
		return a.parallel(i, onlyOneTick)
	}
	e := earliest{success: nth(successes, succeed), failure: nth(failures, fail), runs: runs}
	if successRoom < 0 {
		e.failure = never // success wins a tie
	}
	return e
}

func (a analysis) invert(i int, within limits) earliest {
	return a.child(i, within).swapped()
}

func (a analysis) succeed(i int, within limits) earliest {
	child := a.child(i, within)
	return earliest{success: child.finish(), failure: never, runs: child.runs}
}

func (a analysis) repeat(i int, within limits) earliest {
	return repeated(a.child(i, within), a.specs[i].Times)
}

func (a analysis) retry(i int, within limits) earliest {
	child := a.child(i, within)
	return repeated(child.swapped(), a.specs[i].Times).swapped()
}

// repeated is the rule of a repeat, which makes one pass a tick.
func repeated(child earliest, times int) earliest {
	runsBetweenPasses := times > 1 && child.success != never
	e := earliest{success: never, failure: child.failure, runs: child.runs || runsBetweenPasses}
	passes := time.Duration(times)
	if times == engine.Forever || child.success.time > forever/passes {
		return e
	}
	e.success = moment{
		time:      child.success.time * passes,
		laterTick: child.success.laterTick || times > 1,
	}
	return e
}

func (a analysis) timeout(i int, within limits) earliest {
	duration := a.specs[i].Duration
	if duration == 0 {
		return failsAtOnce
	}
	// It checks the time before it ticks its child, so the child's last tick is before the deadline.
	within.time = min(within.time, duration-time.Nanosecond)
	e := a.child(i, within)
	if e.runs {
		e.failure = e.failure.or(moment{time: duration, laterTick: true})
	}
	return e
}

func (a analysis) chance(i int, within limits) earliest {
	p := a.specs[i].P
	if p == 0 {
		return failsAtOnce
	}
	e := a.child(i, within)
	if p < 1 {
		e.failure = atOnce
	}
	return e
}

// custom assumes nothing of the user's rule.
func (a analysis) custom(i int, within limits) earliest {
	n := &a.nodes[i]
	if n.IsLeaf() {
		return a.leaf(i, within)
	}
	within.oneTick = false // it may tick a child twice in one tick
	if n.MayShiftTime {
		within = noLimits
	}
	for _, child := range n.Children {
		a.visit(child, within)
	}
	return anyAnswer
}
