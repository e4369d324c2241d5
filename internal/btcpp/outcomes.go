package btcpp

import (
	"math"

	"github.com/rehearse/rehearse/internal/shape"
)

const (
	canSucceed = shape.CanSucceed
	canFail    = shape.CanFail
	canRun     = shape.CanRun
	canSkip    = shape.CanSkip
)

// findOutcomes sets each node's Can: what could become of it if leaves answered anything.
func (p *program) findOutcomes() { p.can(0, math.Inf(1)) }

// can is given the milliseconds after which a Timeout above halts the node.
func (p *program) can(i int, deadline float64) shape.Outcomes {
	own := p.outcomes(i, deadline)
	if p.shape.Nodes[i].Can = own; own.Has(canRun) {
		p.shape.Nodes[i].Can |= shape.CanHalt
	}
	return own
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

func (p *program) outcomes(i int, deadline float64) shape.Outcomes {
	n := &p.nodes[i]
	switch {
	case n.kind == shape.Condition:
		return canSucceed | canFail
	case n.op == opLeaf:
		return canSucceed | canFail | canRun
	case n.op == opConstant:
		return n.goesOn.Outcome()
	case n.op == opSleep:
		return when(n.may(func(ms float64) bool { return ms < deadline }), canSucceed) | when(n.may(notZero), canRun)
	case p.shape.Nodes[i].Broken != "": // it is reported as that, and not as blocking what follows
		for _, child := range n.children {
			p.can(child, deadline)
		}
		return canSucceed | canFail | canRun
	case n.role == decorator:
		return p.decorated(i, deadline)
	}
	child := func(nth int) shape.Outcomes { return p.can(n.children[nth], deadline) }
	switch n.op {
	case opIfThenElse, opWhileDoElse:
		test := child(0)
		own := test & canRun
		if test.Has(canSucceed) {
			own |= child(1)
		}
		if test.Has(canFail) && len(n.children) == 3 {
			return own | child(2)
		}
		return own | test&canFail
	case opTryCatch:
		own := p.inOrder(n.children[:len(n.children)-1], success, false, deadline)
		if own.Has(canFail) || own.Has(canRun) && n.may(notZero) {
			own |= child(len(n.children)-1) & canRun
		}
		return own
	case opRecovery:
		own := child(0)
		if own.Has(canFail) && n.may(func(retries float64) bool { return retries > 0 }) {
			own |= child(1) & canRun
		}
		return own
	case opSequence, opReactive:
		return p.inOrder(n.children, n.goesOn, n.yields && p.exactlyOnce, deadline)
	case opPipeline, opPersistent:
		return p.inOrder(n.children, success, false, deadline)
	}
	return p.together(n, deadline)
}

// inOrder counts a yield as running only where the root is not ticked again at once.
func (p *program) inOrder(children []int, goesOn shape.Status, yields bool, deadline float64) shape.Outcomes {
	own := goesOn.Outcome() | canSkip
	for nth, child := range children {
		can := p.can(child, deadline)
		own = own&^when(!can.Has(canSkip), canSkip) | can&^(goesOn.Outcome()|canSkip) | when(yields && nth > 0, canRun)
		if !can.Has(goesOn.Outcome() | canSkip) {
			return own &^ goesOn.Outcome()
		}
	}
	return own
}

// together is the controls that can reach any of their children.
func (p *program) together(n *node, deadline float64) shape.Outcomes {
	var some shape.Outcomes
	passes, failures := 0, 0
	for _, child := range n.children {
		can := p.can(child, deadline)
		some, passes, failures = some|can, passes+int(bit(can.Has(canSucceed|canSkip))), failures+int(bit(can.Has(canFail)))
	}
	count := func(nth int) int {
		if given := int(n.ports[nth].number); given >= 0 {
			return given
		}
		return max(len(n.children)+int(n.ports[nth].number)+1, 0)
	}
	switch {
	case n.op == opRoundRobin:
		return some | when(n.may(isZero), canFail)
	case n.op == opNonblocking:
		return some &^ canSkip &^ when(passes < len(n.children), canSucceed)
	case n.op == opSwitch:
		return some
	case n.ports[0].variable != "" || n.ports[len(n.ports)-1].variable != "":
		return some | canSucceed | canFail
	case n.op == opParallelAll:
		return some&(canRun|canSkip) | when(len(n.children)-passes < count(0), canSucceed) | when(failures >= count(0), canFail)
	}
	return some&(canRun|canSkip) | when(some.Has(canSkip), canRun) | when(passes >= count(0), canSucceed) |
		when(failures >= min(count(1), len(n.children)-count(0)+1), canFail)
}

func (p *program) decorated(i int, deadline float64) shape.Outcomes {
	n := &p.nodes[i]
	if n.op == opLoop && !n.may(func(limit float64) bool { return limit > 0 || limit == -1 }) {
		return n.goesOn.Outcome()
	}
	if n.op == opTimeout && !n.may(isZero) {
		deadline = min(deadline, n.ports[0].number)
	}
	child := p.can(n.children[0], deadline)
	// These parents tick a finished child again without resetting it.
	again := n.parent >= 0 && (p.nodes[n.parent].op == opPipeline || p.nodes[n.parent].op == opNonblocking || p.nodes[n.parent].op == opWhileDoElse)
	switch n.op {
	case opMap:
		return when(child.Has(canSucceed), n.onSuccess.Outcome()) | when(child.Has(canFail), n.onFail.Outcome()) | child&(canRun|canSkip)
	case opLoop:
		loops := child.Has(n.goesOn.Outcome()) && n.may(func(limit float64) bool { return limit != 1 })
		return child&^when(!n.may(func(limit float64) bool { return limit != -1 }), n.goesOn.Outcome()) | when(loops && (p.exactlyOnce || child == n.goesOn.Outcome() && n.ports[0].number < 0), canRun)
	case opRunOnce:
		return child | when(n.may(notZero), canSkip)
	case opTimeout:
		return child | when(child.Has(canRun) && n.may(notZero), canFail)
	case opDelay:
		return child | canRun
	case opRate, opDue:
		return child | when(again, canRun)
	case opPathLonger:
		return child | canSucceed
	case opSingleTrigger:
		return child | when(again, canFail)
	default:
		return child
	}
}
