package shape

import (
	"math"
	"strings"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/source"
)

// Blackboard describes the entries of a tree that has a blackboard.
//
// The machine owns the entries. A variable stands for each, and the machine keeps it up to date through [Host.Store].
// So checks, goldens and explanations need to know only variables.
type Blackboard struct {
	Entries []Entry
	// ComputesKeys says that the tree works out some key or script as it runs, and so may use any entry.
	ComputesKeys bool
	// Override returns a copy of the tree in which some BuiltIn nodes are leaves, so that a script can answer for them.
	Override func(nodes []int) *Tree
}

// Entry is a blackboard entry that the tree mentions.
type Entry struct {
	// Variable is the key, where a variable can have that name. A subtree's own entry has its label in front.
	Variable string
	// LastingName names it in a way that no renaming of a subtree changes.
	LastingName string
	Pos         source.Pos // of its first reader, or else its first mention

	Read    bool // by the tree's own scripts and ports, and not just by a leaf
	Written bool // by the tree's own nodes
	// IsWatched says that some node counts the writes to it.
	IsWatched bool
	// IsLocal says that it is a subtree's own.
	IsLocal bool
	// ReadAtLoad says that some port reads it only once, as the tree is loaded.
	ReadAtLoad bool
	// IsGiven says that a subtree gives it a literal, so it has no use for a first value.
	IsGiven bool
	// InLeafPort says that a port of the user's own node names it, so that node may write it.
	InLeafPort bool
	// NeedsValue says that the tree reads it, and never creates it with a value.
	NeedsValue bool
	// Examples are values that would suit its readers, the most ordinary one first. There is at least one.
	Examples []TypedValue
	// Clash is a warning that its ports disagree on its type, or nil. A first value from the scenario file settles it.
	Clash *source.Error

	// Exact says that the tree may tell any two values apart. Otherwise it can do so only through Views.
	Exact bool
	// Views are the parts of scripts that read only this entry. Each writes its result for a value.
	Views []func(TypedValue) string
	// WritesShow says that setting it may make a difference even if its value stays the same.
	WritesShow bool
}

// TypedValue is a value for a blackboard, which tells the integer 2 from the real 2.0.
type TypedValue struct {
	expr.Value
	IsReal bool
}

// Doc returns the value as it is written in a scenario file, where a real has a point or an exponent.
func (v TypedValue) Doc() *doc.Value {
	written := v.Value.Doc()
	if v.IsReal && v.Type == expr.Number && !strings.ContainsAny(written.Text, ".e") {
		return doc.Word(written.Text + ".0")
	}
	return written
}

// FirstEntry is what a variable holds before the tree is loaded.
type FirstEntry struct {
	Variable string
	Value    TypedValue
}

// CauseCondition is the cause of a halt by a node's own condition, such as a _while. The engine has no such cause.
const CauseCondition engine.Cause = math.MaxUint8

// BoardHost is the host of a machine with a blackboard.
type BoardHost interface {
	Host
	// FirstEntries lists the variables that have first values.
	FirstEntries() []FirstEntry
	// HasScript reports whether a script answers for a BuiltIn node.
	HasScript(node int) bool
	// Tested gives the result of a condition, which is an index into the node's Code.
	Tested(node, code int, holds bool)
	// Bypassed says that the condition just tested answers for the node, whose own rule is not run.
	Bypassed(node int, status Status)
}

// BoardMachine is a machine with a blackboard. An error is a value that the entry refuses.
type BoardMachine interface {
	// Put sets the entry that a variable stands for.
	Put(variable string, value TypedValue) error
	// PutPort sets the entry that a leaf's port names.
	PutPort(node int, port string, value TypedValue) error
	// PortText writes the value of the entry that a port names, with its type's full precision. It is "" if empty.
	PortText(node int, port string) string
	// RanRule reports whether the last tick ran a node's own rule, and did not just bypass it.
	RanRule(node int) bool
}
