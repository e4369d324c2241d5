package engine

// apply runs the rule of a stop. A fresh stop was not running before this tick.
func (a *Agent[C]) apply(ctx C, i int32, fresh bool) Status {
	n := &a.tree.nodes[i]
	switch n.kind {
	case kindCondition, kindAction:
		return a.call(ctx, CallLeaf, i)
	case kindWait:
		if fresh {
			a.setValue(n, int64(a.now))
		}
		if a.expired(n) {
			return Success
		}
		return Running
	case kindTimeout:
		return a.timeout(ctx, i, fresh)
	case kindCooldown:
		return a.cooldown(ctx, i)
	case kindRepeat:
		return a.loop(ctx, i, fresh, Success)
	case kindRetry:
		return a.loop(ctx, i, fresh, Failure)
	case kindParallel:
		return a.parallel(ctx, i)
	case kindFinally:
		return a.finally(ctx, i)
	case kindChance:
		return a.chance(ctx, i, fresh)
	case kindCustom:
		return a.custom(ctx, i)
	default: // a sequence or selector with no child
		return n.kind.goesOn()
	}
}

func (a *Agent[C]) timeout(ctx C, i int32, fresh bool) Status {
	n := &a.tree.nodes[i]
	if fresh {
		a.setValue(n, int64(a.now))
	}
	if a.expired(n) {
		a.haltChildren(ctx, i, CauseTimeout)
		return Failure
	}
	return a.walk(ctx, i+1)
}

func (a *Agent[C]) cooldown(ctx C, i int32) Status {
	n := &a.tree.nodes[i]
	if *a.cooling(n) != 0 && !a.expired(n) {
		a.haltChildren(ctx, i, CauseParentFinished) // the child runs only if time went backwards
		return Failure
	}
	status := a.walk(ctx, i+1)
	if status != Running {
		*a.cooling(n) = 1
		a.setValue(n, int64(a.now))
	}
	return status
}

// loop is repeat and retry: again is the answer that earns another pass.
func (a *Agent[C]) loop(ctx C, i int32, fresh bool, again Status) Status {
	n := &a.tree.nodes[i]
	if fresh {
		a.setValue(n, 0)
	}
	if status := a.walk(ctx, i+1); status != again {
		return status
	}
	// An endless loop does not count, so that its agent has finitely many keys.
	if n.def.times == Forever {
		return Running
	}
	a.setValue(n, a.value(n)+1)
	if a.value(n) >= int64(n.def.times) {
		return again
	}
	return Running
}

func (a *Agent[C]) parallel(ctx C, i int32) Status {
	n := &a.tree.nodes[i]
	var counts [4]int
	for _, child := range n.children {
		cursor := &a.mem[a.tree.nodes[child].cursor]
		if *cursor != cursorSucceeded && *cursor != cursorFailed {
			status := a.walk(ctx, child)
			if status == Running {
				continue
			}
			*cursor = uint32(status)
		}
		counts[*cursor]++
	}
	succeeded := counts[Success] >= min(n.def.succeed, len(n.children))
	if !succeeded && counts[Failure] < min(n.def.fail, len(n.children)) {
		return Running
	}
	a.haltChildren(ctx, i, CauseParentFinished)
	return statusOf(succeeded)
}

func (a *Agent[C]) finally(ctx C, i int32) Status {
	*a.owed(&a.tree.nodes[i]) = 1
	status := a.walk(ctx, i+1)
	if status != Running {
		a.cleanUp(ctx, i)
	}
	return status
}

// cleanUp clears the pending flag before it calls the cleanup, so that one which panics is not called again.
func (a *Agent[C]) cleanUp(ctx C, i int32) {
	if owed := a.owed(&a.tree.nodes[i]); *owed != 0 {
		*owed = 0
		a.callHook(ctx, CallCleanup, i)
	}
}

func (a *Agent[C]) chance(ctx C, i int32, fresh bool) Status {
	if fresh && a.call(ctx, CallRoll, i) != Success {
		return Failure
	}
	return a.walk(ctx, i+1)
}
