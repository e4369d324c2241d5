package harness

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/native"
)

// Binding is the Go code that scenario files drive. A leaf runs its real code
// unless the file gives it a script; default_leaf covers only leaves that have neither.
type Binding[C any] struct {
	// New makes one agent's context, afresh for each scenario. It or NewAgent is required.
	New func() C
	// Join, if set, is then given all of a scenario's agents, to make what they share.
	Join func(names []string, contexts []C)
	// Registry has the leaves, subtrees and custom types that a file's tree names.
	Registry engine.Registry[C]
	// Tree is used by files that have no "tree" of their own.
	Tree *engine.Tree[C]
	// Vars are the parts of the context that files can set and read.
	Vars []Var[C]

	// NewAgent is a New that is told which agent it makes, and the file's seed.
	NewAgent func(AgentInfo) C
	// Trees has a tree for each kind of agent. A "tree" in a file can name one.
	// In a file with no tree, an agent gets the one with the name of its entry under "agents", or else Tree.
	Trees map[string]*engine.Tree[C]
	// BeforeTick is called before the agents tick, after the step's changes and the file's "world".
	BeforeTick func(Scene[C])
	// AfterTick is called when all agents have ticked, before any invariant or check.
	AfterTick func(Scene[C])
	// Commands are the functions that a step can call with "do".
	Commands []Command[C]

	// VarsAreState vouches that the code keeps nothing between ticks but in each [Field] of Vars
	// and in its custom nodes' memory. [Explore] can then prove invariants, on that assumption.
	VarsAreState bool
}

// AgentInfo tells [Binding.NewAgent] which agent to make.
type AgentInfo struct {
	Name  string // such as "grunt_2"
	Kind  string // the name of its entry under "agents", such as "grunt"; "" if the file gives only a count
	Index int    // its place in the order of ticks, from 0
	Seed  uint64 // the file's. With Index it can seed a generator for each agent.
}

// Scene is what a hook sees of a scenario. The lists are in the order of ticks, and must not be changed.
type Scene[C any] struct {
	Names    []string
	Contexts []C
	Now      time.Duration // the time of the tick
	Dt       time.Duration // since the tick before; 0 at the first
}

// Bind has scenario files drive Go code, on one goroutine. A mistake in the
// binding, such as a nil New, is an error of every file that is loaded with it.
func Bind[C any](binding Binding[C]) Option {
	bound := &boundCode[C]{Binding: binding}
	code := &native.Code[C]{Registry: binding.Registry, Tree: binding.Tree, Trees: binding.Trees, World: bound}
	mistake := func(format string, args ...any) { code.Mistakes = append(code.Mistakes, fmt.Sprintf(format, args...)) }
	switch {
	case binding.New == nil && binding.NewAgent == nil:
		mistake("the Binding has no New, to make each agent's context")
	case binding.New != nil && binding.NewAgent != nil:
		mistake("the Binding has both New and NewAgent; give it one")
	}
	for _, kind := range slices.Sorted(maps.Keys(binding.Trees)) {
		if binding.Trees[kind] == nil {
			mistake("Binding.Trees[%q] is nil", kind)
		}
	}
	for i, v := range binding.Vars {
		if err := v.check(bound.fields); err != nil {
			mistake("Binding.Vars[%d]: %v", i, err)
			continue
		}
		bound.fields = append(bound.fields, v.field)
		code.Fields = append(code.Fields, v.field.Var)
	}
	for i, command := range binding.Commands {
		if err := command.check(binding.Commands[:i]); err != nil {
			mistake("Binding.Commands[%d]: %v", i, err)
		}
	}
	return func(c *config) { c.Code = code }
}
