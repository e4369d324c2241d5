// Package pure is the function-only flavour of behaviour tree. A [Node] is a
// function of the context, so there is no agent, no memory and no halting:
// whatever must last between ticks is kept on the context.
//
// Every tick begins at the first child, so [Sequence] and [Selector] give the
// same answers and call the same leaves as the engine's reactive nodes. For
// nodes that need memory, such as parallel, cooldown and repeat, make the pure
// tree an action of an engine tree with [Node.Action].
package pure

import (
	"slices"
	"time"

	"github.com/rehearse/rehearse/engine"
)

// Node is a tree. Call it to tick it.
type Node[C any] func(C) engine.Status

// Sequence ticks its children in order until one does not succeed.
func Sequence[C any](children ...Node[C]) Node[C] { return inOrder(engine.Success, children) }

// Selector ticks its children in order until one does not fail.
func Selector[C any](children ...Node[C]) Node[C] { return inOrder(engine.Failure, children) }

// inOrder ticks the children for as long as they answer goesOn.
func inOrder[C any](goesOn engine.Status, children []Node[C]) Node[C] {
	children = slices.Clone(children)
	return func(ctx C) engine.Status {
		for _, child := range children {
			if status := child(ctx); status != goesOn {
				return status
			}
		}
		return goesOn
	}
}

// Inverter swaps its child's success and failure.
func Inverter[C any](child Node[C]) Node[C] {
	return func(ctx C) engine.Status {
		switch status := child(ctx); status {
		case engine.Success:
			return engine.Failure
		case engine.Failure:
			return engine.Success
		default:
			return status
		}
	}
}

// Condition succeeds when test holds, and fails when it does not.
func Condition[C any](test func(C) bool) Node[C] {
	return func(ctx C) engine.Status {
		if test(ctx) {
			return engine.Success
		}
		return engine.Failure
	}
}

// Action answers what run answers.
func Action[C any](run func(C) engine.Status) Node[C] { return run }

// Action returns the tree as one action of an engine tree. This is also how
// the harness runs a pure tree.
func (n Node[C]) Action(name string) engine.Node[C] {
	return engine.Action(name, func(ctx C, _ time.Duration) engine.Status { return n(ctx) })
}
