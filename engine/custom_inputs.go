package engine

import (
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/probe"
)

// inputs is a context or a time that a custom node gave a child in place of its own.
type inputs[C any] struct {
	ctx     C
	now     time.Duration
	hasCtx  bool
	hasTime bool
}

// or fills in what is missing from another set of inputs.
func (in inputs[C]) or(other inputs[C]) inputs[C] {
	if !in.hasCtx {
		in.ctx = other.ctx
		in.hasCtx = other.hasCtx
	}
	if !in.hasTime {
		in.now = other.now
		in.hasTime = other.hasTime
	}
	return in
}

// TickWith ticks a child with another context.
//
// If the child is halted later, by any node or a reset, the hooks below it are
// given that context too. It is not saved or cloned: until such an agent has
// ticked the child, they are given the context of the tick or reset.
func (r Run[C]) TickWith(child int, ctx C) Status {
	r.agent.noteEscape(r.node, probe.GivesContext)
	return r.tickChild(child, inputs[C]{ctx: ctx, hasCtx: true})
}

// TickAt ticks a child at another time, which every timer and leaf below it
// sees. Events keep the time of the agent's tick. Hooks are given the time as
// [Run.TickWith] says of the context.
func (r Run[C]) TickAt(child int, now time.Duration) Status {
	r.agent.noteEscape(r.node, probe.ShiftsTime)
	return r.tickChild(child, inputs[C]{now: now, hasTime: true})
}

func (r Run[C]) tickChild(child int, given inputs[C]) Status {
	a := r.agent
	if r.inHaltHook {
		a.panicAt(r.node, "ticked a child from its halt hook")
	}
	head := r.child(child)
	a.resumeCustom(r.ctx, r.node)
	r.rememberInputs(child, given)
	ctx := r.ctx
	if given.hasCtx || given.hasTime {
		defer a.restoreInputs(a.now, a.extra.tickInputs)
		ctx = a.replaceInputs(ctx, given)
	}
	status := a.walk(ctx, head)
	a.at = r.node
	return status
}

// rememberInputs keeps what a child was last given, for its halt hooks.
func (r Run[C]) rememberInputs(child int, given inputs[C]) {
	memory := r.memory()
	byChild, _ := memory.given.(map[int]inputs[C])
	switch {
	case !given.hasCtx && !given.hasTime:
		delete(byChild, child)
	case byChild == nil:
		memory.given = map[int]inputs[C]{child: given}
	default:
		byChild[child] = given
	}
}

// replaceInputs sets the agent's time, and returns the context to use. A call of restoreInputs must follow.
func (a *Agent[C]) replaceInputs(ctx C, given inputs[C]) C {
	own := inputs[C]{ctx: ctx, now: a.now, hasCtx: true, hasTime: true}
	a.extra.tickInputs = a.extra.tickInputs.or(own)
	given = given.or(own)
	a.now = given.now
	return given.ctx
}

func (a *Agent[C]) restoreInputs(now time.Duration, tickInputs inputs[C]) {
	a.now = now
	a.extra.tickInputs = tickInputs
}

// hookInputs returns what a node's hook must be given in place of the inputs of whatever halts it.
func (a *Agent[C]) hookInputs(i int32) inputs[C] {
	var found inputs[C]
	nodes := a.tree.nodes
	for child := i; nodes[child].parent != noNode; child = nodes[child].parent {
		parent := &nodes[nodes[child].parent]
		if parent.kind != kindCustom {
			continue
		}
		byChild, _ := a.extra.memories[parent.value].given.(map[int]inputs[C])
		nth, _ := slices.BinarySearch(parent.children, child)
		found = found.or(byChild[nth])
	}
	return found.or(a.extra.tickInputs)
}

// tickTime is the time that the agent's tick was given, whatever a custom node has passed on.
func (a *Agent[C]) tickTime() time.Duration {
	if a.extra.tickInputs.hasTime {
		return a.extra.tickInputs.now
	}
	return a.now
}
