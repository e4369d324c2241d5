package btcpp

import (
	"math"
	"slices"

	"github.com/rehearse/rehearse/internal/shape"
)

const (
	canSucceed = shape.CanSucceed
	canFail    = shape.CanFail
	canRun     = shape.CanRun
	canSkip    = shape.CanSkip

	// canYield is running with the wake-up flag raised, which tickOnce mostly hides.
	canYield = shape.CanHalt << 1
	canStay  = canRun | canYield
)

// Outcomes is part of shape.Program.
func (p *program) Outcomes(answers func(leaf int) shape.Outcomes) []shape.Outcomes {
	return p.analyse(answers).found
}

func (p *program) findTickedAgain() {
	for i, again := range p.analyse(func(int) shape.Outcomes { return shape.AnyAnswer }).again {
		p.nodes[i].tickedAgain = again
	}
}

func (p *program) analyse(answers func(leaf int) shape.Outcomes) analysis {
	a := analysis{
		program: p,
		answers: answers,
		skips:   make([]bool, len(p.nodes)),
		again:   make([]bool, len(p.nodes)),
		found:   make([]shape.Outcomes, len(p.nodes)),
	}
	for i, n := range slices.Backward(p.nodes) {
		if a.skips[i] = a.skips[i] || n.op == opRunOnce; a.skips[i] && n.parent >= 0 {
			a.skips[n.parent] = true
		}
	}
	a.can(0, setting{deadline: math.Inf(1), yieldShows: p.exactlyOnce})
	return a
}

type analysis struct {
	*program
	answers func(leaf int) shape.Outcomes
	found   []shape.Outcomes // by node
	again   []bool           // by node: see setting
	skips   []bool           // by node: whether it or one below it is a RunOnce, the only source of skips
}

// setting is what the nodes above a node can do to it.
type setting struct {
	deadline   float64 // the milliseconds after which a Timeout halts it
	yieldShows bool    // after a yield it may be halted or left, and not just ticked again at once
	again      bool    // it may be ticked again after it has finished, without a reset
}

func (a analysis) can(i int, in setting) shape.Outcomes {
	own := a.outcomes(i, in)
	a.again[i] = in.again
	a.found[i] = own &^ canYield
	if own.Has(canRun) || own.Has(canYield) && in.yieldShows {
		a.found[i] |= canRun | shape.CanHalt
	}
	return own
}

// child analyses a child of a node that is in some setting.
func (a analysis) child(i, nth int, in setting) shape.Outcomes {
	n := &a.nodes[i]
	last := nth == len(n.children)-1
	switch in.again = false; n.op {
	case opReactive:
		in.yieldShows = in.yieldShows || nth > 0
	case opParallel, opSwitch:
		in.yieldShows = true
	case opPipeline:
		in.yieldShows, in.again = true, !last
	case opNonblocking, opPersistent:
		in.yieldShows, in.again = true, true
	case opWhileDoElse:
		in.yieldShows, in.again = in.yieldShows || nth > 0, nth == 0
	case opIfThenElse:
		in.again = nth == 0 && len(n.children) == 2
	case opTryCatch:
		in.yieldShows = in.yieldShows || last && n.may(notZero)
	case opRoundRobin:
		in.again = a.skips[i]
	case opPathLonger, opLoop: // these can finish and leave their child running, out of a Timeout's reach
		if n.op == opPathLonger || n.ports[0].variable != "" {
			in.yieldShows, in.deadline = true, math.Inf(1)
		}
	case opTimeout: // its timer can fire to no effect after a skip
		if !n.may(isZero) && !a.skips[n.children[0]] {
			in.deadline = min(in.deadline, n.ports[0].number)
		}
	}
	return a.can(n.children[nth], in)
}

func when(holds bool, outcomes shape.Outcomes) shape.Outcomes {
	if holds {
		return outcomes
	}
	return 0
}

// may reports whether a port can have a value that passes a test. A variable can have any.
func (n *node) may(test func(float64) bool) bool {
	return n.ports[0].variable != "" || test(n.ports[0].number)
}

func isZero(v float64) bool  { return v == 0 }
func notZero(v float64) bool { return v != 0 }

func (a analysis) outcomes(i int, in setting) shape.Outcomes {
	n := &a.nodes[i]
	switch {
	case n.kind == shape.Condition:
		return a.answers(i) &^ canRun
	case n.op == opLeaf:
		return a.answers(i)
	case n.op == opConstant:
		return n.goesOn.Outcome()
	case n.op == opSleep:
		return when(n.may(func(ms float64) bool { return ms < in.deadline }), canSucceed) | when(n.may(notZero), canRun)
	case a.shape.Nodes[i].Broken != "": // it is reported as that, and not as blocking what follows
		for _, child := range n.children {
			a.can(child, in)
		}
		return canSucceed | canFail | canRun
	case n.role == decorator:
		return a.decorated(i, in)
	}
	child := func(nth int) shape.Outcomes { return a.child(i, nth, in) }
	switch n.op {
	case opIfThenElse, opWhileDoElse:
		test := child(0)
		own := test & canStay
		if test.Has(canSucceed) {
			own |= child(1)
		}
		if test.Has(canFail) && len(n.children) == 3 {
			return own | child(2)
		}
		return own | test&canFail
	case opTryCatch:
		own := a.inOrder(i, len(n.children)-1, success, in)
		if own.Has(canFail) || n.may(notZero) {
			own |= when(own.Has(canFail), child(len(n.children)-1)&canStay)
		}
		return own
	case opRecovery:
		own := child(0)
		if own.Has(canFail) && n.may(func(retries float64) bool { return retries > 0 }) {
			own |= child(1) & canStay
		}
		return own
	case opSequence, opReactive:
		return a.inOrder(i, len(n.children), n.goesOn, in)
	case opPipeline:
		return a.inOrder(i, len(n.children), success, in)
	}
	return a.together(i, in)
}

// inOrder is the controls that reach a child only once those before it have let them go on.
func (a analysis) inOrder(i, children int, goesOn shape.Status, in setting) shape.Outcomes {
	own := goesOn.Outcome() | canSkip
	for nth := range children {
		can := a.child(i, nth, in)
		own = own&^when(!can.Has(canSkip), canSkip) | can&^(goesOn.Outcome()|canSkip) | when(a.nodes[i].yields && nth > 0, canYield)
		if !can.Has(goesOn.Outcome() | canSkip) {
			return own &^ goesOn.Outcome()
		}
	}
	// Without a reset the skips of an earlier try are still counted, and can add up to all.
	return own | when(in.again && a.skips[i], canSkip)
}

// together is the controls that can reach any of their children.
func (a analysis) together(i int, in setting) shape.Outcomes {
	n := &a.nodes[i]
	var some, beforeLast shape.Outcomes
	passes, failures, givesWay := 0, 0, true
	for nth := range n.children {
		can := a.child(i, nth, in)
		beforeLast, some, givesWay = some, some|can, givesWay && can.Has(canFail|canSkip)
		passes, failures = passes+int(bit(can.Has(canSucceed|canSkip))), failures+int(bit(can.Has(canFail)))
	}
	count := func(nth int) int { return n.ofChildren(int(n.ports[nth].number)) }
	unfinished := some&(canStay|canSkip) | when(n.op == opParallel && some.Has(canSkip), canRun)
	switch {
	case n.op == opRoundRobin:
		return unfinished | (beforeLast|when(n.may(notZero), some))&canSucceed | when(n.may(isZero) || givesWay && failures > 0, canFail)
	case n.op == opNonblocking:
		return some &^ canSkip &^ when(passes < len(n.children), canSucceed)
	case n.op == opPersistent: // its position can be set past any child
		return some&^canSkip | canSucceed
	case n.op == opSwitch:
		return some
	case n.ports[0].variable != "" || n.ports[len(n.ports)-1].variable != "":
		return unfinished | canSucceed | canFail
	case n.op == opParallelAll:
		return unfinished | when(len(n.children)-passes < count(0), canSucceed) | when(failures >= count(0), canFail)
	}
	return unfinished | when(passes >= count(0), canSucceed) | when(failures >= min(count(1), len(n.children)-count(0)+1), canFail)
}

func (a analysis) decorated(i int, in setting) shape.Outcomes {
	n := &a.nodes[i]
	if n.op == opLoop && !n.may(func(limit float64) bool { return limit > 0 || limit == -1 }) {
		return n.goesOn.Outcome()
	}
	child := a.child(i, 0, in)
	switch n.op {
	case opMap:
		return when(child.Has(canSucceed), n.onSuccess.Outcome()) | when(child.Has(canFail), n.onFail.Outcome()) | child&canStay |
			when(child.Has(canSkip), n.onSkip().Outcome())
	case opLoop:
		goesOn, endless := n.goesOn.Outcome(), !n.may(func(limit float64) bool { return limit != -1 })
		loops := child.Has(goesOn) && n.may(func(limit float64) bool { return limit != 1 })
		return child&^when(endless, goesOn) | when(n.may(isZero), goesOn) | when(loops, canYield) | when(endless && child&^canYield == goesOn, canRun)
	case opRunOnce:
		return child | when(n.may(notZero), canSkip)
	case opTimeout: // a skipped child may be left stored as running
		return child | when(a.found[n.children[0]].Has(canRun|canSkip) && n.may(notZero), canFail)
	case opDelay:
		return child | canRun
	case opRate, opDue:
		return child | when(in.again || child.Has(canSkip), canRun)
	case opPathLonger:
		return child | canSucceed
	case opSingleTrigger:
		return child | when(in.again, canFail)
	default:
		return child
	}
}
