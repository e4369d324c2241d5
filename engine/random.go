package engine

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/internal/probe"
)

// RandomSelector picks a child from the agent's generator, and stays with it
// while it runs. If the child fails, it picks among those not yet tried, in the
// same tick. It fails when all have. See [Weighted] and [Agent.Seed].
func RandomSelector[C any](children ...Node[C]) Node[C] {
	return define(def{kind: kindRandomSelector}, children...)
}

// Weighted returns a copy of a [RandomSelector] that picks its children in
// proportion to the weights, one for each. A weight of 0 is never picked.
func Weighted[C any](weights []float64, randomSelector Node[C]) Node[C] {
	return changedCopy(randomSelector, func(d *def) { d.weights = append([]float64{}, weights...) })
}

const noPick = -1

func (d *def) weight(nth int) float64 {
	if d.weights == nil {
		return 1
	}
	return d.weights[nth]
}

// randomSelector remembers the children that it has tried by their cursors, as a parallel does.
func (a *Agent[C]) randomSelector(ctx C, i int32) Status {
	n := &a.tree.nodes[i]
	status := Failure
	for status == Failure {
		nth := a.runningOrPicked(ctx, i)
		if nth == noPick {
			break
		}
		child := n.children[nth]
		status = a.walk(ctx, child)
		if status == Failure {
			a.mem[a.tree.nodes[child].cursor] = cursorFailed
		}
	}
	if status != Running {
		a.haltChildren(ctx, i, CauseParentFinished)
	}
	return status
}

// runningOrPicked returns the number of the child that a random selector ticks next, or noPick if none is left.
func (a *Agent[C]) runningOrPicked(ctx C, i int32) int {
	n := &a.tree.nodes[i]
	running := slices.IndexFunc(n.children, func(child int32) bool { return a.runningStop(&a.tree.nodes[child]) >= 0 })
	if running >= 0 {
		return running
	}
	if a.untriedWeight(n) == 0 {
		return noPick
	}
	a.extra.pick = noPick
	a.call(ctx, CallPick, i)
	a.interruptIfReset()
	if a.extra.pick == noPick { // an interceptor has neither picked nor proceeded
		a.extra.pick = int32(a.drawPick(n))
	}
	a.note(probe.Picked, n.children[a.extra.pick])
	return int(a.extra.pick)
}

func (a *Agent[C]) canPick(n *node[C], nth int) bool {
	child := &a.tree.nodes[n.children[nth]]
	return a.mem[child.cursor] == cursorIdle && n.def.weight(nth) > 0
}

func (a *Agent[C]) untriedWeight(n *node[C]) float64 {
	total := 0.0
	for nth := range n.children {
		if a.canPick(n, nth) {
			total += n.def.weight(nth)
		}
	}
	return total
}

// drawPick lays the untried children's weights end to end, and finds where one roll lands. Goldens depend on this.
func (a *Agent[C]) drawPick(n *node[C]) int {
	target := a.roll() * a.untriedWeight(n)
	pick := noPick
	reached := 0.0
	for nth := range n.children {
		if !a.canPick(n, nth) {
			continue
		}
		pick = nth
		reached += n.def.weight(nth)
		if target < reached {
			break
		}
	}
	return pick
}

// CanPick reports whether a [CallPick] may pick a child, numbered from 0: one
// that has a weight, and has not been tried in this run.
func (c Call[C]) CanPick(child int) bool {
	n := &c.agent.tree.nodes[c.node]
	return c.Kind == CallPick && 0 <= child && child < len(n.children) && c.agent.canPick(n, child)
}

// Pick answers a [CallPick], in place of any earlier pick. It panics unless [Call.CanPick] allows the child.
func (c Call[C]) Pick(child int) {
	if !c.CanPick(child) {
		c.agent.panicAt(c.node, fmt.Sprintf("cannot pick child %d", child))
	}
	c.agent.extra.pick = int32(child)
}

// Picked returns the child that [Call.Proceed] drew or [Call.Pick] imposed, and otherwise -1.
func (c Call[C]) Picked() int {
	if c.Kind != CallPick {
		return noPick
	}
	return int(c.agent.extra.pick)
}
