package btcpp

import (
	"strconv"

	"github.com/rehearse/rehearse/internal/shape"
)

// allOr answers skipped if every child was.
func allOr(skips, children int, status shape.Status) shape.Status {
	if skips == children {
		return skipped
	}
	return status
}

// sequence is Sequence, Fallback, their Async forms and SequenceWithMemory.
// Its place is the child to tick, and its count the skips.
func (m *machine) sequence(i int, fresh bool) shape.Status {
	n, mem := &m.nodes[i], &m.mem[i]
	if fresh {
		mem.count = 0
	}
	for mem.place < len(n.children) {
		child := n.children[mem.place]
		wasIdle := m.mem[child].stored == idle
		switch status := m.tick(child); {
		case status == running:
			return running
		case status == skipped:
			mem.count++
			mem.place++
		case status == n.goesOn:
			if mem.place++; n.yields && wasIdle && mem.place < len(n.children) {
				return m.yield(i)
			}
		case n.remembers:
			m.reset(finishing(i), n.children[mem.place:]...)
			return status
		default:
			mem.place = 0
			return m.finish(i, status)
		}
	}
	status := allOr(mem.count, len(n.children), n.goesOn)
	mem.place, mem.count = 0, 0
	return m.finish(i, status)
}

// reactive ticks the new child before it halts the old.
func (m *machine) reactive(i int) shape.Status {
	n, skips := &m.nodes[i], 0
	for nth, child := range n.children {
		switch status := m.tick(child); status {
		case running:
			m.reset(preempting(i), n.children[:nth]...)
			m.reset(preempting(i), n.children[nth+1:]...)
			return running
		case skipped:
			m.reset(preempting(i), child)
			skips++
		case n.goesOn:
		default:
			m.reset(preempting(i), n.children...)
			return status
		}
	}
	return m.finish(i, allOr(skips, len(n.children), n.goesOn))
}

// threshold reads a count of children, where -1 is all and -2 all but one.
func (m *machine) threshold(i, nth int) (count int, negative bool) {
	n, given := &m.nodes[i], int(m.number(i, nth))
	if given > len(n.children) {
		m.throw(i, "%s", n.overThreshold(n.ports[nth].name, given))
	}
	return n.ofChildren(given), given < 0
}

// tally counts a parallel's children by how they finished.
func (m *machine) tally(i int) (counts [skipped + 1]int) {
	for _, child := range m.nodes[i].children {
		counts[m.mem[child].finished]++
	}
	return counts
}

// tickUnfinished ticks a parallel's child unless it has finished, and counts its answer.
func (m *machine) tickUnfinished(child int, counts *[skipped + 1]int) {
	if m.mem[child].finished != idle {
		return
	}
	status := m.tick(child)
	if counts[status]++; status.Finished() {
		m.mem[child].finished = status
	}
}

// parallel tests its thresholds after each child, so later children may not be ticked.
func (m *machine) parallel(i int) shape.Status {
	children := m.nodes[i].children
	succeed, skipsSucceed := m.threshold(i, 0)
	fail, _ := m.threshold(i, 1)
	counts := m.tally(i)
	for _, child := range children {
		m.tickUnfinished(child, &counts)
		succeeded := counts[success] >= succeed || skipsSucceed && counts[success]+counts[skipped] >= succeed
		if succeeded || len(children)-counts[failure] < succeed || counts[failure] == fail {
			m.forget(i)
			return m.finish(i, shape.StatusOf(succeeded))
		}
	}
	return allOr(counts[skipped], len(children), running)
}

func (m *machine) parallelAll(i int) shape.Status {
	children := m.nodes[i].children
	fail, _ := m.threshold(i, 0)
	counts := m.tally(i)
	for _, child := range children {
		m.tickUnfinished(child, &counts)
	}
	if counts[skipped] == len(children) || counts[running] > 0 {
		return allOr(counts[skipped], len(children), running)
	}
	m.forget(i)
	return m.finish(i, shape.StatusOf(counts[failure] < fail))
}

// askCondition ticks the first child of an IfThenElse or a WhileDoElse.
func (m *machine) askCondition(i int) shape.Status {
	status := m.tick(m.nodes[i].children[0])
	if status == skipped {
		m.throw(i, "had its condition skipped")
	}
	return status
}

// ifThenElse keeps the chosen branch in its place.
func (m *machine) ifThenElse(i int) shape.Status {
	children, mem := m.nodes[i].children, &m.mem[i]
	if mem.place == 0 {
		switch status := m.askCondition(i); {
		case status == success:
			mem.place = 1
		case status == failure && len(children) == 3:
			mem.place = 2
		default:
			return status
		}
	}
	status := m.tick(children[mem.place])
	if status == running {
		return running
	}
	mem.place = 0
	return m.finish(i, status)
}

// whileDoElse halts the old branch before it ticks the new.
func (m *machine) whileDoElse(i int) shape.Status {
	children := m.nodes[i].children
	status := m.askCondition(i)
	if status == success {
		m.reset(preempting(i), children[2:]...)
		status = m.tick(children[1])
	} else if status == failure && len(children) == 3 {
		m.reset(preempting(i), children[1])
		status = m.tick(children[2])
	}
	if status == running {
		return running
	}
	return m.finish(i, status)
}

// tryCatch has a sequence's memory, and is on while its handler runs.
func (m *machine) tryCatch(i int, fresh bool) shape.Status {
	children, mem := m.nodes[i].children, &m.mem[i]
	tries := len(children) - 1
	if fresh {
		mem.count, mem.on = 0, false
	}
	for !mem.on && mem.place < tries {
		switch m.tick(children[mem.place]) {
		case running:
			return running
		case failure:
			m.reset(preempting(i), children...)
			mem.place, mem.on = 0, true
		case skipped:
			mem.count++
			mem.place++
		default:
			mem.place++
		}
	}
	if !mem.on {
		status := allOr(mem.count, tries, success)
		mem.place, mem.count = 0, 0
		return m.finish(i, status)
	}
	if m.tick(children[tries]) == running {
		return running
	}
	mem.on = false
	return m.finish(i, failure)
}

// catchHalt ticks the handler once, inside a halt.
func (m *machine) catchHalt(i int, why halting) {
	children, mem := m.nodes[i].children, &m.mem[i]
	if mem.on || mem.stored == idle || m.number(i, 0) == 0 {
		return
	}
	handler := children[len(children)-1]
	m.reset(why, children[:len(children)-1]...)
	if m.tick(handler) == running {
		m.reset(why, handler)
	}
}

// switchCase keeps 1 + the running child in its place.
func (m *machine) switchCase(i int) shape.Status {
	n, mem := &m.nodes[i], &m.mem[i]
	choice := len(n.children) - 1
	if value, set := m.text(&n.ports[0]); set {
		for nth := len(n.children) - 2; nth >= 0; nth-- {
			if label, given := m.text(&n.ports[nth+1]); given && sameCase(value, label) {
				choice = nth
			}
		}
	}
	if mem.place != 0 && mem.place != choice+1 {
		m.reset(preempting(i), n.children[mem.place-1])
	}
	status := m.tick(n.children[choice])
	if mem.place = 0; status == running {
		mem.place = choice + 1
	} else if status.Finished() {
		m.finish(i, status)
	}
	return status
}

func sameCase(a, b string) bool {
	x, xErr := strconv.ParseFloat(a, 64)
	y, yErr := strconv.ParseFloat(b, 64)
	return a == b || xErr == nil && yErr == nil && x == y
}
