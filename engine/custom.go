package engine

import (
	"fmt"
	"time"

	"github.com/rehearse/rehearse/internal/probe"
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
	// Condition says that a leaf only asks a question. It is then [Instant], and
	// under [HaltFirst] its tick does not halt the running branch.
	Condition bool
}

// Custom returns a leaf, decorator or composite that follows the rule.
func Custom[C any](rule Rule[C], children ...Node[C]) Node[C] {
	d := def{kind: kindCustom, customType: rule.Type, funcs: funcs[C]{rule: &rule}}
	d.customCondition = rule.Condition
	return define(d, children...)
}

// Run is a custom node's view of its agent. It is valid only during the call it was given to.
type Run[C any] struct {
	agent      *Agent[C]
	ctx        C
	node       int32
	inHaltHook bool
}

// Now returns the time of the tick, or the time that a node above gave with [Run.TickAt].
func (r Run[C]) Now() time.Duration { return r.agent.now }

// Len returns the number of children.
func (r Run[C]) Len() int { return len(r.agent.tree.nodes[r.node].children) }

// Float64 draws a number in [0, 1) from the agent's generator.
func (r Run[C]) Float64() float64 {
	r.agent.noteEscape(r.node, probe.Draws)
	return r.agent.roll()
}

// Tick ticks a child and returns its answer.
func (r Run[C]) Tick(child int) Status { return r.tickChild(child, inputs[C]{}) }

// Name returns what a trace calls a child: its name, or else its type.
func (r Run[C]) Name(child int) string { return r.agent.tree.nodes[r.child(child)].def.label() }

// Halt halts a child, if it is running.
func (r Run[C]) Halt(child int) {
	a := r.agent
	head := r.child(child)
	if r.inHaltHook {
		return
	}
	a.resumeCustom(r.ctx, r.node)
	a.haltRegion(r.ctx, &a.tree.nodes[head], r.node, haltReason{cause: CausePreempted, by: r.node})
	a.at = r.node
	a.interruptIfReset()
}

// IsRunning reports whether a child is running.
func (r Run[C]) IsRunning(child int) bool {
	head := &r.agent.tree.nodes[r.child(child)]
	return r.agent.runningStop(head) >= 0
}

// child returns the index in the tree of the node's nth child. It panics if the Run is misused.
func (r Run[C]) child(nth int) int32 {
	if !r.agent.flags.has(busy) {
		r.agent.panicAt(r.node, "used its Run after the tick")
	}
	if nth < 0 || nth >= r.Len() {
		r.agent.panicAt(r.node, fmt.Sprintf("has no child %d", nth))
	}
	return r.agent.tree.nodes[r.node].children[nth]
}

// custom is the rule of a custom node. Only a leaf's Tick goes through the interceptor.
func (a *Agent[C]) custom(ctx C, i int32) Status {
	n := &a.tree.nodes[i]
	var status Status
	if len(n.children) == 0 {
		status = a.callLeaf(ctx, i)
	} else {
		status = n.rule.Tick(ctx, Run[C]{agent: a, ctx: ctx, node: i})
	}
	a.resumeCustom(ctx, i)
	if status == Success || status == Failure {
		a.haltChildren(ctx, i, CauseParentFinished)
		a.clearCustomState(n)
	}
	return status
}

// resumeCustom is called whenever a custom node's code calls or returns to the
// engine. If the code called last was another node's, that node panicked and the
// custom node has recovered. What the panic left half done is then halted.
func (a *Agent[C]) resumeCustom(ctx C, i int32) {
	a.interruptIfReset()
	panicked := a.at
	if panicked == i {
		return
	}
	// The branch is the highest node above the panic that does not contain the custom node.
	nodes := a.tree.nodes
	branch := panicked
	for nodes[branch].parent != i && !a.tree.isBelow(i, nodes[branch].parent) {
		branch = nodes[branch].parent
	}
	a.sweepAfterPanic(ctx, branch, panicked)
	if nodes[branch].parent != i {
		// The branch is no child of this node, so a haltFirst node above was halting it for
		// one of this node's leaves. That leaf may be below any of the children.
		a.mem[nodes[branch].cursor] = cursorIdle
		for _, child := range nodes[i].children {
			a.sweepAfterPanic(ctx, child, panicked)
		}
	}
	a.at = i
	a.interruptIfReset()
}
