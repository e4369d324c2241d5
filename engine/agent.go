package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/probe"
)

// Agent is one user of a tree: all that is remembered between ticks. An Agent
// must be used by one goroutine at a time; different agents need no lock.
type Agent[C any] struct {
	tree  *Tree[C]
	mem   []uint32  // cursors, marks, timers and counts: see memory.go
	extra *extra[C] // nil for most agents, which keeps them small
	now   time.Duration
	stamp uint32 // of the latest tick
	at    int32  // the node whose code is being called
	flags flags

	// spareSeed stands in for the generator while the tree never rolls. It fits in the struct's padding.
	spareSeed uint32
}

// extra is the part of an agent that only a generator, custom nodes, an observer,
// an interceptor or a recorder needs.
type extra[C any] struct {
	pcg         rand.PCG
	memories    []customMemory // in the order of Tree.customs
	observe     func(Event)
	intercept   func(Call[C]) Status
	hooks       *probe.Hooks
	tape        probe.Tape[C]
	open        []bool    // by node: the junctions whose start has been reported, and not yet their end
	tickInputs  inputs[C] // the tick's own, while a custom node has replaced them
	pick        int32     // the answer to the CallPick under way
	hookPending bool      // the interceptor has a halt hook or cleanup that it has neither passed on nor answered
}

type flags uint8

const (
	busy flags = 1 << iota // in a tick or a reset
	observed
	intercepted
	resetWanted
	onlyHalting // goes with resetWanted, when the caller asked for a halt
	needsTape   // it has a tape, which has not heard of a tick under way
)

func (f flags) has(flag flags) bool { return f&flag != 0 }

// unwatched reports whether a tick is under way with no observer, no interceptor and no reset waiting.
func (f flags) unwatched() bool { return f == busy }

func (f *flags) set(flag flags, on bool) {
	if on {
		*f |= flag
	} else {
		*f &^= flag
	}
}

// NewAgent returns an agent with nothing running.
func (t *Tree[C]) NewAgent() *Agent[C] {
	a := &Agent[C]{tree: t, mem: make([]uint32, t.words), stamp: stampStep}
	if t.rolls {
		a.ensureExtra().memories = make([]customMemory, len(t.customs))
	}
	return a
}

func (a *Agent[C]) ensureExtra() *extra[C] {
	if a.extra == nil {
		a.extra = new(extra[C])
	}
	return a.extra
}

// Tick walks the tree once and returns the root's answer. Now is the time since
// any fixed start.
//
// If a leaf, a halt hook, the observer or the interceptor panics, all that is
// running is halted, the panic goes on, and the agent stays usable. Tick itself
// panics, naming the node, if a leaf ticks its own agent or answers an invalid status.
func (a *Agent[C]) Tick(ctx C, now time.Duration) (status Status) {
	if a.flags.has(busy | needsTape) {
		a.mustBeIdle("ticked its own agent")
		return a.tapedTick(ctx, now)
	}
	a.flags |= busy
	a.now = now
	a.nextStamp()
	defer func() {
		if !a.flags.has(busy) { // the tick ended normally
			return
		}
		status = Failure
		if !a.flags.has(resetWanted) { // the user's panic is not recovered, so it keeps its stack
			a.haltAfterPanic(ctx)
			return
		}
		thrown := recover()
		if thrown != nil && thrown != (interruption{}) {
			a.haltAfterPanic(ctx)
			panic(thrown)
		}
		a.resetNow(ctx)
	}()
	status = a.walk(ctx, 0)
	if !a.flags.has(resetWanted) {
		a.flags &^= busy
	}
	return status
}

// panicAt panics with an error that names a node and says what it did wrong.
func (a *Agent[C]) panicAt(i int32, misuse string) {
	panic(fmt.Errorf("engine: %s %s", a.tree.describe(i), misuse))
}

// mustBeIdle panics inside a tick or a reset, naming the node whose code is being called.
func (a *Agent[C]) mustBeIdle(misuse string) {
	if a.flags.has(busy) {
		a.panicAt(a.at, misuse)
	}
}

// IsRunning reports whether the node is running at any of its positions,
// those of the copies that [Named] and [HaltFirst] made of it included.
func (a *Agent[C]) IsRunning(node Node[C]) bool {
	for i := range a.tree.nodes {
		if a.tree.nodes[i].def.isOrCopies(node.def) && a.runs(int32(i)) {
			return true
		}
	}
	return false
}

// runs reports whether the node at an index is running, inside a tick or between ticks.
func (a *Agent[C]) runs(i int32) bool {
	n := &a.tree.nodes[i]
	switch {
	case n.junction && a.flags.has(observed):
		return a.extra.open[i]
	case !n.junction && n.kind != kindCondition: // the walk does not mark a condition's start
		return a.stopRuns(n)
	case !a.flags.has(busy):
		return a.tree.isBelow(a.runningStop(n), i)
	default: // inside a tick the cursors are stale
		containsCaller := i <= a.at && a.at < n.end
		return containsCaller || slices.ContainsFunc(n.children, a.runs)
	}
}
