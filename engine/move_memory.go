package engine

import "time"

// carryMemory fills in the moved agent's memory, whose cursors point at the running stops already.
// It follows the halts, since a halt hook may change lasting memory and draw from the generator.
func (m *move[C]) carryMemory() {
	tree := m.moved.tree
	for i := range int32(len(tree.nodes)) {
		n := &tree.nodes[i]
		if n.junction {
			continue
		}
		old := m.from[i]
		if old != noNode && !m.agent.tree.nodes[old].junction && m.keepsMemory(old) {
			m.carryLasting(&m.agent.tree.nodes[old], n)
		}
		switch {
		case m.wentOn(i):
			m.carryRun(&m.agent.tree.nodes[old], n)
		case m.moved.runningStop(n) == i:
			m.startRun(i)
		}
		if n.kind == kindCooldown && m.moved.stopRuns(n) {
			m.fitCooldown(i)
		}
	}
	m.moved.takeGenerator(m.agent)
}

// carryLasting copies what a stop remembers whether or not it runs.
func (m *move[C]) carryLasting(old, edited *node[C]) {
	m.moved.mem[edited.mark] = m.agent.mem[old.mark] | markHalted
	switch edited.kind.traits().memory {
	case memoryLastingTime:
		m.copyWords(old, edited)
	case memoryCustom:
		memory := m.agent.extra.memories[old.value]
		memory.state = nil
		m.moved.extra.memories[edited.value] = memory
	}
}

// carryRun copies what a stop remembers while it runs.
func (m *move[C]) carryRun(old, edited *node[C]) {
	m.moved.mem[edited.mark] = m.agent.mem[old.mark]
	switch edited.kind.traits().memory {
	case memoryCount:
		m.moved.setValue(edited, countWithin(m.agent.value(old), edited.def.times))
	case memoryChildAnswers:
		m.carryChildAnswers(old, edited)
	case memoryCustom:
		m.moved.extra.memories[edited.value].state = m.agent.extra.memories[old.value].state
	default:
		m.copyWords(old, edited)
	}
}

// startRun starts a stop that the edit has put above a running node.
func (m *move[C]) startRun(i int32) {
	n := &m.moved.tree.nodes[i]
	m.moved.mem[n.mark] = uint32(Running)
	switch n.kind.traits().memory {
	case memoryStartTime:
		m.moved.setValue(n, int64(m.moved.lastTimeAt(i)))
	case memoryPendingCleanup:
		m.moved.setCleanupPending(n)
	}
}

// fitCooldown gives a running cooldown the timer that its new values would have left it.
func (m *move[C]) fitCooldown(i int32) {
	a := m.moved
	n := &a.tree.nodes[i]
	unchanged := m.wentOn(i) && m.old.nodes[m.from[i]].values == m.edited.nodes[i].values
	switch {
	case unchanged:
	case n.def.from == FromStart:
		if !m.wentOn(i) || !a.lastingTimerIsSet(n) {
			a.setLastingTimer(n, a.lastTimeAt(i))
		}
	case !a.expired(n, a.lastTimeAt(i)): // the time of an earlier run must not halt this one
		clear(a.mem[n.value:][:memoryLastingTime.words()])
	}
}

// lastTimeAt returns the time of the last tick as a node sees it: a custom node above may have passed on another.
func (a *Agent[C]) lastTimeAt(i int32) time.Duration {
	if len(a.tree.customs) == 0 {
		return a.now
	}
	return a.hookInputs(i).or(inputs[C]{now: a.now, hasTime: true}).now
}

func (m *move[C]) copyWords(old, edited *node[C]) {
	words := edited.kind.traits().memory.words()
	copy(m.moved.mem[edited.value:][:words], m.agent.mem[old.value:])
}

// countWithin fits a count of passes to a new limit. A loop that has reached the limit makes one last pass.
func countWithin(passes int64, times int) int64 {
	if times == Forever {
		return 0 // an endless loop does not count
	}
	return min(passes, int64(times)-1)
}

// carryChildAnswers gives the answer of each finished child to the child that stands in its place.
func (m *move[C]) carryChildAnswers(old, edited *node[C]) {
	for _, child := range edited.children {
		oldChild := m.formerChild(child, old.children, edited.children)
		if oldChild == noNode {
			continue
		}
		answer := m.agent.mem[m.agent.tree.nodes[oldChild].cursor]
		cursor := &m.moved.mem[m.moved.tree.nodes[child].cursor]
		if answer < cursorStop && *cursor == cursorIdle {
			*cursor = answer
		}
	}
}

// remembers reports whether a node has memory that outlasts its runs.
func (a *Agent[C]) remembers(n *node[C]) bool {
	switch n.kind.traits().memory {
	case memoryLastingTime:
		return a.lastingTimerIsSet(n)
	case memoryCustom:
		return a.extra.memories[n.value].lasting != nil
	default:
		return false
	}
}
