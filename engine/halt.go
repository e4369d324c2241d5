package engine

// halting is why nodes are being halted, and by which node.
type halting struct {
	cause Cause
	by    int32
}

// preempt halts the running child of a reactive node, if that child comes after
// the one that holds the given node.
func (a *Agent[C]) preempt(ctx C, reactive, after int32) {
	n := &a.tree.nodes[reactive]
	if held := a.held(n); held > after && held < n.end {
		a.haltHeld(ctx, n, reactive, halting{CausePreempted, reactive})
		a.at = after
		a.checkReset()
	}
}

// haltFirst makes way for a leaf, innermost haltFirst node first.
func (a *Agent[C]) haltFirst(ctx C, leaf int32) {
	nodes := a.tree.nodes
	for child := leaf; nodes[child].parent != none; child = nodes[child].parent {
		parent := nodes[child].parent
		if nodes[parent].def.haltFirst && a.held(&nodes[parent]) >= nodes[child].end {
			a.preempt(ctx, parent, leaf)
		}
	}
}

// haltChildren halts what a stop has running below it, and forgets which children finished.
func (a *Agent[C]) haltChildren(ctx C, stop int32, cause Cause) {
	for _, child := range a.tree.nodes[stop].children {
		a.haltHeld(ctx, &a.tree.nodes[child], stop, halting{cause, stop})
	}
	a.checkReset()
}

// haltHeld halts the stop that a region holds, and the junctions above it that are below top.
func (a *Agent[C]) haltHeld(ctx C, inRegion *node[C], top int32, why halting) {
	held := a.held(inRegion)
	if held >= 0 {
		for _, child := range a.tree.nodes[held].children {
			a.haltHeld(ctx, &a.tree.nodes[child], held, why)
		}
		a.haltOne(ctx, held, why)
	}
	a.mem[inRegion.cursor] = cursorIdle
	if held < 0 || a.flags&observed == 0 {
		return
	}
	for junction := range a.tree.junctionsAbove(held) {
		if junction == top {
			break
		}
		a.haltOne(ctx, junction, why)
	}
}

// haltOne halts a node whose descendants are halted already. The node stops
// running before its hook is called, so a hook that panics is not called again.
func (a *Agent[C]) haltOne(ctx C, i int32, why halting) {
	n := &a.tree.nodes[i]
	if n.junction {
		a.extra.open[i] = false
		a.reportHalt(i, why)
		return
	}
	if n.kind == kindFinally {
		a.cleanUp(ctx, i)
	}
	a.mem[n.mark] |= markHalted
	if n.kind == kindCustom {
		defer a.forgetState(n)
	}
	hasHook := n.kind == kindAction || n.kind == kindCustom
	switch {
	case a.flags&observed == 0:
	case hasHook:
		a.reportHaltBeforeHook(ctx, i, why)
	default:
		a.reportHalt(i, why)
	}
	if hasHook {
		a.callHook(ctx, CallHalt, i)
	}
}

// reportHaltBeforeHook calls the halt hook itself if the observer panics, as no later sweep would.
func (a *Agent[C]) reportHaltBeforeHook(ctx C, i int32, why halting) {
	reported := false
	defer func() {
		if !reported {
			ignorePanic(func() { a.callHook(ctx, CallHalt, i) })
		}
	}()
	a.reportHalt(i, why)
	reported = true
}

// sweep halts all that runs at and below a node. It does not trust the cursors,
// which are stale in a tick that was cut short.
func (a *Agent[C]) sweep(ctx C, i int32, why halting) {
	n := &a.tree.nodes[i]
	for _, child := range n.children {
		a.sweep(ctx, child, why)
	}
	if n.junction && a.flags&observed != 0 && a.extra.open[i] || !n.junction && a.stopRuns(n) {
		a.haltOne(ctx, i, why)
	}
	if n.parent == none || !a.tree.nodes[n.parent].junction {
		a.mem[n.cursor] = cursorIdle
	}
}

func (a *Agent[C]) reset(ctx C) {
	defer func() {
		if a.flags&busy != 0 {
			a.haltAfterPanic(ctx)
		}
	}()
	a.sweep(ctx, 0, halting{CauseReset, none})
	a.release()
}

// haltAfterPanic halts everything while a panic is on its way to the caller.
func (a *Agent[C]) haltAfterPanic(ctx C) {
	a.sweepAfterPanic(ctx, 0, a.at)
	a.release()
}

// sweepAfterPanic passes over hooks that panic too, so that only the first panic is seen.
func (a *Agent[C]) sweepAfterPanic(ctx C, i, culprit int32) {
	for swept := false; !swept; {
		ignorePanic(func() {
			a.sweep(ctx, i, halting{CausePanic, culprit})
			swept = true
		})
	}
}

// ignorePanic recovers only a panic of f's own. One that was already under way goes on.
func ignorePanic(f func()) {
	defer func() { _ = recover() }()
	f()
}

// release ends a reset or a broken tick.
func (a *Agent[C]) release() {
	if a.flags&resetWanted != 0 {
		a.forget()
	}
	a.flags &^= busy | resetWanted
}

func (a *Agent[C]) forget() {
	clear(a.mem)
	if a.extra != nil {
		clear(a.extra.memories)
	}
}
