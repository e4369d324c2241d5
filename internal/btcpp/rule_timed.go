package btcpp

import "github.com/rehearse/rehearse/internal/shape"

// tickTimedChild ticks the child of a Timeout or a Delay, and cancels the timer if it finished.
func (t turn) tickTimedChild() shape.Status {
	status := t.tickOnlyChild()
	if status.Finished() {
		t.forget()
	}
	return status
}

// timeout fails once its timer has halted its child. A time of 0 is no limit.
type timeout struct {
	survivesHalt bool // in version 3, where the old timer then goes on
	rereads      bool // its port on every tick, only to throw if that is unreadable
}

func (r timeout) tick(t turn) shape.Status {
	if r.rereads {
		t.number(0)
	}
	if !t.mem.started {
		t.mem.started = true
		t.mem.stored = running
		if ms := t.number(0); ms > 0 {
			t.startTimer(ms)
		}
	}
	if t.mem.fired {
		t.forget()
		return failure
	}
	return t.tickTimedChild()
}

func (r timeout) outcomes(s site) shape.Outcomes {
	n := s.node
	child := n.children[0]
	// The timer does nothing if it fires while the child is not running, as after a skip or an old halt.
	if !n.may(isZero) && !s.nodes[child].hasSkips && !r.survivesHalt {
		s.in.deadline = min(s.in.deadline, n.ports[0].number)
	}
	own := s.child(0, plainly)
	// A skipped child may be left stored as running.
	return own | when(s.found[child].Has(canRun|canSkip) && n.may(notZero), canFail)
}

func (r timeout) traits(n *node) traits {
	return traits{
		survivesHalt: r.survivesHalt,
		hasTimer:     true,
		actsOn:       when(n.may(notZero), canRun|canSkip),
	}
}

// delay answers running until its timer has fired, and then ticks its child.
type delay struct {
	rereads bool // its port on every tick, only to throw if that is unreadable
}

func (r delay) tick(t turn) shape.Status {
	if r.rereads {
		t.number(0)
	}
	if !t.mem.started {
		t.mem.started = true
		t.mem.stored = running
		t.startTimer(t.number(0))
	}
	if !t.mem.fired {
		return running
	}
	return t.tickTimedChild()
}

func (delay) outcomes(s site) shape.Outcomes { return s.child(0, plainly) | canRun }

func (delay) traits(*node) traits {
	return traits{hasTimer: true, actsAlone: true, delays: true}
}

// sleep runs until its timer has fired. It then repeats its success, without sleeping again, until it is reset.
type sleep struct{}

func (sleep) tick(t turn) shape.Status {
	if t.fresh && t.number(0) > 0 {
		t.startTimer(t.number(0))
		return running
	}
	if t.mem.stored == running && !t.mem.fired {
		return running
	}
	t.forget()
	return success
}

func (sleep) outcomes(s site) shape.Outcomes {
	endsInTime := func(ms float64) bool { return ms < s.in.deadline }
	return when(s.node.may(endsInTime), canSucceed) | when(s.node.may(notZero), canRun)
}

func (sleep) traits(*node) traits { return traits{hasTimer: true, never: failure} }
