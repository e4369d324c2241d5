package btcpp

import (
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
)

// passOn is GoalUpdater, which copies a goal between ports and leaves the flow alone.
type passOn struct{}

func (passOn) tick(t turn) shape.Status       { return t.tickChild(0) }
func (passOn) outcomes(s site) shape.Outcomes { return s.child(0, plainly) }
func (passOn) traits(*node) traits            { return traits{} }

// A controller ticks its child if it is itself fresh, or the child is running or due. Otherwise it answers running.
// So it holds its child back only under a parent that ticks it again without a reset.

func (t turn) needsNoReason() bool { return t.fresh || t.stored(0) == running }

func (s site) controlled() shape.Outcomes {
	child := s.child(0, plainly)
	return child | when(s.in.again || child.Has(canSkip), canRun)
}

func controllerTraits(n *node) traits {
	return traits{storesRunning: true, actsOn: canSkip, actsAlone: n.tickedAgain}
}

// rateController's child is due once a period has passed since the node's start, or the child's last success.
type rateController struct{ version Version }

// atLoad is for Humble, which reads the rate only then.
func (r rateController) atLoad(t turn) {
	if r.version == Version3 {
		t.keepSetting(t.numberOr(1))
	}
}

func (r rateController) tick(t turn) shape.Status {
	if t.fresh {
		t.mem.time = t.now
		t.mem.started = t.node.canFinishUnrun()
	}
	if t.fresh && r.version == Version4 {
		t.keepSetting(t.numberOr(1))
	}
	if !t.needsNoReason() && t.hasStamp() && !r.periodHasPassed(t) {
		return running
	}
	status := t.tickChild(0)
	if status == success {
		t.mem.time = t.now
	}
	return status
}

func (r rateController) periodHasPassed(t turn) bool {
	passed := isDue(t.now-t.mem.time, r.hz(t))
	if t.hooks.IsLoose(t.index) {
		return t.hooks.RunsOut(t.index, passed)
	}
	return passed
}

// canFinishUnrun reports whether a condition can finish the node in its rule's place. A tick may then find it
// not fresh, with the stamp of an earlier start or with none. Only such a node notes that it has started.
func (n *node) canFinishUnrun() bool { return n.attached.outcomes().Has(canSucceed | canFail) }

func (t turn) hasStamp() bool { return t.mem.started || !t.node.canFinishUnrun() }

func (r rateController) hz(t turn) float64 {
	if r.version == NoVersion {
		return t.number(0)
	}
	return t.settingOr(1)
}

func isDue(age time.Duration, hz float64) bool { return age.Seconds() >= 1/hz }

// periodOf is the first whole millisecond at which a child is due. It is 0 for a rate that is too low to have one.
func periodOf(hz float64) time.Duration {
	const lowest = 1e-9
	if hz < lowest {
		return 0
	}
	period := time.Duration(float64(time.Second) / hz).Truncate(time.Millisecond)
	if !isDue(period, hz) {
		period += time.Millisecond
	}
	return period
}

// age is the time since the node's stamp, as far as that can still matter.
func (r rateController) age(t turn, now time.Duration) time.Duration {
	const longAgo = 1 << 62
	age := min(now-t.mem.time, longAgo)
	rateCanChange := r.version == NoVersion && !t.node.hasOnlyLiterals()
	switch {
	case t.hooks.IsLoose(t.index) || !t.hasStamp() || t.mem.stored == idle && !t.mem.started:
		return 0
	case rateCanChange:
		return age
	case r.hz(t) == 0:
		return 0
	case isDue(age, r.hz(t)):
		return longAgo
	}
	return age
}

func (rateController) outcomes(s site) shape.Outcomes { return s.controlled() }

func (rateController) traits(n *node) traits {
	own := controllerTraits(n)
	own.delays = true
	own.survivesHalt = true
	return own
}

// dueController is the controllers that read the robot's state. A script says whether the child is due.
type dueController struct{}

func (t turn) scriptSaysDue() bool { return t.host.Call(engine.CallLeaf, t.index) == success }

func (dueController) tick(t turn) shape.Status {
	if !t.needsNoReason() && !t.scriptSaysDue() {
		return running
	}
	return t.tickChild(0)
}

func (dueController) outcomes(s site) shape.Outcomes { return s.controlled() }
func (dueController) traits(n *node) traits          { return controllerTraits(n) }

// pathLonger asks on every tick, as the path may become short again. It then succeeds,
// and a child that was running is neither ticked nor halted.
type pathLonger struct{}

func (pathLonger) tick(t turn) shape.Status {
	if !t.scriptSaysDue() {
		return success
	}
	return t.tickOnlyChild()
}

func (pathLonger) outcomes(s site) shape.Outcomes {
	return s.child(0, treatment{abandons: true}) | canSucceed
}

func (pathLonger) traits(*node) traits {
	return traits{storesRunning: true, actsAlone: true}
}

// singleTrigger lets its child finish once, and then fails until it is reset.
type singleTrigger struct{}

func (singleTrigger) tick(t turn) shape.Status {
	if !t.fresh && !t.mem.armed {
		return failure
	}
	status := t.tickChild(0)
	t.mem.armed = !status.Finished()
	return status
}

func (singleTrigger) outcomes(s site) shape.Outcomes {
	return s.child(0, plainly) | when(s.in.again, canFail)
}

func (singleTrigger) traits(n *node) traits { return controllerTraits(n) }
