package btcpp

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
)

// A timed node is on once it has started, and off once its timer has fired.

func (m *machine) startTimer(i int, ms float64) {
	m.timers++
	m.mem[i].timer = m.timers
	m.mem[i].time = m.now + min(time.Duration(ms)*time.Millisecond, math.MaxInt64-max(m.now, 0))
}

// going lists the nodes whose timers are going, by deadline and then oldest first.
func (m *machine) going() []int {
	m.sorted = m.sorted[:0]
	for _, i := range m.timed {
		if m.mem[i].timer != 0 {
			m.sorted = append(m.sorted, i)
		}
	}
	slices.SortFunc(m.sorted, func(a, b int) int {
		return cmp.Or(cmp.Compare(m.mem[a].time, m.mem[b].time), cmp.Compare(m.mem[a].timer, m.mem[b].timer))
	})
	return m.sorted
}

// fireTimers fires the due timers, just before a tick. One firing may cancel another timer.
func (m *machine) fireTimers() {
	for _, i := range m.going() {
		if m.mem[i].timer == 0 || m.mem[i].time > m.now {
			continue
		}
		m.mem[i].timer = 0
		if n := &m.nodes[i]; n.op == opTimeout {
			if m.mem[n.children[0]].stored != running {
				continue
			}
			m.reset(halting{engine.CauseTimeout, i}, n.children[0])
		}
		m.mem[i].off, m.wake = true, true
	}
}

func (m *machine) timeout(i int) shape.Status {
	mem := &m.mem[i]
	if !mem.on {
		mem.on, mem.off, mem.stored = true, false, running
		if ms := m.number(i, 0); ms > 0 {
			m.startTimer(i, ms)
		}
	}
	if mem.off {
		m.forget(i)
		return failure
	}
	return m.timedChild(i)
}

func (m *machine) delay(i int) shape.Status {
	mem := &m.mem[i]
	if !mem.on {
		mem.on, mem.off, mem.stored = true, false, running
		m.startTimer(i, m.number(i, 0))
	}
	if !mem.off {
		return running
	}
	return m.timedChild(i)
}

func (m *machine) timedChild(i int) shape.Status {
	status := m.tickChild(i)
	if status.Finished() {
		m.forget(i)
	}
	return status
}

// sleep repeats its success, without sleeping again, until its parent resets it.
func (m *machine) sleep(i int, fresh bool) shape.Status {
	mem := &m.mem[i]
	if fresh && m.number(i, 0) > 0 {
		m.startTimer(i, m.number(i, 0))
		return running
	}
	if mem.stored == running && !mem.off {
		return running
	}
	mem.off = false
	return success
}
