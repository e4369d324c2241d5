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

	// canYield is running with the wake-up flag raised, which tickOnce mostly hides.
	canYield = shape.CanHalt << 1
	canStay  = canRun | canYield
)

// Outcomes is part of shape.Program.
func (p *program) Outcomes(answers func(leaf int) shape.Outcomes) []shape.Outcomes {
	return p.analyse(answers).found
}

// analysis works out, from the root down, what could become of each node.
type analysis struct {
	*program
	answers func(leaf int) shape.Outcomes
	found   []shape.Outcomes // by node
	again   []bool           // by node: see setting
	// onlyAsks has each node that does more than ask keep running, so that what finishes does so by conditions alone.
	onlyAsks bool
}

// setting is what the nodes above a node can do to it.
type setting struct {
	deadline   float64 // the milliseconds after which a Timeout halts it
	yieldShows bool    // after a yield it may be halted or left, and not just ticked again at once
	again      bool    // it may be ticked again after it has finished, without a reset
}

func (p *program) newAnalysis(answers func(leaf int) shape.Outcomes) *analysis {
	return &analysis{
		program: p,
		answers: answers,
		found:   make([]shape.Outcomes, len(p.nodes)),
		again:   make([]bool, len(p.nodes)),
	}
}

func (p *program) analyse(answers func(leaf int) shape.Outcomes) *analysis {
	a := p.newAnalysis(answers)
	a.visit(0, setting{deadline: math.Inf(1), yieldShows: p.exactlyOnce})
	return a
}

// visit notes a node's outcomes, and returns them with its yields.
func (a *analysis) visit(i int, in setting) shape.Outcomes {
	n := &a.nodes[i]
	if a.onlyAsks && a.doesMoreThanAsk(i) {
		a.found[i] = canRun
		return canRun
	}
	in.yieldShows = in.yieldShows || n.attached.has(whileHolds)
	own := site{analysis: a, index: i, node: n, in: in}.ofRule() | n.attached.outcomes()
	a.again[i] = in.again
	a.found[i] = own &^ canYield
	if own.Has(canRun) || own.Has(canYield) && in.yieldShows {
		a.found[i] |= canRun | shape.CanHalt
	}
	return own
}

// site is one node in its setting.
type site struct {
	*analysis
	index int
	node  *node
	in    setting
}

func (s site) ofRule() shape.Outcomes {
	n := s.node
	if n.isOverridden {
		return s.ofScript() | n.rule.outcomes(s)
	}
	// A node that always throws is reported as that, and not as blocking what follows it.
	if n.role != leaf && s.shape.Nodes[s.index].Broken != "" {
		for _, child := range n.children {
			s.visit(child, s.in)
		}
		return shape.AnyAnswer
	}
	return n.rule.outcomes(s)
}

// ofScript is what a leaf's script can answer.
func (s site) ofScript() shape.Outcomes {
	if s.shape.Nodes[s.index].Kind == shape.Condition {
		return s.answers(s.index) &^ canRun
	}
	return s.answers(s.index)
}

// treatment is what a node can do to a child, beyond ticking it until it finishes and then resetting it.
type treatment struct {
	interrupts bool // it may halt or leave the child while that runs
	ticksAgain bool // it may tick the finished child again without a reset
	abandons   bool // it may finish and leave the child running, out of the reach of a Timeout above
}

// plainly is the treatment of a child that is only ticked until it finishes.
var plainly = treatment{}

// child analyses a child.
func (s site) child(nth int, how treatment) shape.Outcomes {
	in := s.in
	in.again = how.ticksAgain
	in.yieldShows = in.yieldShows || how.interrupts || how.abandons
	if how.abandons {
		in.deadline = math.Inf(1)
	}
	return s.visit(s.node.children[nth], in)
}

// inOrder is for the controls that reach a child only once those before it have let them go on.
// It has one treatment for each child that takes part.
func (s site) inOrder(goesOn shape.Status, children int, how func(nth int) treatment) shape.Outcomes {
	letsGoOn := goesOn.Outcome() | canSkip
	var stops shape.Outcomes
	allCanSkip := true
	for nth := range children {
		can := s.child(nth, how(nth))
		stops |= can &^ letsGoOn
		allCanSkip = allCanSkip && can.Has(canSkip)
		if !can.Has(letsGoOn) {
			return stops
		}
	}
	// Without a reset the skips of an earlier try are still counted, and can add up to all.
	skipsAddUp := s.in.again && s.node.hasSkips
	return stops | goesOn.Outcome() | when(allCanSkip || skipsAddUp, canSkip)
}

// allPlainly is inOrder's treatment of children that are only ticked until they finish.
func allPlainly(int) treatment { return plainly }

// survey is the outcomes of all the children of a control that can reach any of them.
type survey struct {
	some       shape.Outcomes // of any child
	beforeLast shape.Outcomes // of any but the last
	passes     int            // children that can succeed or be skipped
	failures   int            // children that can fail
	allGiveWay bool           // each can fail or be skipped
}

func (s site) survey(how treatment) survey {
	all := survey{allGiveWay: true}
	for nth := range s.node.children {
		can := s.child(nth, how)
		all.beforeLast = all.some
		all.some |= can
		all.allGiveWay = all.allGiveWay && can.Has(canFail|canSkip)
		if can.Has(canSucceed | canSkip) {
			all.passes++
		}
		if can.Has(canFail) {
			all.failures++
		}
	}
	return all
}

// unfinished is the children's outcomes that a control passes on without finishing.
func (s survey) unfinished() shape.Outcomes { return s.some & (canStay | canSkip) }

func when(holds bool, outcomes shape.Outcomes) shape.Outcomes {
	if holds {
		return outcomes
	}
	return 0
}
