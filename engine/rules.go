package engine

import (
	"math"
	"time"

	"github.com/rehearse/rehearse/internal/probe"
)

// apply runs the rule of a stop. A fresh stop was not running before this tick.
//
// It is a switch, and not a column of the kinds table, because the rules are
// generic in C and a table in a variable cannot be.
func (a *Agent[C]) apply(ctx C, i int32, fresh bool) Status {
	n := &a.tree.nodes[i]
	switch n.kind {
	case kindCondition, kindAction:
		return a.callLeaf(ctx, i)
	case kindWait:
		return a.wait(n, fresh)
	case kindTimeout:
		return a.timeout(ctx, i, fresh)
	case kindCooldown:
		return a.cooldown(ctx, i, fresh)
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
	case kindRandomSelector:
		return a.randomSelector(ctx, i)
	case kindWaitFor:
		return a.waitFor(ctx, n, fresh)
	case kindCustom:
		return a.custom(ctx, i)
	default: // a sequence or selector with no child
		return n.kind.traits().goesOn
	}
}

func (a *Agent[C]) wait(n *node[C], fresh bool) Status {
	if fresh {
		a.startTimer(n)
	}
	if a.hasRunOut(n, fresh) {
		return Success
	}
	return Running
}

func (a *Agent[C]) waitFor(ctx C, n *node[C], fresh bool) Status {
	if fresh {
		length := max(n.def.funcs.(funcs[C]).length(ctx), 0)
		a.setValue(n, int64(endOf(a.now, length)))
	}
	if a.expired(n, a.now) {
		return Success
	}
	return Running
}

// endOf is start + length, or the last time there is if that overflows.
func endOf(start, length time.Duration) time.Duration {
	if start > math.MaxInt64-length {
		return math.MaxInt64
	}
	return start + length
}

func (a *Agent[C]) timeout(ctx C, i int32, fresh bool) Status {
	n := &a.tree.nodes[i]
	if fresh {
		a.startTimer(n)
	}
	if a.hasRunOut(n, fresh) {
		a.haltChildren(ctx, i, CauseTimeout)
		return Failure
	}
	return a.walk(ctx, firstChild(i))
}

func (a *Agent[C]) cooldown(ctx C, i int32, fresh bool) Status {
	n := &a.tree.nodes[i]
	from := n.def.from
	if from == FromStart && !fresh {
		return a.walk(ctx, firstChild(i))
	}
	if a.isCooling(n, fresh) {
		a.haltChildren(ctx, i, CauseParentFinished) // the child can be running only if time went backwards
		return Failure
	}
	if from == FromStart {
		a.setLastingTimer(n, a.now)
		return a.walk(ctx, firstChild(i))
	}
	status := a.walk(ctx, firstChild(i))
	if status == Success || (status == Failure && from != FromSuccess) {
		a.setLastingTimer(n, a.now)
	}
	return status
}

// loop is the rule of repeat and retry. The child gets another pass when it answers again.
func (a *Agent[C]) loop(ctx C, i int32, fresh bool, again Status) Status {
	n := &a.tree.nodes[i]
	if fresh {
		a.setValue(n, 0)
	}
	status := a.walk(ctx, firstChild(i))
	if status != again {
		return status
	}
	// An endless loop does not count, so that its agent has finitely many state keys.
	if n.def.times == Forever {
		return Running
	}
	passes := a.value(n) + 1
	a.setValue(n, passes)
	if passes >= int64(n.def.times) {
		return again
	}
	return Running
}

func (a *Agent[C]) parallel(ctx C, i int32) Status {
	n := &a.tree.nodes[i]
	var successes, failures int
	for _, child := range n.children {
		cursor := &a.mem[a.tree.nodes[child].cursor]
		if *cursor != cursorSucceeded && *cursor != cursorFailed {
			status := a.walk(ctx, child)
			if status == Running {
				continue
			}
			*cursor = uint32(status)
		}
		if *cursor == cursorSucceeded {
			successes++
		} else {
			failures++
		}
	}
	succeeded := successes >= min(n.def.succeed, len(n.children))
	failed := failures >= min(n.def.fail, len(n.children))
	if !succeeded && !failed {
		return Running
	}
	a.haltChildren(ctx, i, CauseParentFinished)
	return statusOf(succeeded)
}

func (a *Agent[C]) finally(ctx C, i int32) Status {
	a.setCleanupPending(&a.tree.nodes[i])
	status := a.walk(ctx, firstChild(i))
	if status != Running {
		a.cleanUp(ctx, i)
	}
	return status
}

// cleanUp clears the pending flag before it calls the cleanup, so that one which panics is not called again.
func (a *Agent[C]) cleanUp(ctx C, i int32) {
	n := &a.tree.nodes[i]
	if a.cleanupIsPending(n) {
		a.clearCleanupPending(n)
		a.callHook(ctx, CallCleanup, i)
	}
}

func (a *Agent[C]) chance(ctx C, i int32, fresh bool) Status {
	if fresh {
		roll := a.call(ctx, CallRoll, i)
		if roll != Success {
			a.note(probe.Missed, i)
			return Failure
		}
		a.note(probe.Hit, i)
	}
	return a.walk(ctx, firstChild(i))
}
