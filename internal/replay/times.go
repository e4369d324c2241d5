package replay

import (
	"slices"
	"time"
)

// rounding says which ticks of a run may be moved to one step after the last, so that they need no 'at'.
type rounding uint8

// The roundings, from the one that gives the shortest scenario.
const (
	roundsAll rounding = iota
	keepsTimers
	keepsAll
)

// times returns the time of each beat. No tick is moved by more than half a step, or past the next.
func (r *run) times(how rounding) []time.Duration {
	times := make([]time.Duration, len(r.beats))
	var last time.Duration
	hasTicked := r.start != nil
	if hasTicked {
		last = r.start.After
	}
	for i, b := range r.beats {
		switch {
		case b.reset != 0:
		case hasTicked && r.mayMove(i, last+r.dt, how):
			last += r.dt
		default:
			last = max(last, b.now)
			hasTicked = true
		}
		times[i] = last
	}
	return times
}

func (r *run) mayMove(i int, to time.Duration, how rounding) bool {
	now := r.beats[i].now
	rest := r.beats[i+1:]
	next := slices.IndexFunc(rest, func(b beat) bool { return b.reset == 0 })
	if how == keepsAll || (to-now).Abs() > r.dt/2 || next >= 0 && to > rest[next].now {
		return false
	}
	// A tick that is moved later could run a timer out before the next tick does.
	endsTimerEarly := to > now && next >= 0 && r.isTimerEvent(i+1+next)
	return how == roundsAll || !r.isTimerEvent(i) && !endsTimerEarly
}

func (r *run) isTimerEvent(i int) bool {
	return r.beats[i].usesTimer && (i == 0 || r.beats[i].digest != r.beats[i-1].digest)
}
