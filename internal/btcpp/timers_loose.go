package btcpp

import "slices"

// A search chooses whether a loose timer fires. Real timers fire in the order of their deadlines,
// so it must also be able to choose every order that could make a difference.

func (n *node) isTimeout() bool {
	_, is := n.rule.(timeout)
	return is
}

func (m *machine) isLooseAndGoing(i int) bool { return m.hooks.IsLoose(i) && m.memories[i].timer != 0 }

// fireLooseFlags is for the timers that only set a flag. Nothing reads that before the tick, so their order
// makes no difference, unless a halt can tick nodes. A search then makes no timer loose.
func (m *machine) fireLooseFlags() {
	for _, i := range m.timed {
		if m.isLooseAndGoing(i) && !m.nodes[i].isTimeout() && m.hooks.RunsOut(i, m.isDue(i)) {
			m.turnOf(i).fire()
		}
	}
}

// fireLooseTimeouts fires any of them, in any order.
func (m *machine) fireLooseTimeouts() {
	firesNow := func(i int) bool {
		return m.isLooseAndGoing(i) && m.nodes[i].isTimeout() && m.hooks.RunsOut(i, m.isNextTimeout(i))
	}
	for m.hooks != nil {
		next := slices.IndexFunc(m.timed, firesNow)
		if next < 0 {
			return
		}
		m.turnOf(m.timed[next]).fire()
	}
}

// isNextTimeout reports whether a Timeout is due, and no other is due before it.
func (m *machine) isNextTimeout(i int) bool {
	comesFirst := func(other int) bool {
		return m.nodes[other].isTimeout() && m.isDue(other) && m.compareTimers(other, i) < 0
	}
	return m.isDue(i) && !slices.ContainsFunc(m.timed, comesFirst)
}
