package btcpp

import "github.com/rehearse/rehearse/internal/shape"

// tickChild ticks a decorator's child, and resets it if it finished.
func (m *machine) tickChild(i int) shape.Status {
	status := m.tick(m.nodes[i].children[0])
	if status.Finished() {
		m.finish(i, status)
	}
	return status
}

func (m *machine) mapAnswer(i int) shape.Status {
	n := &m.nodes[i]
	switch status := m.tickChild(i); status {
	case success:
		return n.onSuccess
	case failure:
		return n.onFail
	case skipped:
		return n.onSkip()
	default:
		return running
	}
}

// onSkip is what an opMap makes of a skipped child. KeepRunningUntilFailure keeps running.
func (r *rule) onSkip() shape.Status {
	if r.onSuccess == running {
		return running
	}
	return skipped
}

func (m *machine) subTree(i int, fresh bool) shape.Status {
	if fresh {
		m.mem[i].stored = running
	}
	return m.tickChild(i)
}

// repeat is Repeat and RetryUntilSuccessful. It counts the passes.
func (m *machine) repeat(i int) shape.Status {
	const noLimit = -1
	n, mem, limit := &m.nodes[i], &m.mem[i], int(m.number(i, 0))
	more := func() bool { return limit == noLimit || mem.count < limit }
	for more() {
		wasIdle := m.mem[n.children[0]].stored == idle
		status := m.tick(n.children[0])
		if status == running {
			return running
		}
		if m.finish(i, status); status != n.goesOn {
			if status != skipped {
				mem.count = 0
			}
			return status
		}
		// A loop that can never reach a limit does not count, so that it has finitely many keys.
		if limit != noLimit || n.ports[0].variable != "" {
			mem.count++
		}
		if wasIdle && more() {
			return m.yield(i)
		}
		m.wentRound(i)
	}
	mem.count = 0
	return n.goesOn
}

// runOnce keeps its child's result in its count.
func (m *machine) runOnce(i int) shape.Status {
	mem := &m.mem[i]
	switch {
	case mem.count != 0 && m.number(i, 0) != 0:
		return skipped
	case mem.count != 0:
		return shape.Status(mem.count)
	}
	mem.stored = running
	status := m.tickChild(i)
	if status.Finished() {
		mem.count = int(status)
	}
	return status
}
