package btcpp

import (
	"math"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
)

// haltSelf is how a Nav2 node ends: by its own halt, which leaves it idle even if it answers skipped.
func (t turn) haltSelf(status shape.Status) shape.Status {
	t.forget()
	t.finish(status)
	t.mem.stored = idle
	return status
}

// pipeline ticks from its first child on every tick, and does not reset those that have finished.
// Its position is the furthest child that has answered running.
type pipeline struct{}

func (pipeline) tick(t turn) shape.Status {
	skips := 0
	for nth := range t.childCount() {
		switch status := t.tickHolding(nth, flag(skips == nth)); {
		case status == failure:
			t.forget()
			return t.finish(failure)
		case status == skipped:
			skips++
		case status == running && nth >= t.mem.position:
			t.mem.position = nth
			return running
		}
	}
	t.forget()
	return t.finish(unlessAllSkipped(success, skips, t.childCount()))
}

func (pipeline) outcomes(s site) shape.Outcomes {
	last := len(s.node.children) - 1
	return s.inOrder(success, last+1, func(nth int) treatment {
		return treatment{interrupts: true, ticksAgain: nth < last}
	})
}

func (pipeline) traits(*node) traits { return traits{} }

// The children of a RecoveryNode.
const (
	taskChild = iota
	recoveryChild
)

// recovery runs its second child when its first fails, and then tries the first again, all within one tick.
// Its tally is the retries so far.
type recovery struct{ version Version }

// atLoad is for Humble, which reads the limit only then.
func (r recovery) atLoad(t turn) {
	if r.version == Version3 {
		t.keepSetting(t.numberOr(1))
	}
}

func (r recovery) limit(t turn) int {
	switch r.version {
	case Version3:
		if limit := t.settingOr(1); limit >= 0 {
			return int(limit)
		}
		return math.MaxInt
	case Version4: // it keeps the last limit that it could read, and cannot read a negative one
		last := 1.0
		if t.mem.hasSetting {
			last = t.mem.setting
		}
		limit := t.numberOr(last)
		if limit < 0 {
			limit = last
		}
		t.keepSetting(limit)
		return int(limit)
	default:
		return int(t.number(0))
	}
}

func (r recovery) tick(t turn) shape.Status {
	limit := r.limit(t)
	for r.version != Version4 || t.mem.tally <= limit {
		if !t.mem.handling {
			status := t.tickHolding(taskChild, limit)
			if status != failure || t.mem.tally >= limit {
				return r.end(t, status)
			}
			t.preemptChild(taskChild)
			t.mem.handling = true
		}
		status := t.tickHolding(recoveryChild, limit)
		if status == running || status == failure {
			return r.end(t, status)
		}
		t.preemptChild(recoveryChild)
		t.mem.handling = false
		if status == skipped {
			return failure
		}
		r.countRetry(t, limit)
	}
	return t.haltSelf(failure) // the limit has dropped below the tally
}

func (recovery) end(t turn, status shape.Status) shape.Status {
	if status == running {
		return running
	}
	if status == success {
		t.reset(finishing(t.index), t.node.children[recoveryChild:])
	}
	return t.haltSelf(status)
}

func (recovery) countRetry(t turn, limit int) {
	// A node that can never reach its limit does not count, so that it has finitely many states.
	if limit != math.MaxInt {
		t.mem.tally++
	}
	t.wentRound(t.index)
}

func (r recovery) outcomes(s site) shape.Outcomes {
	// A limit that drops below the tally ends the node at once.
	endsAtOnce := r.version == Version4 && !s.node.hasOnlyLiterals()
	how := treatment{interrupts: endsAtOnce}
	retries := func(limit float64) bool { return limit > 0 || limit < 0 && r.version != NoVersion }
	own := s.child(taskChild, how)
	if own.Has(canFail) && s.node.may(retries) {
		own |= s.child(recoveryChild, how) & canStay
	}
	return own
}

func (recovery) traits(*node) traits {
	return traits{storesRunning: true}
}

// roundRobin tries its children in turn until one succeeds, and starts its next visit at the child after that.
// Its tally is the failures. Before Lyrical it has no port, and always wraps.
type roundRobin struct{}

func (roundRobin) atLoad(t turn) {
	if len(t.node.ports) > 0 {
		t.keepSetting(t.numberOr(0))
	}
}

func (roundRobin) tick(t turn) shape.Status {
	mem := t.mem
	wraps := len(t.node.ports) == 0 || t.settingOr(0) != 0
	skips := 0
	for mem.tally+skips < t.childCount() {
		status := t.tickHolding(mem.position, skips, flag(wraps))
		switch status {
		case running:
			return running
		case failure:
			mem.tally++
		case skipped:
			skips++
		}
		mem.position = (mem.position + 1) % t.childCount()
		if mem.position == 0 && !wraps {
			break // the last child ends the round in failure, even if it succeeded
		}
		if status == success {
			mem.tally = 0
			return t.finish(success)
		}
	}
	return t.haltSelf(unlessAllSkipped(failure, skips, t.childCount()))
}

func (roundRobin) outcomes(s site) shape.Outcomes {
	n := s.node
	alwaysWraps := len(n.ports) == 0
	mayWrap := alwaysWraps || n.may(notZero)
	mayStop := !alwaysWraps && n.may(isZero)
	children := s.survey(treatment{ticksAgain: n.hasSkips})
	succeeds := children.beforeLast | when(mayWrap, children.some)
	allCanFail := children.allGiveWay && children.failures > 0
	return children.unfinished() | succeeds&canSucceed | when(mayStop || allCanFail, canFail)
}

func (roundRobin) traits(*node) traits {
	return traits{storesRunning: true}
}

// nonblocking ticks every child on every tick, and succeeds when all of them do in one tick.
type nonblocking struct{}

func (nonblocking) tick(t turn) shape.Status {
	allSucceeded := true
	for nth := range t.childCount() {
		switch t.tickHolding(nth, flag(allSucceeded)) {
		case failure:
			return t.finish(failure)
		case skipped:
			t.throw("had a child skipped")
		case running:
			allSucceeded = false
		}
	}
	if !allSucceeded {
		return running
	}
	return t.finish(success)
}

func (nonblocking) outcomes(s site) shape.Outcomes {
	children := s.survey(treatment{interrupts: true, ticksAgain: true})
	return children.some &^ canSkip &^ when(children.passes < len(s.node.children), canSucceed)
}

func (nonblocking) traits(*node) traits { return traits{} }

// persistent is a sequence that keeps its position in the entry that its port names, so a halt leaves it alone.
type persistent struct{}

func (r persistent) tick(t turn) shape.Status {
	position := int(t.mem.setting)
	if !t.mem.hasSetting {
		position = int(t.number(0))
	}
	if position < 0 {
		t.throw("has a negative current_child_idx")
	}
	for ; position < t.childCount(); position++ {
		r.moveTo(t, position)
		switch t.tickChild(position) {
		case running:
			return running
		case failure:
			r.moveTo(t, 0)
			return t.finish(failure)
		}
	}
	r.moveTo(t, 0)
	return t.finish(success)
}

func (persistent) moveTo(t turn, position int) {
	switch p := &t.node.ports[0]; {
	case t.boards != nil:
		t.put(0, blackboard.OfInteger(intType, int64(position)))
	case p.variable != "":
		t.host.Store(p.variable, expr.OfNumber(float64(position)))
	default: // a SubTree gave the entry a value, so no variable stands for it
		t.mem.hasSetting = true
		t.mem.setting = float64(position)
	}
}

// outcomes includes success, as the position can be set past any child.
func (persistent) outcomes(s site) shape.Outcomes {
	return s.survey(treatment{interrupts: true, ticksAgain: true}).some&^canSkip | canSucceed
}

func (persistent) traits(*node) traits { return traits{storesRunning: true, keepsPlace: true} }
