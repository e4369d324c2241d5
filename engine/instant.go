package engine

import (
	"fmt"
	"time"
)

// Instant returns a copy of an action or a custom leaf that promises never to
// answer running. Coverage then does not ask for a test in which it runs. A tick
// in which it does answer running panics, and names the node.
func Instant[C any](leaf Node[C]) Node[C] {
	return changedCopy(leaf, func(d *def) { d.instant = true })
}

const ranThoughInstant = "answered running, but is declared never to run"

// isInstant reports whether the node never answers running.
func (d *def) isInstant() bool { return d.instant || d.isCondition() }

// canBeInstant reports whether the node is a leaf whose answer comes from the user's code.
func (d *def) canBeInstant() bool {
	return d.kind == kindCondition || d.kind == kindAction || (d.kind == kindCustom && len(d.children) == 0)
}

// refusingToRun wraps an instant action's function, so that the walk, which calls it directly, needs no check.
func (t *Tree[C]) refusingToRun(i int32, act func(C, time.Duration) Status) func(C, time.Duration) Status {
	return func(ctx C, now time.Duration) Status {
		status := act(ctx, now)
		if status == Running {
			panic(fmt.Errorf("engine: %s %s", t.describe(i), ranThoughInstant))
		}
		return status
	}
}

// callLeaf calls a leaf, and holds whoever answers for it to the promise of [Instant].
func (a *Agent[C]) callLeaf(ctx C, i int32) Status {
	status := a.call(ctx, CallLeaf, i)
	n := &a.tree.nodes[i]
	if status == Running && n.kind != kindCondition && n.def.isInstant() { // the walk checks a condition's answer
		a.panicAt(i, ranThoughInstant)
	}
	return status
}
