package engine

import "github.com/rehearse/rehearse/internal/probe"

// Reset halts all that is running, deepest first, and forgets everything but
// the generator.
//
// Called from inside a tick, it takes effect when the calling leaf returns: no
// other leaf is called, and the tick answers failure.
func (a *Agent[C]) Reset(ctx C) {
	a.flags &^= onlyHalting
	a.haltEverything(ctx)
}

// Halt is a [Agent.Reset] that keeps cooldowns and [Lasting] memory. Use it for a
// stun or a cutscene, which should not make every attack ready again.
func (a *Agent[C]) Halt(ctx C) {
	if !a.flags.has(resetWanted) { // a reset that is already waiting stays one
		a.flags |= onlyHalting
	}
	a.haltEverything(ctx)
}

// haltEverything resets the agent now, or has the tick that is under way do it.
func (a *Agent[C]) haltEverything(ctx C) {
	insideTick := a.flags.has(busy)
	a.flags |= busy | resetWanted
	a.noteReset(insideTick)
	if !insideTick {
		a.resetNow(ctx)
	}
}

// interruption is the panic that unwinds a tick in which the agent was reset. Only Tick recovers it.
type interruption struct{}

// interruptIfReset must follow every call of the user's code, since that code may reset the agent.
func (a *Agent[C]) interruptIfReset() {
	if a.flags.has(resetWanted) {
		panic(interruption{})
	}
}

func (a *Agent[C]) resetNow(ctx C) {
	defer func() {
		if a.flags.has(busy) { // a hook panicked
			a.haltAfterPanic(ctx)
		}
	}()
	a.sweep(ctx, 0, haltReason{cause: CauseReset, by: noNode})
	a.becomeIdle()
}

// haltAfterPanic halts everything while a panic is on its way to the caller.
func (a *Agent[C]) haltAfterPanic(ctx C) {
	a.note(probe.Panicked, a.at)
	a.sweepAfterPanic(ctx, 0, a.at)
	a.becomeIdle()
}

// becomeIdle ends a reset, or a tick that was cut short.
func (a *Agent[C]) becomeIdle() {
	switch {
	case a.flags.has(onlyHalting):
		a.nextStamp() // the sweep has ended every run, so only the trace is left to clear
	case a.flags.has(resetWanted):
		a.clearMemory()
	}
	a.flags &^= busy | resetWanted | onlyHalting
}

// sweep halts all that runs at and below a node. It goes by the marks, since
// the cursors are stale in a tick that was cut short.
func (a *Agent[C]) sweep(ctx C, i int32, why haltReason) {
	n := &a.tree.nodes[i]
	for _, child := range n.children {
		a.sweep(ctx, child, why)
	}
	switch {
	case n.junction && a.flags.has(observed) && a.extra.open[i]:
		a.haltJunction(i, why)
	case !n.junction && a.stopRuns(n):
		a.haltStop(ctx, i, why)
	}
	headsRegion := !a.tree.isJunction(n.parent)
	if headsRegion {
		a.mem[n.cursor] = cursorIdle
	}
}

// sweepAfterPanic sweeps again each time that a hook panics too, so that the
// caller sees only the first panic. No hook is called twice, so this ends.
func (a *Agent[C]) sweepAfterPanic(ctx C, i, panicked int32) {
	swept := false
	for !swept {
		ignorePanic(func() {
			a.sweep(ctx, i, haltReason{cause: CausePanic, by: panicked})
			swept = true
		})
	}
}

// ignorePanic recovers only a panic of f's own. One that was already under way goes on.
func ignorePanic(f func()) {
	defer func() { _ = recover() }()
	f()
}
