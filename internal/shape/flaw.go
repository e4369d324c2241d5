package shape

import "github.com/rehearse/rehearse/internal/source"

// Inspector is a program that can find the mistakes which only its format has.
type Inspector interface {
	Flaws() []Flaw
}

// Flaw is a mistake that shows without a tick.
type Flaw struct {
	Rule    string // see package lintrule
	Node    int
	Pos     source.Pos // the node's, or that of one of its settings
	Message string
	IsHint  bool // it may well be meant
	// UnlessSet is the variable of an entry that lacks a value. If the scenario file gives it one, there is no mistake.
	UnlessSet string
}
