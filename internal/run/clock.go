package run

import (
	"time"

	"github.com/rehearse/rehearse/fakeclock"
)

// Clock gives the times of ticks: the first at 0, and each later one a step after the last.
type Clock struct {
	*fakeclock.Clock
	nowIsUsed bool // a tick has had the current time, so the next must take a step
}

// NewClock returns a clock before its first tick.
func NewClock(dt time.Duration) *Clock { return &Clock{Clock: fakeclock.New(dt)} }

// Next returns the time of the next tick.
func (c *Clock) Next() time.Duration {
	if c.nowIsUsed {
		return c.Step()
	}
	c.nowIsUsed = true
	return c.Now()
}

// NextAt sets the time of the next tick. It returns an error if that is in the past.
func (c *Clock) NextAt(t time.Duration) error {
	c.nowIsUsed = false
	return c.AdvanceTo(t)
}

// ResumeAfter has the next tick come a step after an earlier run's last, unless the clock is past that time.
func (c *Clock) ResumeAfter(lastTick time.Duration) {
	if c.AdvanceTo(lastTick) == nil {
		c.nowIsUsed = true
	}
}
