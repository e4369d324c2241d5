package engine

// haltReason is why nodes are being halted, and by which node.
type haltReason struct {
	cause Cause
	by    int32
}

// preempt halts the running child of a reactive node, if that child comes after
// the one that contains the given stop.
func (a *Agent[C]) preempt(ctx C, reactive, stop int32) {
	n := &a.tree.nodes[reactive]
	running := a.runningStop(n)
	if stop < running && running < n.end {
		a.haltRegion(ctx, n, reactive, haltReason{cause: CausePreempted, by: reactive})
		a.at = stop
		a.interruptIfReset()
	}
}

// haltBeforeLeaf has each haltFirst node above a leaf halt its later running child, innermost first.
func (a *Agent[C]) haltBeforeLeaf(ctx C, leaf int32) {
	nodes := a.tree.nodes
	for child := leaf; nodes[child].parent != noNode; child = nodes[child].parent {
		parent := nodes[child].parent
		if nodes[parent].def.haltFirst && a.runningStop(&nodes[parent]) >= nodes[child].end {
			a.preempt(ctx, parent, leaf)
		}
	}
}

// haltChildren halts what a stop has running below it, and forgets which children finished.
func (a *Agent[C]) haltChildren(ctx C, stop int32, cause Cause) {
	for _, child := range a.tree.nodes[stop].children {
		a.haltRegion(ctx, &a.tree.nodes[child], stop, haltReason{cause: cause, by: stop})
	}
	a.interruptIfReset()
}

// haltRegion halts the running stop of a node's region, with its descendants
// and the junctions between it and top. It leaves the region idle.
func (a *Agent[C]) haltRegion(ctx C, inRegion *node[C], top int32, why haltReason) {
	running := a.runningStop(inRegion)
	if running < 0 {
		a.mem[inRegion.cursor] = cursorIdle
		return
	}
	for _, child := range a.tree.nodes[running].children {
		a.haltRegion(ctx, &a.tree.nodes[child], running, why)
	}
	a.haltStop(ctx, running, why)
	a.mem[inRegion.cursor] = cursorIdle
	if !a.flags.has(observed) {
		return
	}
	for i := a.tree.nodes[running].parent; i != top && a.tree.isJunction(i); i = a.tree.nodes[i].parent {
		a.haltJunction(i, why)
	}
}

// haltJunction is only for observed agents: nothing else records that a junction runs.
func (a *Agent[C]) haltJunction(i int32, why haltReason) {
	a.extra.open[i] = false
	a.reportHalt(i, why)
}

// haltStop halts a stop whose descendants are halted already. It is marked as
// halted before its hook is called, so a hook that panics is not called again.
func (a *Agent[C]) haltStop(ctx C, i int32, why haltReason) {
	n := &a.tree.nodes[i]
	traits := n.kind.traits()
	if traits.memory == memoryPendingCleanup {
		a.cleanUp(ctx, i)
	}
	a.mem[n.mark] |= markHalted
	if traits.memory == memoryCustom {
		defer a.clearCustomState(n)
	}
	switch {
	case traits.haltHook && a.flags.has(observed):
		a.reportHaltAndCallHook(ctx, i, why)
	case traits.haltHook:
		a.callHook(ctx, CallHalt, i)
	case a.flags.has(observed):
		a.reportHalt(i, why)
	}
}

// reportHaltAndCallHook calls the halt hook even if the observer panics. The
// stop is marked as halted by then, so no later sweep would call it.
func (a *Agent[C]) reportHaltAndCallHook(ctx C, i int32, why haltReason) {
	reported := false
	defer func() {
		if !reported {
			ignorePanic(func() { a.callHook(ctx, CallHalt, i) })
		}
	}()
	a.reportHalt(i, why)
	reported = true
	a.callHook(ctx, CallHalt, i)
}
