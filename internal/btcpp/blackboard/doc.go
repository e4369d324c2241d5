// Package blackboard is BehaviorTree.CPP's blackboard, with the quirks of versions 4.10 and 3.8.
//
// A [Value] is a text, a real, an integer or nothing. An [Entry] holds one under a key, and has a [Type] that
// limits what may replace it.
//
// The main tree has the root board, and each use of a subtree has another. A [Layout] says how a key leads from
// one board to the next. It is made at load, and all agents share it. [Boards] has one agent's entries.
//
// An error from this package stands for an exception that the library would throw.
package blackboard
