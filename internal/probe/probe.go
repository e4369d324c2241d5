// Package probe is how a search or a recorder reaches inside the machines that run trees.
//
// The engine imports it, so that none of this has to be exported there. It needs only the standard library.
package probe

import "time"

// Hooks is what a search attaches to one agent's machine. A func may be nil.
type Hooks struct {
	// Loose says, by node, whose timers RunsOut answers for. A state key leaves out their ages. It may be nil.
	Loose []bool
	// RunsOut says whether a loose timer has run out. Truly is what the clock says.
	RunsOut func(node int, truly bool) bool
	// MergePoint says that the rest of the tick depends only on a node, the machine's tick key and its host.
	// If it returns true, the machine ends the tick in any way it likes: it will be restored before it is used again.
	MergePoint func(node int) (endsTick bool)
	// BeforeUse is called before the machine reads or writes the blackboard entry that a variable stands for.
	BeforeUse func(variable string)
	// Escaped says that a custom node has done something which a state key cannot hold.
	Escaped func(node int, how Escape)
	// Enters says that a node is ticked whose real code may have more ports than its rule here.
	Enters func(node int)
	// Guesses says that an entry of unknown type has taken a text for a number or a bool.
	Guesses func(text string)

	// Runs takes the place of each script in the tree's own language, and gives a condition's result.
	Runs func(node, code int) bool
	// Decides says whether a stub does something that its branch could. It must be set if the tree has stubs.
	Decides func(node int, what StubChoice) bool
	// HaltsIdle says that a stub is halted though it is not running.
	HaltsIdle func(node int)
}

// StubChoice is something that a branch of a BehaviorTree.CPP tree may do, beside answering.
type StubChoice string

// The choices.
const (
	Wakes StubChoice = "wakes" // it asks for the root to be ticked again
	// TimerWakes is the same before a tick, for the timers in all stubs. It is asked of the root.
	TimerWakes StubChoice = "a timer wakes"
	// These say what it is stored as after a skip.
	StaysRunning StubChoice = "stays running"
	BecomesIdle  StubChoice = "becomes idle"
)

// RunsScripts accepts nil hooks.
func (h *Hooks) RunsScripts() bool { return h != nil && h.Runs != nil }

// IsLoose accepts nil hooks.
func (h *Hooks) IsLoose(node int) bool { return h != nil && h.Loose != nil && h.Loose[node] }

// Escape is what a custom node did.
type Escape string

// The escapes, in the words of a message.
const (
	Draws        Escape = "draws a random number"
	ShiftsTime   Escape = "ticks a child at another time"
	GivesContext Escape = "ticks a child with another context"
	Unsavable    Escape = "has memory that cannot be saved"
)

// Machine is what a search needs of a machine, beside its state key.
type Machine interface {
	// Attach gives the machine its hooks. It must come before the first tick.
	Attach(hooks *Hooks)
	// AppendTickKey is a state key for a merge point. It cannot be restored.
	AppendTickKey(dst []byte) []byte
	// EachNumber visits each age and each count of passes that the state key holds.
	EachNumber(now time.Duration, visit func(node int, number int64, isAge bool))
}

// Agent is an agent of the engine.
type Agent interface {
	Machine
	// AppendMemories appends the memory of the custom nodes, which the engine's own state key leaves out.
	AppendMemories(dst []byte) []byte
	// RestoreMemories reads what AppendMemories wrote.
	RestoreMemories(saved []byte)
	// AppendStates appends, between ticks, the state of each node that has any, in the order of the tree.
	AppendStates(dst []NodeState) []NodeState
	// Resume gives a new agent some states, as of the time of its last tick. The nodes above a running one run too.
	// It passes over a node that cannot run, or cannot beside an earlier one.
	Resume(now time.Duration, states []NodeState)
}

// Open takes an *engine.Agent of any context type. The engine sets it.
var Open func(agent any) Agent
