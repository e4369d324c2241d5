package probe

import "time"

// NodeState is what one node remembers between ticks, apart from the memory of custom nodes.
type NodeState struct {
	Node int
	Runs bool
	// Since is when it started. An agent knows that only if HasTimer is set.
	Since    time.Duration
	HasTimer bool
	Passes   int64 // that a repeat or a retry has made
	Finished uint8 // its status, if it is a finished child of a running parallel or random selector
	Cools    bool
	// CoolsFrom is when the time of a cooldown began.
	CoolsFrom time.Duration
}

// EventKind says what happened to a node on a [Tape]. Flight files store these numbers.
type EventKind uint8

// The kinds.
const (
	Succeeded EventKind = iota
	Failed
	Ran // a stop answered running
	Halted
	Hit
	Missed
	Picked // the node is the child that a random selector picked
	// These three end the tick, while the node's code is being called.
	ResetAgent
	HaltedAgent
	Panicked
	Started // it is not stored
)

// Tape hears all that an agent does. C is the agent's context.
type Tape[C any] interface {
	BeginTick(ctx C, now time.Duration)
	Note(kind EventKind, node int)
	// EndTick is called after a panic too.
	EndTick()
	// BeforeReset says that the agent is about to be reset, or only halted, between ticks.
	BeforeReset(onlyHalts bool)
	// Replaced says that the agent has been restored, or moved to another tree.
	Replaced()
}

// Taped is an [Agent] whose context is a C.
type Taped[C any] interface {
	Agent
	// SetTape replaces the agent's tape, and returns the one that it had. It panics inside a tick.
	SetTape(tape Tape[C]) Tape[C]
	// Tree returns the agent's *engine.Tree[C].
	Tree() any
}
