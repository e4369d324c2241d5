package expr

import (
	"time"

	"github.com/rehearse/rehearse/internal/source"
)

// Var is a declared variable.
type Var struct {
	Name     string
	First    Value // its Type is the variable's
	Shared   bool  // all agents have the same value
	Slot     int   // in Env.Own or Env.Shared
	ReadOnly bool
	// OnBoard says that it stands for an entry of the blackboard of some role's tree.
	OnBoard bool
	// Undeclared says that only the tree has it. It has no first value and no type.
	Undeclared bool
	// IsReal says that on a blackboard its numbers are doubles, even whole ones.
	IsReal bool
	Pos    source.Pos
}

// Question is something that a check asks about nodes.
type Question uint8

// The questions, in the order of questionNames and questionTypes.
const (
	AskRunning Question = iota
	AskHalted
	AskStatus
	AskStarts
	AskRunningFor
	AskCalled
)

// IsAboutLastTick reports whether the answer depends on what happened in the last tick, and not just on the state.
func (q Question) IsAboutLastTick() bool { return q == AskHalted || q == AskStatus || q == AskCalled }

// Query is a question about the nodes that a name or path means.
type Query struct {
	Question Question
	Nodes    Nodes
}

// Nodes is, by role, the nodes that a name or path means. A role whose tree lacks it has none.
type Nodes [][]int

// In returns the nodes of one role.
func (n Nodes) In(role int) []int {
	if role >= len(n) {
		return nil
	}
	return n[role]
}

// Env is what expressions read: one agent's view of the world.
type Env struct {
	Own, Shared []Value
	Now         time.Duration
	Agent       string
	Nodes       interface{ Ask(Query) Value }
	Scene       Scene // nil where one agent stands for all

	// BeforeRead, if set, may give a variable its value just before an expression reads it.
	BeforeRead func(*Var)

	// Err is the first arithmetic error. A result means nothing once it is set.
	Err *source.Error
}

// Slot returns where a variable's value is kept.
func (env *Env) Slot(v *Var) *Value {
	if v.Shared {
		return &env.Shared[v.Slot]
	}
	return &env.Own[v.Slot]
}

// Read is Slot for a value that is about to be used.
func (env *Env) Read(v *Var) *Value {
	if env.BeforeRead != nil {
		env.BeforeRead(v)
	}
	return env.Slot(v)
}
