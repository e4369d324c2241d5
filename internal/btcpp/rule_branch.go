package btcpp

import (
	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/shape"
)

// The children of an IfThenElse and a WhileDoElse.
const (
	testChild = iota
	thenChild
	elseChild
)

func (n *node) hasElse() bool { return len(n.children) > elseChild }

func (t turn) tickTest() shape.Status {
	status := t.tickChild(testChild)
	if status == skipped {
		t.throw("had its condition skipped")
	}
	return status
}

// branches is the outcomes of a test and of the branches that it can lead to.
func (s site) branches(test, branch treatment) shape.Outcomes {
	tested := s.child(testChild, test)
	own := tested & canStay
	if tested.Has(canSucceed) {
		own |= s.child(thenChild, branch)
	}
	if tested.Has(canFail) && s.node.hasElse() {
		return own | s.child(elseChild, branch)
	}
	return own | tested&canFail
}

// ifThenElse asks its test once. Its position is the branch that it chose.
type ifThenElse struct{}

func (ifThenElse) tick(t turn) shape.Status {
	if t.mem.position == testChild {
		switch status := t.tickTest(); {
		case status == success:
			t.mem.position = thenChild
		case status == failure && t.node.hasElse():
			t.mem.position = elseChild
		default:
			return status
		}
	}
	status := t.tickChild(t.mem.position)
	if status == running {
		return running
	}
	t.forget()
	return t.finish(status)
}

func (ifThenElse) outcomes(s site) shape.Outcomes {
	return s.branches(treatment{ticksAgain: !s.node.hasElse()}, plainly)
}

func (ifThenElse) traits(*node) traits { return traits{storesRunning: true} }

// whileDoElse asks its test on every tick. It halts the old branch before it ticks the new.
type whileDoElse struct{}

func (whileDoElse) tick(t turn) shape.Status {
	status := t.tickTest()
	if status == success {
		t.preempt(elseChild, t.childCount())
		status = t.tickChild(thenChild)
	} else if status == failure && t.node.hasElse() {
		t.preemptChild(thenChild)
		status = t.tickChild(elseChild)
	}
	if status == running {
		return running
	}
	return t.finish(status)
}

func (whileDoElse) outcomes(s site) shape.Outcomes {
	return s.branches(treatment{ticksAgain: true}, treatment{interrupts: true})
}

func (whileDoElse) traits(*node) traits { return traits{storesRunning: true} }

// switchCase ticks the child whose case matches its variable, or else the last.
// While it is armed, its position is the child that is running.
type switchCase struct {
	textsOnly bool // 1 does not match 1.0
}

func (r switchCase) tick(t turn) shape.Status {
	choice := r.choose(t)
	if t.mem.armed && t.mem.position != choice {
		t.preemptChild(t.mem.position)
	}
	status := t.tickChild(choice)
	t.forget()
	if status == running {
		t.mem.armed = true
		t.mem.position = choice
	} else if status.Finished() {
		t.finish(status)
	}
	return status
}

func (r switchCase) choose(t turn) int {
	last := t.childCount() - 1
	value, err := t.text(0)
	if err != nil {
		return last
	}
	for nth := range last {
		if label, err := t.text(nth + 1); err == nil && r.matches(value, label, t.enums) {
			return nth
		}
	}
	return last
}

func (r switchCase) matches(a, b string, enums blackboard.Enums) bool {
	if a == b || r.textsOnly {
		return a == b
	}
	x, xIsNumber := caseNumber(a, enums)
	y, yIsNumber := caseNumber(b, enums)
	return xIsNumber && yIsNumber && blackboard.Near(x, y)
}

func caseNumber(text string, enums blackboard.Enums) (x float64, ok bool) {
	if n, isEnum := enums[text]; isEnum {
		return float64(n), true
	}
	return blackboard.WholeReal(text)
}

func (switchCase) outcomes(s site) shape.Outcomes { return s.survey(treatment{interrupts: true}).some }
func (switchCase) traits(*node) traits            { return traits{} }
