// Package native connects the engine to the harness. It reads JSON and YAML trees with their
// positions, and runs them as a [shape.Program].
//
// [Format] is the way in. Loading reads a file into [Specs]: the engine's specs, and where each was
// written. A [Builder] compiles them with the user's Go code ([Code], or [NoCode]) and describes the
// result as a [shape.Tree]. That tree's program runs each agent as an [engine.Agent].
//
// The table in types.go has a row for each of the engine's node types. A row says how a node is
// shown (describe.go), what can become of it (outcomes.go) and how it can be mutated (edits.go).
package native
