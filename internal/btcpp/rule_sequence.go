package btcpp

import "github.com/rehearse/rehearse/internal/shape"

// sequence is Sequence, Fallback and their variants. It resumes at the child that was running. Its tally is the skips.
type sequence struct {
	goesOn              shape.Status // the answer on which it moves to the next child
	yields              bool         // after a child that starts and finishes within one tick
	resumesAfterFailure bool
	survivesHalt        bool
}

var sequenceWithMemory = sequence{goesOn: success, yields: true, resumesAfterFailure: true, survivesHalt: true}

func (r sequence) tick(t turn) shape.Status {
	mem := t.mem
	if t.fresh {
		mem.tally = 0
	}
	for mem.position < t.childCount() {
		mayYield := r.yields && t.stored(mem.position) == idle
		status := t.tickHolding(mem.position, flag(mayYield))
		if status != r.goesOn && status != skipped {
			return r.stop(t, status)
		}
		mem.position++
		if status == skipped {
			mem.tally++
		} else if mayYield && mem.position < t.childCount() {
			return t.yield()
		}
	}
	status := unlessAllSkipped(r.goesOn, mem.tally, t.childCount())
	t.forget()
	return t.finish(status)
}

// stop passes on the answer of a child that does not let the node go on.
func (r sequence) stop(t turn, status shape.Status) shape.Status {
	switch {
	case status == running:
	case r.resumesAfterFailure:
		t.reset(finishing(t.index), t.node.children[t.mem.position:])
	default:
		t.mem.position = 0
		t.finish(status)
	}
	return status
}

func (r sequence) outcomes(s site) shape.Outcomes {
	reachesSecond := false
	own := s.inOrder(r.goesOn, len(s.node.children), func(nth int) treatment {
		reachesSecond = nth > 0
		return plainly
	})
	return own | when(r.yields && reachesSecond, canYield)
}

func (r sequence) traits(*node) traits {
	return traits{storesRunning: true, survivesHalt: r.survivesHalt, keepsPlace: r.resumesAfterFailure}
}

// reactive is ReactiveSequence and ReactiveFallback. Each tick starts at the first child.
// It ticks the new child before it halts the old.
type reactive struct{ goesOn shape.Status }

func (r reactive) tick(t turn) shape.Status {
	skips := 0
	for nth := range t.childCount() {
		switch status := t.tickHolding(nth, flag(skips == nth)); status {
		case r.goesOn:
		case skipped:
			t.preemptChild(nth)
			skips++
		case running:
			t.preempt(0, nth)
			t.preempt(nth+1, t.childCount())
			return running
		default:
			t.preempt(0, t.childCount())
			return status
		}
	}
	return t.finish(unlessAllSkipped(r.goesOn, skips, t.childCount()))
}

func (r reactive) outcomes(s site) shape.Outcomes {
	return s.inOrder(r.goesOn, len(s.node.children), func(nth int) treatment { return treatment{interrupts: nth > 0} })
}

func (reactive) traits(*node) traits {
	return traits{storesRunning: true, reactive: true}
}

// tryCatch runs all but its last child as a sequence. If one fails it runs the last, its handler, and then fails.
type tryCatch struct{}

func (tryCatch) tick(t turn) shape.Status {
	mem := t.mem
	handler := t.childCount() - 1
	if t.fresh {
		mem.tally = 0
		mem.handling = false
	}
	for !mem.handling && mem.position < handler {
		switch t.tickChild(mem.position) {
		case running:
			return running
		case failure:
			t.preempt(0, t.childCount())
			mem.position = 0
			mem.handling = true
		case skipped:
			mem.tally++
			mem.position++
		default:
			mem.position++
		}
	}
	if !mem.handling {
		status := unlessAllSkipped(success, mem.tally, handler)
		t.forget()
		return t.finish(status)
	}
	if t.tickChild(handler) == running {
		return running
	}
	mem.handling = false
	return t.finish(failure)
}

// beforeHalt ticks the handler once, if catch_on_halt is true.
func (tryCatch) beforeHalt(t turn, why halting) {
	if t.mem.handling || t.mem.stored == idle || t.numberOr(0) == 0 {
		return
	}
	handler := t.childCount() - 1
	t.reset(why, t.node.children[:handler])
	if t.tickChild(handler) == running {
		t.reset(why, t.node.children[handler:])
	}
}

func (tryCatch) outcomes(s site) shape.Outcomes {
	handler := len(s.node.children) - 1
	catchesHalt := s.node.may(notZero)
	own := s.inOrder(success, handler, allPlainly)
	if !own.Has(canFail) && !catchesHalt {
		return own
	}
	handling := s.child(handler, treatment{interrupts: catchesHalt})
	return own | when(own.Has(canFail), handling&canStay)
}

func (tryCatch) traits(*node) traits { return traits{storesRunning: true} }
