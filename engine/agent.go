package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
)

// Agent is one user of a tree: all that is remembered between ticks. An Agent
// must be used by one goroutine at a time; different agents need no lock.
type Agent[C any] struct {
	tree  *Tree[C]
	mem   []uint32
	extra *extra[C] // nil for most agents, which keeps them small
	now   time.Duration
	stamp uint32
	at    int32 // the node whose code is being called
	flags flags
}

type extra[C any] struct {
	pcg       rand.PCG
	memories  []customMemory
	observe   func(Event)
	intercept func(Call[C]) Status
	open      []bool // by node: the junctions whose start the observer has heard
	hookOwed  bool   // the interceptor has a halt hook or cleanup that it has neither passed on nor answered
}

// flags is exactly busy during an ordinary tick, which is all that the walk asks.
type flags uint8

const (
	busy flags = 1 << iota
	observed
	intercepted
	resetWanted
)

// NewAgent returns an agent with nothing running.
func (t *Tree[C]) NewAgent() *Agent[C] {
	a := &Agent[C]{tree: t, mem: make([]uint32, t.words), stamp: stampStep}
	if t.random {
		a.extras().memories = make([]customMemory, len(t.customs))
	}
	return a
}

func (a *Agent[C]) extras() *extra[C] {
	if a.extra == nil {
		a.extra = new(extra[C])
	}
	return a.extra
}

// Seed seeds the agent's generator, a math/rand/v2 PCG. Agents start with the
// seed (0, 0), so give each its own, or all will roll alike.
func (a *Agent[C]) Seed(seed1, seed2 uint64) {
	if a.tree.random {
		a.extra.pcg.Seed(seed1, seed2)
	}
}

func (a *Agent[C]) float64() float64 { return float64(a.extra.pcg.Uint64()>>11) / (1 << 53) }

// Tick walks the tree once and returns the root's answer. Now is the time since
// any fixed start.
//
// If a leaf, a halt hook, the observer or the interceptor panics, all that is
// running is halted, the panic goes on, and the agent stays usable. Tick itself
// panics, naming the node, if a leaf ticks its own agent or answers an invalid status.
func (a *Agent[C]) Tick(ctx C, now time.Duration) (status Status) {
	if a.flags&busy != 0 {
		a.blame(a.at, "ticked its own agent")
	}
	a.flags |= busy
	a.now = now
	a.nextStamp()
	defer func() {
		if a.flags&busy == 0 {
			return
		}
		status = Failure
		if a.flags&resetWanted == 0 {
			a.haltAfterPanic(ctx)
			return
		}
		if thrown := recover(); thrown != nil && thrown != (interruption{}) {
			a.haltAfterPanic(ctx)
			panic(thrown)
		}
		a.reset(ctx)
	}()
	status = a.walk(ctx, 0)
	if a.flags&resetWanted == 0 {
		a.flags &^= busy
	}
	return status
}

// Reset halts all that is running, deepest first, and forgets everything but
// the generator.
//
// Called from inside a tick, it takes effect when the calling leaf returns: no
// other leaf is called, and the tick answers failure.
func (a *Agent[C]) Reset(ctx C) {
	inside := a.flags&busy != 0
	a.flags |= busy | resetWanted
	if !inside {
		a.reset(ctx)
	}
}

// interruption unwinds a tick in which the agent was reset. Only Tick recovers it.
type interruption struct{}

// checkReset follows every call of the user's code.
func (a *Agent[C]) checkReset() {
	if a.flags&resetWanted != 0 {
		panic(interruption{})
	}
}

func (a *Agent[C]) blame(i int32, deed string) {
	panic(fmt.Errorf("engine: %s (%s) %s", a.tree.Path(int(i)), a.tree.nodes[i].def.label(), deed))
}

// IsRunning reports whether the node is running at any of its positions,
// those of the copies that [Named] and [HaltFirst] made of it included.
func (a *Agent[C]) IsRunning(node Node[C]) bool {
	for i := range a.tree.nodes {
		if a.tree.nodes[i].def.is(node.def) && a.runs(int32(i)) {
			return true
		}
	}
	return false
}

func (a *Agent[C]) runs(i int32) bool {
	n := &a.tree.nodes[i]
	switch {
	case n.junction && a.flags&observed != 0:
		return a.extra.open[i]
	case !n.junction && n.kind != kindCondition:
		return a.stopRuns(n)
	case a.flags&busy == 0:
		return a.tree.below(a.held(n), i)
	default: // inside a tick the cursors are stale
		return a.at >= i && a.at < n.end || slices.ContainsFunc(n.children, a.runs)
	}
}
