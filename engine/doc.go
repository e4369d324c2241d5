// Package engine runs behaviour trees.
//
// A [Tree] is immutable and shared. An [Agent] holds all that one guard, boss
// or robot remembers between ticks. The caller gives the time and a context of
// its own type C, so the package has no clock, goroutine or global:
//
//	tree, err := engine.New(engine.ReactiveSelector(
//		engine.Sequence(engine.Condition("hurt", (*Guard).Hurt), engine.Action("flee", flee)),
//		engine.Sequence(engine.Action("walk", walk), engine.Wait(2*time.Second)),
//	))
//	brain := tree.NewAgent()
//	brain.Tick(guard, now)
//
// Trees also load from JSON: see [Spec] and [Registry]. [Custom] adds a node
// with a rule of your own.
//
// Halts go deepest first, and every start ends once. docs/nodes.md has all the
// laws, which hold for custom nodes too.
//
// # Node numbers
//
// Events, calls and traces refer to a node by its index in the tree, counted
// depth first from 0. [Tree.Node] and [Tree.Path] describe the node at an index.
package engine
