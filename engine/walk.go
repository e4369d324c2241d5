package engine

// walk ticks the region that begins at head, and returns head's answer. It jumps
// from stop to stop, always forwards, until one is running or a jump leaves the region.
func (a *Agent[C]) walk(ctx C, head int32) Status {
	nodes, mem := a.tree.nodes, a.mem
	cursor := &mem[nodes[head].cursor]
	i, gate := nodes[head].first, int32(noGate)
	if *cursor >= cursorStop {
		held := &nodes[*cursor-cursorStop]
		i, gate = held.resume, held.outerGate
	}
	for {
		n := &nodes[i]
		a.at = i
		var status Status
		switch plain := a.flags == busy; {
		case plain && n.kind == kindCondition:
			status = statusOf(n.test(ctx))
		case plain && n.kind == kindAction && !n.haltsSome:
			mem[n.mark] = a.stamp | uint32(Running) | markPending
			status = n.act(ctx, a.now)
		default:
			status = a.visit(ctx, i)
		}
		if a.flags == busy && status.valid() {
			mem[n.mark] = a.stamp | uint32(status)
		} else {
			a.settle(ctx, i, status)
		}

		if status == Running {
			if gate != noGate {
				a.preempt(ctx, nodes[gate].parent, i)
			}
			*cursor = uint32(i) + cursorStop
			return Running
		}
		from := i
		if i = n.next[status&markStatus]; i < gate {
			continue
		}

		// The walk has reached the gate above the running stop, or has jumped past it.
		if gate != noGate {
			if i == nodes[gate].first && *cursor >= cursorStop {
				i, gate = a.tree.pastGate(gate, int32(*cursor-cursorStop))
				continue
			}
			a.preempt(ctx, nodes[gate].parent, from)
			gate = noGate
		}
		if i >= exitSuccess {
			*cursor = cursorIdle
			return statusOf(i == exitSuccess)
		}
	}
}

// visit ticks any stop. The walk skips it for plain conditions and actions.
func (a *Agent[C]) visit(ctx C, i int32) Status {
	n := &a.tree.nodes[i]
	if a.flags&observed != 0 {
		a.reportEntry(i)
	}
	if n.haltsSome {
		a.haltFirst(ctx, i)
	}
	fresh := !a.stopRuns(n)
	a.mem[n.mark] = a.stamp | uint32(Running) | markPending
	if fresh && a.flags&observed != 0 {
		a.reportStart(i)
	}
	a.checkReset()
	return a.apply(ctx, i, fresh)
}

// settle records a stop's answer when there is more to it than a store.
func (a *Agent[C]) settle(ctx C, i int32, status Status) {
	n := &a.tree.nodes[i]
	if a.flags&resetWanted != 0 {
		a.mem[n.mark] = uint32(Running)
		panic(interruption{})
	}
	if !status.valid() || status == Running && n.kind == kindCondition {
		a.blame(i, "answered an invalid status: "+status.String())
	}
	a.mem[n.mark] = a.stamp | uint32(status)
	if status != Running && a.flags&observed != 0 {
		a.reportEnd(ctx, i, status)
	}
}
