// Package engine runs behaviour trees.
//
// You put [Node] values together and compile them to a [Tree], which is
// immutable and shared. An [Agent] has all that one guard, boss or robot
// remembers between ticks. You give each tick the time and a context of your own
// type C, so the package has no clock, goroutine or global:
//
//	tree, err := engine.New(engine.ReactiveSelector(
//		engine.Sequence(engine.Condition("hurt", (*Guard).Hurt), engine.Action("flee", flee)),
//		engine.Sequence(engine.Action("walk", walk), engine.Wait(2*time.Second)),
//	))
//	if err != nil {
//		return err
//	}
//	brain := tree.NewAgent()         // once for each guard
//	status := brain.Tick(guard, now) // once a frame
//
// A tick answers a [Status]: [Success], [Failure], or [Running] if the work goes
// on in the next tick. After a success or a failure, the next tick starts the
// tree again. Different agents of one tree may tick on different goroutines with
// no lock.
//
// # Nodes
//
// A leaf has no child:
//
//   - [Condition] succeeds or fails by a test of yours.
//   - [Action] answers what a function of yours answers.
//   - [Wait] runs for a time, and then succeeds. [WaitFor] asks the context how long.
//
// A composite has a list of children:
//
//   - [Sequence] ticks them in order while they succeed, and [Selector] while they
//     fail. Both resume a running child without asking the earlier ones again.
//   - [ReactiveSequence] and [ReactiveSelector] begin at the first child on every
//     tick, so an earlier child can take over from a running one.
//   - [Parallel] ticks them all, and counts their answers.
//   - [RandomSelector] tries them in a random order, which [Weighted] can bias.
//
// A decorator has one child:
//
//   - [Invert] and [Succeed] change its answer.
//   - [Repeat] and [Retry] run it again.
//   - [Timeout] limits how long it runs, and [Cooldown] and [CooldownFrom] how often.
//   - [Chance] runs it with a probability. Give each agent its own [Agent.Seed].
//   - [Finally] calls a cleanup when it ends.
//
// [Named] gives any node a name for traces.
//
// # Halts and resets
//
// A running node that the tree abandons is halted: when a reactive node turns to
// an earlier child, a timeout runs out, or a parallel finishes. [OnHalt] gives an
// action a hook in which to stop its work:
//
//	engine.Action("walk", walk, engine.OnHalt((*Guard).StopWalking))
//
// A reactive node ticks the new branch before it halts the old one, unless it is
// made with [HaltFirst]. [Agent.Reset] halts everything and clears the agent's
// memory; [Agent.Halt] keeps its cooldowns. If your code panics in a tick, all that
// runs is halted, the panic goes on to the caller, and the agent stays usable.
//
// In every tree, children are halted before their parents, and each start of a
// node is followed by exactly one success, failure or halt.
//
// # Custom nodes
//
// [Custom] makes a leaf, decorator or composite from a [Rule] of your own. The
// rule ticks and halts its children through a [Run]. One rule serves every agent,
// so it keeps its memory in [State] or [Lasting], never in a captured variable.
// [Run.TickWith] and [Run.TickAt] give a child another context or another time.
//
// # Trees as data
//
// A [Spec] is a tree as JSON or YAML. A [Registry] gives its names their code:
//
//	var spec engine.Spec
//	if err := json.Unmarshal(data, &spec); err != nil {
//		return err
//	}
//	registry := engine.Registry[*Guard]{
//		Conditions: map[string]func(*Guard) bool{"hurt": (*Guard).Hurt},
//		Actions:    map[string]func(*Guard, time.Duration) engine.Status{"flee": flee},
//	}
//	tree, err := registry.Build(&spec)
//
// The error is a [BuildErrors], which lists every mistake with its path.
// [Tree.Spec] turns any tree back into data.
//
// A leaf or a subtree can have ports, which are its settings. Register one with a
// struct of them by [WithPorts], in [Registry.Leaves] or [Registry.GoTrees].
//
// # Watching an agent
//
// [Agent.Trace] shows what each node answered on the last tick, and is always on.
// [Agent.Observe] reports each start, end and halt as an [Event]. [Agent.Intercept]
// lets a test answer in place of the leaves.
//
// Events, calls and traces refer to a node by its index in the tree, counted
// depth first from 0. [Tree.Node] and [Tree.Path] describe the node at an index.
//
// # Saving an agent
//
// [Agent.MarshalBinary] writes a snapshot that [Agent.UnmarshalBinary] restores,
// in this release or a later one. Save the game's clock with it. [Agent.Clone]
// makes a copy in memory, for rollback.
//
// [Agent.AppendKey] and [Agent.RestoreKey] are not for saving. They serve tools
// that search over an agent's states.
//
// # Editing a tree that is in use
//
// [Agent.MoveTo] puts an agent on an edited tree: what remains keeps running, and
// what has gone is halted. [Agent.MarshalMovable] and [Agent.UnmarshalMovable] do
// the same for a saved game.
//
// The repository's docs/nodes.md has the JSON keys of each node, and all the laws.
package engine
