// Package explore searches for the shortest input that breaks an invariant, or proves that there is none.
//
// [File] gives a [Result], with a [Finding] for each invariant and an [Example] for each that is broken.
// It works in four steps:
//
//  1. It divides the file into parts, each with some of the agents and invariants (divide.go). A part has
//     targets, such as "this invariant is broken" or "this node runs" (target.go, goals.go).
//  2. It walks over each part's states breadth first (walk.go), in passes that run side by side (search.go).
//  3. If that leaves a target open, it goes on with seeded random runs (random.go).
//  4. It draws the verdicts (verdict.go). Each example is replayed as a scenario, and shrunk (shrink.go).
//
// Both searches move the world that scenarios run in. A stepper makes each move, and asks a picker for
// every choice in it. The odometer is the picker that tries every combination, and the randomPicker the
// one that samples them.
//
// # Why a proof is sound
//
// A pass has every run that the real world has, and a loose pass has others too. So a target is impossible if
// one pass made every move from every state that it found, and none hit the target. Nor can a target take fewer
// ticks than it does in a pass. A proof also needs a fault to be impossible, as what lies beyond one is unknown.
// The reverse is never trusted: a hit counts only once the real world has repeated it (pass.go).
//
// Each saving has its argument where it is made:
//
//   - States with equal state keys are one state ([sim.StateCodec]).
//   - Agents that cannot affect each other are searched apart (divide.go).
//   - Of the values that no expression can tell apart, only one is tried (input.go).
//   - An input is chosen when it is first read, and forgotten afterwards (lazy.go).
//   - An input is set only once between two ticks, unless an earlier write can show (repeated_writes.go).
//   - A tick ends where it joins one that has been followed already (merge.go).
//   - Variables that cannot affect a target are left out (cone.go), and such branches stand still (branches.go).
//   - A counter stops just past the constants that it is compared with (caps.go).
//   - A loose timer may run out at any tick (loose_timers.go).
//   - A loose input may change within a tick (loose_inputs.go).
//
// Bound Go code gets a walk only if its binding vouches for it, and that claim is checked (claim.go).
//
// # Other searches
//
// [Reach] uses the same passes, with the outcomes of nodes for targets (outcomes.go).
// [Compare] moves two worlds in step on the same inputs, and looks for a move in which they act differently (pair.go).
package explore
