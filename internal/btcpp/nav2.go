package btcpp

import (
	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
)

// pipeline keeps the furthest child that has run in its place. It does not reset finished children.
func (m *machine) pipeline(i int) shape.Status {
	children, mem, skips := m.nodes[i].children, &m.mem[i], 0
	for nth, child := range children {
		switch status := m.tick(child); {
		case status == failure:
			mem.place = 0
			return m.finish(i, failure)
		case status == skipped:
			skips++
		case status == running && nth >= mem.place:
			mem.place = nth
			return running
		}
	}
	mem.place = 0
	return m.finish(i, allOr(skips, len(children), success))
}

// recovery keeps whose turn it is in its place, and counts the retries. It loops within one tick.
func (m *machine) recovery(i int) shape.Status {
	children, mem, limit := m.nodes[i].children, &m.mem[i], int(m.number(i, 0))
	for {
		child, isTask := children[mem.place], mem.place == 0
		switch status := m.tick(child); {
		case status == running:
			return running
		case isTask && status == failure && mem.count < limit:
			m.reset(preempting(i), child)
			mem.place = 1
		case !isTask && status != failure:
			m.reset(preempting(i), child)
			if mem.place = 0; status == skipped {
				return failure
			}
			mem.count++
			m.wentRound(i)
			if host, forked := m.host.(shape.MergingHost); forked && m.nodes[i].mergeable {
				host.MergePoint(i)
			}
		default:
			if isTask && status == success {
				m.reset(finishing(i), children[1])
			}
			return m.clear(i, status)
		}
	}
}

// clear is a Nav2 node's own halt, which leaves it idle even if it answers skipped.
func (m *machine) clear(i int, status shape.Status) shape.Status {
	m.forget(i)
	m.finish(i, status)
	m.mem[i].stored = idle
	return status
}

// roundRobin keeps its place after a success, and counts the failures.
func (m *machine) roundRobin(i int) shape.Status {
	children, mem, skips := m.nodes[i].children, &m.mem[i], 0
	for mem.count+skips < len(children) {
		status := m.tick(children[mem.place])
		switch status {
		case running:
			return running
		case failure:
			mem.count++
		case skipped:
			skips++
		}
		// Without wrap_around the last child ends the round in failure, even if it succeeded.
		if mem.place++; mem.place == len(children) {
			if mem.place = 0; !m.wraps(i) {
				break
			}
		}
		if status == success {
			mem.count = 0
			return m.finish(i, success)
		}
	}
	return m.clear(i, allOr(skips, len(children), failure))
}

// latch reads each wrap_around before the first tick, as Nav2 reads it only at load.
// The node is then off, and on if it wraps.
func (m *machine) latch() {
	for _, i := range m.latched {
		if mem := &m.mem[i]; !mem.off {
			mem.on, mem.off = m.number(i, 0) != 0, true
		}
	}
}

func (m *machine) wraps(i int) bool { return m.mem[i].on || m.nodes[i].ports[0].number != 0 }

func (m *machine) nonblocking(i int) shape.Status {
	result := success
	for _, child := range m.nodes[i].children {
		switch m.tick(child) {
		case failure:
			return m.finish(i, failure)
		case skipped:
			m.throw(i, "had a child skipped")
		case running:
			result = running
		}
	}
	if result == running {
		return running
	}
	return m.finish(i, success)
}

// persistent keeps its position in a variable, so a halt leaves it alone. If a SubTree
// gave the entry a value, no variable stands for it: the node is on, and its place is the entry.
func (m *machine) persistent(i int) shape.Status {
	n, mem := &m.nodes[i], &m.mem[i]
	moveTo := func(place int) {
		if variable := n.ports[0].variable; variable != "" {
			m.host.Store(variable, expr.OfNumber(float64(place)))
		} else {
			mem.on, mem.place = true, place
		}
	}
	place := mem.place
	if !mem.on {
		place = int(m.number(i, 0))
	}
	if place < 0 {
		m.throw(i, "has a negative current_child_idx")
	}
	for ; place < len(n.children); place++ {
		moveTo(place)
		switch m.tick(n.children[place]) {
		case running:
			return running
		case failure:
			moveTo(0)
			return m.finish(i, failure)
		}
	}
	moveTo(0)
	return m.finish(i, success)
}

// controller is RateController, and those that ask a script whether their child is due.
// Its time is that of its start or its child's last success.
func (m *machine) controller(i int, fresh bool) shape.Status {
	child, mem := m.nodes[i].children[0], &m.mem[i]
	if fresh {
		mem.time = m.now
	}
	if !fresh && m.mem[child].stored != running && !m.due(i) {
		return running
	}
	status := m.tick(child)
	if status == success {
		mem.time = m.now
	}
	return status
}

func (m *machine) due(i int) bool {
	if m.nodes[i].op == opRate {
		return (m.now - m.mem[i].time).Seconds() >= 1/m.number(i, 0)
	}
	return m.host.Call(engine.CallLeaf, i) == success
}

// pathLonger asks on every tick, as the path may become short again. A child that was
// running is then neither ticked nor halted.
func (m *machine) pathLonger(i int) shape.Status {
	if !m.due(i) {
		return success
	}
	return m.tickChild(i)
}

// singleTrigger is on while it is armed.
func (m *machine) singleTrigger(i int, fresh bool) shape.Status {
	mem := &m.mem[i]
	if !fresh && !mem.on {
		return failure
	}
	status := m.tick(m.nodes[i].children[0])
	mem.on = !status.Finished()
	return status
}
