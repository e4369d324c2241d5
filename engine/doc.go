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
// # Laws
//
// These hold for every tree, custom nodes included.
//
//  1. A node is halted after its running descendants; siblings go left to right.
//  2. A node that finishes or is halted leaves nothing running below it, and no [State].
//  3. Every start ends once: by success, failure or halt.
//  4. A running node's parent is running.
//  5. After a reset an agent behaves as a new one, but its random generator is not rewound.
//  6. Agents are independent, and the same inputs give the same run.
//  7. No built-in node ticks a child twice in one tick.
//  8. Memory belongs to a position: a node value used twice has two memories.
//
// # Node numbers
//
// Events, calls and traces refer to a node by its index in the tree, counted
// depth first from 0. [Tree.Node] and [Tree.Path] describe the node at an index.
package engine
