package btcpp

import "github.com/rehearse/rehearse/internal/shape"

const noLimit = -1

// repeat is Repeat and RetryUntilSuccessful. Its tally is the passes so far.
type repeat struct {
	goesOn  shape.Status // the child's answer that starts another pass
	yields  bool         // after a pass that starts and finishes within one tick
	rereads bool         // its limit, after each pass
}

func (r repeat) tick(t turn) shape.Status {
	limit := int(t.number(0))
	hasPassLeft := func() bool { return limit == noLimit || t.mem.tally < limit }
	for hasPassLeft() {
		mayYield := r.yields && t.stored(0) == idle
		if status := t.tickHolding(0, limit, flag(mayYield)); status != r.goesOn {
			return r.stop(t, status)
		}
		t.finish(r.goesOn)
		// A loop that can never reach a limit does not count, so that it has finitely many states.
		if t.node.may(isLimit) {
			t.mem.tally++
		}
		if r.rereads {
			limit = int(t.numberOr(float64(limit)))
		}
		if mayYield && hasPassLeft() {
			return t.yield()
		}
		t.wentRound(t.index)
	}
	t.forget()
	return r.goesOn
}

// stop passes on a child's answer that starts no further pass.
func (repeat) stop(t turn, status shape.Status) shape.Status {
	if status == running {
		return running
	}
	if status != skipped {
		t.forget()
	}
	return t.finish(status)
}

func isLimit(limit float64) bool     { return limit != noLimit }
func allowsAPass(limit float64) bool { return limit > 0 || limit == noLimit }
func allowsNone(limit float64) bool  { return !allowsAPass(limit) }
func isNotOne(limit float64) bool    { return limit != 1 }

func (r repeat) outcomes(s site) shape.Outcomes {
	n := s.node
	goesOn := r.goesOn.Outcome()
	if !n.may(allowsAPass) {
		return goesOn
	}
	// A limit that drops while the child runs ends the loop, and the child is not halted.
	child := s.child(0, treatment{abandons: !n.hasOnlyLiterals()})
	endless := !n.may(isLimit)
	loops := child.Has(goesOn) && n.may(isNotOne)
	neverStops := endless && child&^canYield == goesOn
	return child&^when(endless, goesOn) |
		when(n.may(isZero), goesOn) |
		when(loops && r.yields, canYield) |
		when(neverStops, canRun)
}

func (r repeat) traits(n *node) traits {
	own := traits{
		storesRunning: true,
		actsOn:        when(n.may(isNotOne), r.goesOn.Outcome()|canSkip),
		actsAlone:     n.may(allowsNone),
	}
	if !n.may(isLimit) {
		own.never = r.goesOn
		own.repeatsForEver = r.goesOn == success
	} else if r.goesOn == success && !n.may(allowsNone) {
		own.repeats = int(n.ports[0].number)
	}
	return own
}
