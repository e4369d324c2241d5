package btcpp

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/rehearse/rehearse/engine"
)

func (t turn) startTimer(ms float64) {
	t.timers++
	t.mem.timer = t.timers
	untilClockEnds := math.MaxInt64 - max(t.now, 0)
	t.mem.time = t.now + min(time.Duration(ms)*time.Millisecond, untilClockEnds)
}

// going lists the nodes whose timers are going and are not loose, by deadline and then oldest first.
// The list is valid until the next call.
func (m *machine) going() []int {
	m.sorted = m.sorted[:0]
	for _, i := range m.timed {
		if m.memories[i].timer != 0 && !m.hooks.IsLoose(i) {
			m.sorted = append(m.sorted, i)
		}
	}
	slices.SortFunc(m.sorted, m.compareTimers)
	return m.sorted
}

func (m *machine) compareTimers(i, j int) int {
	a := &m.memories[i]
	b := &m.memories[j]
	return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.timer, b.timer))
}

func (m *machine) isDue(i int) bool { return m.memories[i].timer != 0 && m.memories[i].time <= m.now }

// fireTimers fires the due timers, just before a tick. One firing may cancel another timer.
func (m *machine) fireTimers() {
	m.fireLooseFlags()
	m.fireLooseTimeouts()
	for _, i := range m.going() {
		if m.isDue(i) {
			m.turnOf(i).fire()
			m.fireLooseTimeouts()
		}
	}
}

// fire runs a node's timer out. A Timeout halts its child there and then, or does nothing if that is not running.
func (t turn) fire() {
	t.mem.timer = 0
	if t.node.isTimeout() {
		if t.stored(0) != running {
			return
		}
		t.reset(halting{engine.CauseTimeout, t.index}, t.node.children)
	}
	t.mem.fired = true
	t.wake = true
}
