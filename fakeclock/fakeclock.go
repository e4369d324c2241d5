// Package fakeclock is time that moves only when told, and never backwards.
//
// A [Clock] moves by a fixed step, or jumps. Make one with [New] or [NewRate].
//
// Times are durations since the clock's start, as the engine takes them. They
// are worked out in whole nanoseconds from a count of steps, so no error builds up.
package fakeclock

import (
	"fmt"
	"math"
	"math/bits"
	"time"
)

// Clock starts at 0. It must be used by one goroutine at a time.
type Clock struct {
	// One step is span/stepsPerSpan, which need not be a whole number of nanoseconds.
	span         time.Duration
	stepsPerSpan uint64

	jumped time.Duration // all jumps together
	steps  uint64
	now    time.Duration
}

// New returns a clock with a fixed step. It panics unless the step is positive.
func New(step time.Duration) *Clock {
	if step <= 0 {
		panic(fmt.Sprintf("fakeclock: the step must be positive, got %v", step))
	}
	return &Clock{span: step, stepsPerSpan: 1}
}

// NewRate returns a clock that takes so many steps a second. It is exact where a
// duration cannot be: 60 steps at a rate of 60 make one second. It panics
// unless the rate is between 1 and 1e9.
func NewRate(stepsPerSecond int) *Clock {
	if stepsPerSecond < 1 || stepsPerSecond > int(time.Second) {
		panic(fmt.Sprintf("fakeclock: the rate must be between 1 and 1e9, got %d", stepsPerSecond))
	}
	return &Clock{span: time.Second, stepsPerSpan: uint64(stepsPerSecond)}
}

// Now returns the time.
func (c *Clock) Now() time.Duration { return c.now }

// Step moves on by one step and returns the new time. It panics past 292 years,
// the most that a duration holds.
func (c *Clock) Step() time.Duration {
	stepped, fits := c.timeOfSteps(c.steps + 1)
	if !fits || stepped > uint64(math.MaxInt64-c.jumped) {
		panic("fakeclock: the time overflows")
	}
	c.steps++
	c.now = c.jumped + time.Duration(stepped)
	return c.now
}

// timeOfSteps works out steps * span / stepsPerSpan in 128 bits, and reports whether the result fits in 64.
func (c *Clock) timeOfSteps(steps uint64) (nanoseconds uint64, fits bool) {
	high, low := bits.Mul64(steps, uint64(c.span))
	if c.stepsPerSpan <= 1 { // no slow division is needed
		return low, high == 0
	}
	if high >= c.stepsPerSpan {
		return 0, false
	}
	nanoseconds, _ = bits.Div64(high, low, c.stepsPerSpan)
	return nanoseconds, true
}

// Advance jumps forward by d. Later steps count from there. It fails, and the
// time stays, if d is negative or the time would overflow.
func (c *Clock) Advance(d time.Duration) error {
	if d > math.MaxInt64-c.now {
		return fmt.Errorf("fakeclock: %v after %v overflows", d, c.now)
	}
	return c.AdvanceTo(c.now + d)
}

// AdvanceTo jumps forward to a time. Later steps count from there. It fails, and
// the time stays, if t has passed.
func (c *Clock) AdvanceTo(t time.Duration) error {
	if t < c.now {
		return fmt.Errorf("fakeclock: cannot go back from %v to %v", c.now, t)
	}
	// The steps keep their count, so a jump loses no fraction of a nanosecond.
	c.jumped += t - c.now
	c.now = t
	return nil
}
