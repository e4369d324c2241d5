package engine

import "github.com/rehearse/rehearse/internal/probe"

// walk ticks the region that begins at head, and returns head's answer.
//
// It has a short path for the usual tick: the conditions before a single gate lead to that
// gate, and the running action or wait runs on. At any surprise, walkFrom takes over.
func (a *Agent[C]) walk(ctx C, head int32) Status {
	nodes := a.tree.nodes
	cursor := a.mem[rootCursor]
	if head != 0 {
		cursor = a.mem[nodes[head].cursor]
	}
	if cursor < cursorStop {
		return a.walkFrom(ctx, nodes[head].first, noGate, notTicked)
	}
	n := &nodes[cursor-cursorStop]
	if !a.flags.unwatched() || !n.hasShortPath {
		return a.walkFrom(ctx, n.resume, n.outerGate, notTicked)
	}
	if n.firstGuard != nil {
		last, answer := a.askConditions(ctx, n.firstGuard, n.gate)
		if last.next[answer&markStatus] != n.gateEntry {
			return a.walkFrom(ctx, last.index, n.gate, answer)
		}
	}
	if n.kind == kindAction {
		a.at = n.index
		a.mem[n.mark] = a.stamp | markStarted
		answer := n.act(ctx, a.now)
		if answer != Running || !a.flags.unwatched() {
			a.acceptAnswer(ctx, n.index, answer)
			return a.walkFrom(ctx, n.index, noGate, answer)
		}
	} else if a.expired(n, a.now) {
		return a.walkFrom(ctx, n.index, noGate, notTicked)
	}
	a.mem[n.mark] = a.stamp | uint32(Running)
	return Running
}

// walkFrom jumps from stop to stop, always forwards, until one is running or a jump leaves the region.
// It begins at stop i, whose answer is given if it has been ticked already. The
// gate is the next one on the way to the running stop.
func (a *Agent[C]) walkFrom(ctx C, i, gate int32, status Status) Status {
	nodes := a.tree.nodes
	cursor := &a.mem[nodes[i].cursor]
	for ; ; status = notTicked {
		if status == notTicked {
			i, status = a.tickStops(ctx, i, gate)
		}
		if status == Running {
			a.abandonGate(ctx, gate, i)
			*cursor = uint32(i) + cursorStop
			return Running
		}
		next := nodes[i].next[status&markStatus] // the mask saves a bounds check
		switch {
		case next < gate:
			i = next
			continue
		case gate != noGate && next == nodes[gate].first && *cursor >= cursorStop: // it has arrived at the gate
			i, gate = a.tree.throughGate(gate, int32(*cursor-cursorStop))
			continue
		}

		// The walk has jumped past the gate, or out of the region, or both.
		a.abandonGate(ctx, gate, i)
		if next >= exitSuccess {
			*cursor = cursorIdle
			return statusOf(next == exitSuccess)
		}
		i = next
		gate = noGate
	}
}

// tickStops ticks stop i, or the run of conditions that it begins. It returns the last one ticked, and its answer.
// It calls conditions and actions directly unless the tick is watched.
func (a *Agent[C]) tickStops(ctx C, i, gate int32) (last int32, status Status) {
	n := &a.tree.nodes[i]
	a.at = i
	switch {
	case !a.flags.unwatched():
		status = a.visit(ctx, i)
	case n.kind == kindCondition:
		n, status = a.askConditions(ctx, n, gate)
		return n.index, status
	case n.isPlainAction():
		a.mem[n.mark] = a.stamp | markStarted
		status = n.act(ctx, a.now)
	default:
		status = a.visit(ctx, i)
	}
	if a.flags.unwatched() && status.valid() {
		a.mem[n.mark] = a.stamp | uint32(status)
	} else {
		a.acceptAnswer(ctx, i, status)
	}
	return i, status
}

// askConditions is the inner loop of an unwatched tick. It asks a condition, and each condition
// before the gate that an answer leads to. It returns the last one asked, and its answer.
func (a *Agent[C]) askConditions(ctx C, n *node[C], gate int32) (*node[C], Status) {
	for {
		a.at = n.index
		holds := n.test(ctx)
		if !a.flags.unwatched() {
			a.acceptAnswer(ctx, n.index, statusOf(holds))
		}
		// Two branches are quicker than an index, as the processor can guess them.
		if holds {
			a.mem[n.mark] = a.stamp | uint32(Success)
			if n.askOnSuccess == nil || n.next[Success] >= gate {
				return n, Success
			}
			n = n.askOnSuccess
		} else {
			a.mem[n.mark] = a.stamp | uint32(Failure)
			if n.askOnFailure == nil || n.next[Failure] >= gate {
				return n, Failure
			}
			n = n.askOnFailure
		}
	}
}

// isPlainAction reports whether a node is an action that needs nothing halted before it is called.
func (n *node[C]) isPlainAction() bool { return n.kind == kindAction && !n.belowHaltFirst }

// abandonGate halts the branch that runs below a gate, if there is a gate. The
// answer of the given stop has kept the walk from reaching it.
func (a *Agent[C]) abandonGate(ctx C, gate, stop int32) {
	if gate != noGate {
		a.preempt(ctx, a.tree.nodes[gate].parent, stop)
	}
}

// throughGate says where a walk goes once it has arrived at a gate above the
// running stop: to the siblings before the next gate down, or to the stop itself.
func (t *Tree[C]) throughGate(reached, running int32) (next, nextGate int32) {
	next = running
	nextGate = noGate
	for gate := t.nodes[running].gate; gate != reached; {
		reactive := &t.nodes[t.nodes[gate].parent]
		next = reactive.first
		nextGate = gate
		gate = reactive.gate
	}
	return next, nextGate
}

// visit ticks any stop, with its start events and the halts that haltFirst asks for.
func (a *Agent[C]) visit(ctx C, i int32) Status {
	n := &a.tree.nodes[i]
	if a.flags.has(observed) {
		a.openJunctionsAbove(i)
	}
	if n.belowHaltFirst {
		a.haltBeforeLeaf(ctx, i)
	}
	fresh := !a.stopRuns(n)
	a.mem[n.mark] = a.stamp | markStarted
	if fresh && a.flags.has(observed) {
		a.reportStart(i)
	}
	a.interruptIfReset()
	return a.apply(ctx, i, fresh)
}

// acceptAnswer checks a stop's answer and stores it in the mark. In an observed tick, it also ends a finished stop.
func (a *Agent[C]) acceptAnswer(ctx C, i int32, status Status) {
	n := &a.tree.nodes[i]
	if a.flags.has(resetWanted) {
		a.mem[n.mark] = uint32(Running) // so that the reset halts it, whatever it answered
		panic(interruption{})
	}
	if !status.valid() || (status == Running && n.kind.traits().instant) {
		a.panicAt(i, "answered an invalid status: "+status.String())
	}
	a.mem[n.mark] = a.stamp | uint32(status)
	if status == Running {
		a.note(probe.Ran, i)
	} else if a.flags.has(observed) {
		a.endStopAndJunctions(ctx, i, status)
	}
}

// openJunctionsAbove starts the junctions that an observed walk jumped into to reach a node, outermost first.
func (a *Agent[C]) openJunctionsAbove(i int32) {
	parent := a.tree.nodes[i].parent
	if !a.tree.isJunction(parent) || a.extra.open[parent] {
		return
	}
	a.openJunctionsAbove(parent)
	a.extra.open[parent] = true
	a.reportStart(parent)
}

// endStopAndJunctions ends a stop, and then each junction that an observed walk
// is about to jump out of. A junction's later running child is halted here,
// sooner than the walk would do it, so that the halt is reported before the junction's end.
func (a *Agent[C]) endStopAndJunctions(ctx C, stop int32, status Status) {
	for i := stop; ; {
		a.extra.open[i] = false
		a.reportEnd(i, status)
		a.interruptIfReset()

		parent := a.tree.nodes[i].parent
		if !a.tree.isJunction(parent) || !a.tree.endsParent(i, status) {
			return
		}
		a.preempt(ctx, parent, stop)
		status = a.tree.nodes[parent].kind.traits().junctionAnswer(status)
		i = parent
	}
}
