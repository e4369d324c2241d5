package native

import (
	"math"
	"slices"
	"time"
)

const forever = time.Duration(math.MaxInt64)

// moment is the soonest that something can happen, counted from a node's start.
// Two ticks may have the same time, so the need for a later tick is recorded apart from the time.
type moment struct {
	time      time.Duration
	laterTick bool // it cannot happen on the node's first tick
}

var (
	atOnce = moment{}
	never  = moment{time: forever, laterTick: true}
)

// then is the moment of something that starts at m and takes until next.
func (m moment) then(next moment) moment {
	return moment{
		time:      m.time + min(next.time, forever-m.time), // the sum stops at forever
		laterTick: m.laterTick || next.laterTick,
	}
}

// or is the soonest that either of two things can happen.
func (m moment) or(other moment) moment {
	return moment{
		time:      min(m.time, other.time),
		laterTick: m.laterTick && other.laterTick,
	}
}

// nth is the soonest that n of some things can all have happened.
func nth(moments []moment, n int) moment {
	if n == 0 {
		return atOnce
	}
	times := make([]time.Duration, len(moments))
	onFirstTick := 0
	for i, m := range moments {
		times[i] = m.time
		if !m.laterTick {
			onFirstTick++
		}
	}
	slices.Sort(times)
	return moment{time: times[n-1], laterTick: onFirstTick < n}
}

// earliest is the soonest that a node can succeed and fail, and whether it can answer running.
type earliest struct {
	success, failure moment
	runs             bool
}

var (
	failsAtOnce = earliest{success: never, failure: atOnce}
	anyAnswer   = earliest{success: atOnce, failure: atOnce, runs: true}
)

// swapped exchanges success and failure.
func (e earliest) swapped() earliest {
	return earliest{success: e.failure, failure: e.success, runs: e.runs}
}

// finish is the soonest that the node can succeed or fail.
func (e earliest) finish() moment { return e.success.or(e.failure) }

// limits is how long the nodes above a node will let it go on.
type limits struct {
	time    time.Duration // the latest that it can be ticked, counted from its start
	oneTick bool          // it is halted before a second tick
}

var (
	noLimits    = limits{time: forever - 1}
	onlyOneTick = limits{time: 0, oneTick: true}
)

// allow returns a moment that is within the limits, and never for one that is not.
func (l limits) allow(m moment) moment {
	if m.time > l.time || (m.laterTick && l.oneTick) {
		return never
	}
	return m
}
