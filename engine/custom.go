package engine

import (
	"fmt"
	"time"
)

// Rule is the behaviour of a custom node. One Rule serves every agent, so keep
// what must be remembered in [State] or [Lasting], never in a captured variable.
type Rule[C any] struct {
	// Type is what traces call the node. It is required, and cannot be a built-in type's name.
	Type string
	// Tick answers a tick. When it finishes, the engine halts any child it left running.
	Tick func(ctx C, run Run[C]) Status
	// Halt, if set, is called when the node is left while running: after its
	// children are halted, and before its State is cleared.
	Halt func(ctx C, run Run[C])
}

// Custom returns a leaf, decorator or composite that follows the rule.
func Custom[C any](rule Rule[C], children ...Node[C]) Node[C] {
	return define(def{kind: kindCustom, custom: rule.Type, funcs: funcs[C]{rule: &rule}}, children...)
}

// Run is a custom node's view of its agent. It is valid only during the call it was given to.
type Run[C any] struct {
	agent   *Agent[C]
	ctx     C
	node    int32
	halting bool
}

// Now returns the time of the tick.
func (r Run[C]) Now() time.Duration { return r.agent.now }

// Len returns the number of children.
func (r Run[C]) Len() int { return len(r.agent.tree.nodes[r.node].children) }

// Float64 draws a number in [0, 1) from the agent's generator.
func (r Run[C]) Float64() float64 { return r.agent.float64() }

// Tick ticks a child and returns its answer.
func (r Run[C]) Tick(child int) Status {
	if r.halting {
		r.agent.blame(r.node, "ticked a child from its halt hook")
	}
	head := r.child(child)
	r.agent.regain(r.ctx, r.node)
	status := r.agent.walk(r.ctx, head)
	r.agent.at = r.node
	return status
}

// Halt halts a child, if it is running.
func (r Run[C]) Halt(child int) {
	a, head := r.agent, r.child(child)
	if r.halting {
		return
	}
	a.regain(r.ctx, r.node)
	a.haltHeld(r.ctx, &a.tree.nodes[head], r.node, halting{CausePreempted, r.node})
	a.at = r.node
	a.checkReset()
}

// IsRunning reports whether a child is running.
func (r Run[C]) IsRunning(child int) bool {
	return r.agent.held(&r.agent.tree.nodes[r.child(child)]) >= 0
}

func (r Run[C]) child(nth int) int32 {
	if r.agent.flags&busy == 0 {
		r.agent.blame(r.node, "used its Run after the tick")
	}
	if nth < 0 || nth >= r.Len() {
		r.agent.blame(r.node, fmt.Sprintf("has no child %d", nth))
	}
	return r.agent.tree.nodes[r.node].children[nth]
}

func (a *Agent[C]) custom(ctx C, i int32) Status {
	n := &a.tree.nodes[i]
	var status Status
	if len(n.children) == 0 {
		status = a.call(ctx, CallLeaf, i)
	} else {
		status = n.rule.Tick(ctx, Run[C]{agent: a, ctx: ctx, node: i})
	}
	a.regain(ctx, i)
	if status == Success || status == Failure {
		a.haltChildren(ctx, i, CauseParentFinished)
		a.forgetState(n)
	}
	return status
}

// regain hands control back to a custom node. If another node still has it, the
// custom node has recovered that node's panic, and what it left half done is halted.
func (a *Agent[C]) regain(ctx C, i int32) {
	a.checkReset()
	culprit, nodes := a.at, a.tree.nodes
	if culprit == i {
		return
	}
	branch := culprit
	for nodes[branch].parent != i && !a.tree.below(i, nodes[branch].parent) {
		branch = nodes[branch].parent
	}
	a.sweepAfterPanic(ctx, branch, culprit)
	if nodes[branch].parent != i {
		// A haltFirst node above was halting that branch, for a leaf below any of the children.
		a.mem[nodes[branch].cursor] = cursorIdle
		for _, child := range nodes[i].children {
			a.sweepAfterPanic(ctx, child, culprit)
		}
	}
	a.at = i
	a.checkReset()
}
