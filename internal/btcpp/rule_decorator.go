package btcpp

import (
	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
)

// mapAnswer is Inverter, ForceSuccess, ForceFailure and KeepRunningUntilFailure.
type mapAnswer struct{ onSuccess, onFailure shape.Status }

// onSkip is skipped, but for KeepRunningUntilFailure, which keeps running.
func (r mapAnswer) onSkip() shape.Status {
	if r.onSuccess == running {
		return running
	}
	return skipped
}

func (r mapAnswer) tick(t turn) shape.Status {
	switch t.tickOnlyChild() {
	case success:
		return r.onSuccess
	case failure:
		return r.onFailure
	case skipped:
		return r.onSkip()
	default:
		return running
	}
}

func (r mapAnswer) outcomes(s site) shape.Outcomes {
	child := s.child(0, plainly)
	return child&canStay |
		when(child.Has(canSucceed), r.onSuccess.Outcome()) |
		when(child.Has(canFail), r.onFailure.Outcome()) |
		when(child.Has(canSkip), r.onSkip().Outcome())
}

func (r mapAnswer) traits(*node) traits {
	own := traits{storesRunning: true, repeatsForEver: r.onSuccess == running}
	own.actsOn = when(r.onSuccess != success, canSucceed) |
		when(r.onFailure != failure, canFail) |
		when(r.onSkip() != skipped, canSkip)
	if r.onSuccess != r.onFailure.Opposite() {
		own.never = r.onFailure.Opposite()
	}
	return own
}

// subTree passes on the answer of its private copy of a tree.
type subTree struct{}

func (subTree) tick(t turn) shape.Status {
	if t.fresh {
		t.mem.stored = running
	}
	return t.tickOnlyChild()
}

func (subTree) outcomes(s site) shape.Outcomes { return s.child(0, plainly) }
func (subTree) traits(*node) traits            { return traits{} }

// runOnce lets its child finish once. After that it answers skipped or, without then_skip, the child's result.
type runOnce struct{}

func (runOnce) tick(t turn) shape.Status {
	switch {
	case t.mem.result != idle && t.numberOr(1) != 0:
		return skipped
	case t.mem.result != idle:
		return t.mem.result
	}
	t.mem.stored = running
	status := t.tickOnlyChild()
	if status.Finished() {
		t.mem.result = status
	}
	return status
}

func (runOnce) outcomes(s site) shape.Outcomes {
	return s.child(0, plainly) | when(s.node.may(notZero), canSkip)
}

func (runOnce) traits(*node) traits {
	return traits{survivesHalt: true, skips: true, actsOn: canSucceed | canFail}
}

// guard stands in for a decorator of the user's own. It asks its script on every tick,
// and on failure it halts its child and fails.
type guard struct{}

func (guard) tick(t turn) shape.Status {
	if t.host.Call(engine.CallLeaf, t.index) != success {
		t.preemptChild(0)
		return failure
	}
	return t.tickOnlyChild()
}

func (guard) outcomes(s site) shape.Outcomes {
	return s.child(0, treatment{interrupts: true}) | canFail
}

func (guard) traits(*node) traits {
	return traits{storesRunning: true, actsAlone: true}
}
