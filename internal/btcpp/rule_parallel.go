package btcpp

import (
	"fmt"

	"github.com/rehearse/rehearse/internal/shape"
)

// counts is how many of a parallel's children gave each answer.
type counts [skipped + 1]int

// ofChildren reads a count of children, where -1 is all and -2 all but one.
func (n *node) ofChildren(count int) int {
	if count < 0 {
		return max(len(n.children)+count+1, 0)
	}
	return count
}

// literalThreshold is a threshold that is written as a literal.
func (n *node) literalThreshold(nth int) int { return n.ofChildren(int(n.ports[nth].number)) }

// wrongThreshold says why a threshold cannot be met by some number of children, or is "".
func (n *node) wrongThreshold(nth, threshold, children int) string {
	name := n.ports[nth].name
	_, isOld := n.rule.(parallelVersion3)
	switch {
	case threshold > children:
		return fmt.Sprintf("has %s=%d, which is more than the number of its children, %d", name, threshold, children)
	case isOld && children+threshold+1 < 0:
		return fmt.Sprintf("has %s=%d, which leaves out more children than it has", name, threshold)
	}
	return ""
}

// threshold reads a port that counts children.
func (t turn) threshold(nth int) (count int, negative bool) {
	given := int(t.number(nth))
	if wrong := t.node.wrongThreshold(nth, given, t.childCount()); wrong != "" {
		t.throw("%s", wrong)
	}
	return t.node.ofChildren(given), given < 0
}

// finishedEarlier counts the children by how they finished in earlier ticks.
func (t turn) finishedEarlier() (earlier counts) {
	for _, child := range t.node.children {
		earlier[t.memories[child].inParallel]++
	}
	return earlier
}

// tickUnfinished ticks a parallel's child unless it has finished. It returns idle if it has.
func (t turn) tickUnfinished(nth int, locals ...int) shape.Status {
	child := &t.memories[t.node.children[nth]]
	if child.inParallel != idle {
		return idle
	}
	status := t.tickHolding(nth, locals...)
	if status.Finished() {
		child.inParallel = status
	}
	return status
}

func (t turn) finishParallel(succeeded bool) shape.Status {
	t.forget()
	return t.finish(shape.StatusOf(succeeded))
}

// parallel tests its thresholds after each child, so later children may not be ticked.
type parallel struct{}

func (parallel) tick(t turn) shape.Status {
	succeed, skipsSucceed := t.threshold(0)
	fail, _ := t.threshold(1)
	gave := t.finishedEarlier()
	for nth := range t.childCount() {
		status := t.tickUnfinished(nth, succeed, fail, flag(skipsSucceed), gave[success], gave[failure], gave[skipped])
		gave[status]++
		succeeded := gave[success] >= succeed || skipsSucceed && gave[success]+gave[skipped] >= succeed
		cannotSucceed := t.childCount()-gave[failure] < succeed
		if succeeded || cannotSucceed || gave[failure] == fail {
			return t.finishParallel(succeeded)
		}
	}
	return unlessAllSkipped(running, gave[skipped], t.childCount())
}

func (parallel) outcomes(s site) shape.Outcomes {
	n := s.node
	children := s.survey(treatment{interrupts: true})
	unfinished := children.unfinished() | when(children.some.Has(canSkip), canRun)
	if !n.hasOnlyLiterals() {
		return unfinished | canSucceed | canFail
	}
	succeed := n.literalThreshold(0)
	fail := min(n.literalThreshold(1), len(n.children)-succeed+1)
	return unfinished | when(children.passes >= succeed, canSucceed) | when(children.failures >= fail, canFail)
}

func (parallel) traits(*node) traits { return traits{storesRunning: true} }

// parallelAll waits for all its children, and fails if enough of them have.
type parallelAll struct{}

func (parallelAll) tick(t turn) shape.Status {
	fail, _ := t.threshold(0)
	gave := t.finishedEarlier()
	for nth := range t.childCount() {
		status := t.tickUnfinished(nth, fail, gave[failure], gave[running], gave[skipped])
		gave[status]++
	}
	switch {
	case gave[skipped] == t.childCount():
		return skipped
	case gave[running] > 0:
		return running
	}
	return t.finishParallel(gave[failure] < fail)
}

func (parallelAll) outcomes(s site) shape.Outcomes {
	n := s.node
	children := s.survey(plainly)
	if !n.hasOnlyLiterals() {
		return children.unfinished() | canSucceed | canFail
	}
	fail := n.literalThreshold(0)
	mustFail := len(n.children) - children.passes
	return children.unfinished() | when(mustFail < fail, canSucceed) | when(children.failures >= fail, canFail)
}

func (parallelAll) traits(*node) traits { return traits{storesRunning: true} }

// parallelVersion3 counts from 0 on each tick. So an earlier result counts only when the pass reaches its child,
// and a child before it can still turn the outcome.
type parallelVersion3 struct{}

func (parallelVersion3) tick(t turn) shape.Status {
	succeed, _ := t.threshold(0)
	fail, _ := t.threshold(1)
	var gave counts
	for nth, child := range t.node.children {
		t.tickUnfinished(nth, succeed, fail, gave[success], gave[failure])
		result := t.memories[child].inParallel
		gave[result]++
		switch {
		case result == success && gave[success] == succeed:
			return t.finishParallel(true)
		case result == failure && (gave[failure] > t.childCount()-succeed || gave[failure] == fail):
			return t.finishParallel(false)
		}
	}
	return running
}

func (parallelVersion3) outcomes(s site) shape.Outcomes {
	n := s.node
	children := s.survey(treatment{interrupts: true})
	if !n.hasOnlyLiterals() {
		return shape.AnyAnswer
	}
	succeed := n.literalThreshold(0)
	fail := len(n.children) - succeed + 1
	if limit := n.literalThreshold(1); limit > 0 {
		fail = min(fail, limit)
	}
	return children.unfinished() |
		when(succeed == 0, canRun) |
		when(succeed > 0 && children.passes >= succeed, canSucceed) |
		when(children.failures >= fail, canFail)
}

func (parallelVersion3) traits(*node) traits { return traits{storesRunning: true} }
