// Package btcpp reads BehaviorTree.CPP XML, and ticks it by the rules of that library and of Nav2's nodes.
//
// Those rules differ from the engine's: a fourth answer, statuses that outlive completion, loops inside a tick,
// timers that fire between ticks, and scripts on a blackboard.
//
// A dialect says which rules apply: version 4.10, version 3.8, or those of a scenario file that names no version.
// Each has its own catalog of node types (catalog.go). A node type has a rule, which holds its tick, the outcomes
// that it can have, and what a search may assume of it (rule.go, and one rule_*.go for each family of nodes).
//
// Loading goes in three steps:
//   - A library reads the files into elements (xml.go, documents.go), and finds those that a project leaves unnamed.
//   - It checks each element against its type, which gives a use (check.go).
//   - An expander lays the main tree out as a program, with a private copy of each subtree (expand.go).
//
// A machine runs a program for one agent (machine.go). With a version it has a blackboard. Without one, a port that
// names a key reads a variable of the scenario (variables.go).
package btcpp
