// Package script is the script language of BehaviorTree.CPP 4.10, with its quirks.
//
// [Parse] turns a text into a [Script]: lexer.go makes tokens, and parser.go a tree of terms.
// [Script.Run] evaluates that tree on a board. An [Error] from either has its offset in the text.
// uses.go tells, without running a script, which entries it reads and writes.
package script

import "fmt"

// The limits. The library has none, but a tree must not be able to exhaust the stack or the memory.
const (
	MaxLength = 100_000 // bytes of a script, and of a text that a script joins together
	MaxDepth  = 200     // of brackets, signs, assignments and choices within each other
)

// Script is a parsed script.
type Script struct {
	statements []*term
}

// Error is a mistake in a script's syntax, or what the library would throw in running it.
type Error struct {
	Offset  int // in bytes
	Message string
	// Missing is the key whose entry is absent or empty, if that is the cause.
	Missing string
}

func (e *Error) Error() string { return e.Message }

func errorAt(offset int, format string, args ...any) *Error {
	return &Error{Offset: offset, Message: fmt.Sprintf(format, args...)}
}
