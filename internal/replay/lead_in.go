package replay

import (
	"slices"
	"time"
)

// loopCutter shortens the beats that come before the chosen stretch of a .btlog. An XML tree has no saved state to
// start from, so the scenario must bring it there. Beats that lead back to an earlier state can be left out.
type loopCutter struct {
	keys    []string       // the state before the first beat, and after each
	indexOf map[string]int // into keys
	// pauses has, by beat, the time since the one that came before it in the log.
	pauses []time.Duration
	last   time.Duration
}

func (c *loopCutter) begin(key []byte) {
	c.keys = []string{string(key)}
	c.indexOf = map[string]int{string(key): 0}
}

// add takes the state key after a run's last beat.
func (c *loopCutter) add(r *run, key []byte) {
	now := r.beats[len(r.beats)-1].now
	c.pauses = append(c.pauses, now-c.last)
	c.last = now
	at, isKnown := c.indexOf[string(key)]
	if !isKnown {
		c.indexOf[string(key)] = len(c.keys)
		c.keys = append(c.keys, string(key))
		return
	}
	for _, dropped := range c.keys[at+1:] {
		delete(c.indexOf, dropped)
	}
	c.keys = c.keys[:at+1]
	c.pauses = c.pauses[:at]
	r.beats = r.beats[:at]
}

// end moves the beats that are left up to the stretch, which keeps its own times.
func (c *loopCutter) end(r *run) {
	r.leadIn = len(c.pauses)
	now := c.last
	for i, pause := range slices.Backward(c.pauses) {
		r.beats[i].now = now
		now -= pause
	}
	if r.leadIn > 0 && r.leadIn < len(r.beats) {
		r.beats[0].comment = "These steps only bring the tree to the state that it was in."
		r.beats[r.leadIn].comment = "The chosen stretch begins here."
	}
}
