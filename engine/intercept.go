package engine

// Call is a call that an agent is about to make out of its tree.
// It is valid only until the interceptor returns.
type Call[C any] struct {
	Kind  CallKind
	node  int32
	agent *Agent[C]
	ctx   C
}

// CallKind says what a [Call] is for.
type CallKind uint8

// The calls that can be intercepted.
const (
	CallLeaf    CallKind = iota + 1 // a condition, an action, or a custom node with no child
	CallHalt                        // the halt hook of an action or a custom node, even if it has none
	CallCleanup                     // the cleanup of a finally
	CallRoll                        // the roll of a chance: success is a hit
	CallPick                        // the pick of a random selector: see [Call.Pick]. The status is ignored.
)

// String returns "leaf", "halt", "cleanup", "roll" or "pick".
func (k CallKind) String() string { return nameOf(uint8(k), "leaf", "halt", "cleanup", "roll", "pick") }

// Intercept sends the agent's calls to interceptor, which may answer them
// itself or pass them on with [Call.Proceed]. Tests script leaves this way, and
// a profiler can time them. Nil removes it. Intercept panics inside a tick.
func (a *Agent[C]) Intercept(interceptor func(Call[C]) Status) {
	a.mustBeIdle("changed its own agent's interceptor")
	a.ensureExtra().intercept = interceptor
	a.flags.set(intercepted, interceptor != nil)
}

// Node returns the index of the node that makes the call.
func (c Call[C]) Node() int { return int(c.node) }

// Proceed makes the call and returns its answer. A halt hook has none.
func (c Call[C]) Proceed() Status {
	c.agent.extra.hookPending = false
	return c.invoke()
}

// invoke makes the call, without the interceptor.
func (c Call[C]) invoke() Status {
	a := c.agent
	n := &a.tree.nodes[c.node]
	run := Run[C]{agent: a, ctx: c.ctx, node: c.node, inHaltHook: c.Kind == CallHalt}
	switch {
	case c.Kind == CallRoll:
		return statusOf(a.roll() < n.def.p)
	case c.Kind == CallPick:
		a.extra.pick = int32(a.drawPick(n))
		return Success
	case c.Kind == CallHalt:
		if n.onHalt != nil {
			n.onHalt(c.ctx)
		} else if n.rule != nil && n.rule.Halt != nil {
			n.rule.Halt(c.ctx, run)
		}
		return notTicked
	case n.kind == kindCondition:
		return statusOf(n.test(c.ctx))
	case n.kind == kindCustom:
		return n.rule.Tick(c.ctx, run)
	default: // an action, or a finally's cleanup
		return n.act(c.ctx, a.now)
	}
}

// call makes a node's call, through the interceptor if there is one.
func (a *Agent[C]) call(ctx C, kind CallKind, i int32) Status {
	a.at = i
	call := Call[C]{Kind: kind, node: i, agent: a, ctx: ctx}
	if a.flags.has(intercepted) {
		return a.extra.intercept(call)
	}
	return call.invoke()
}

// callHook calls a halt hook or a cleanup. If the interceptor panics before it
// has passed the call on, the call is made without it.
func (a *Agent[C]) callHook(ctx C, kind CallKind, i int32) {
	if len(a.tree.customs) > 0 {
		defer a.restoreInputs(a.now, a.extra.tickInputs)
		ctx = a.replaceInputs(ctx, a.hookInputs(i))
	}
	if !a.flags.has(intercepted) {
		a.call(ctx, kind, i)
		return
	}
	a.extra.hookPending = true
	defer func() {
		if a.extra.hookPending {
			call := Call[C]{Kind: kind, node: i, agent: a, ctx: ctx}
			ignorePanic(func() { call.Proceed() })
		}
	}()
	a.call(ctx, kind, i)
	a.extra.hookPending = false
}
