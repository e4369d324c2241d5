package shape

import (
	"time"

	"github.com/rehearse/rehearse/internal/expr"
)

// Binding is the user's Go code, as far as it belongs to a whole world and not to one tree.
type Binding interface {
	// Contexts makes the Go contexts of one world's agents.
	Contexts(agents []Identity) Contexts
	// Commands lists what a step's 'do' can call.
	Commands() []Command
	// VarsAreState says that the user vouches for the code: its fields and its nodes' memory are all of its state.
	VarsAreState() bool
}

// Identity says who an agent is.
type Identity struct {
	Name  string
	Kind  string // the name of its entry under 'agents'; "" if they are only counted
	Index int    // among the file's agents
	Seed  uint64 // the file's
}

// Command is a function of the user's that a step can call for an agent.
type Command struct {
	Name   string
	Params []Param
}

// Param is a parameter of a command.
type Param struct {
	Type expr.Type
	// Check returns an error for a value of that type which the Go parameter cannot hold.
	Check func(expr.Value) error
}

// Contexts is the Go values of one world's agents. A place is an index into the list that they were made for.
// Its methods panic with whatever the user's code throws.
type Contexts interface {
	// Of returns an agent's context. Only its tree's program knows the type.
	Of(place int) any
	Get(place, field int) expr.Value
	Set(place, field int, value expr.Value) error
	Do(place, command int, args []expr.Value)
	// BeforeTick and AfterTick report whether there was a hook to call.
	BeforeTick(now, dt time.Duration) bool
	AfterTick(now, dt time.Duration) bool
}

// ContextHost is the host of a machine that runs Go code.
type ContextHost interface {
	// Context returns what [Contexts.Of] has for the agent.
	Context() any
}

// Restorer is a machine that can be saved as a game would save it.
type Restorer interface {
	Snapshot() ([]byte, error)
	// Restore returns the time of the saved agent's last tick, and its running nodes.
	Restore(snapshot []byte) (now time.Duration, running []int, err error)
}
