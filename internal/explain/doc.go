// Package explain puts what a tree did into words.
//
// A [Beat] is what one agent did in the last tick or reset, read from the world's log. [Beat.Tree] draws it, and
// [Beat.Why] says why a node ran, was halted or was not reached. [Failure] and [State] use a Beat to show a check
// that failed. A [Story] watches a whole run, such as a counterexample, and tells it in one line for each tick.
package explain
