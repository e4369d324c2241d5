// Package format says what a tree format is to the rest of the harness.
//
// A [Format] is one value, made by the format's own package: its extensions, its options in a
// scenario file, and how to load and recognise its trees. Loading takes a [Request] and gives a
// [shape.Tree], whose traits tell other packages all that they need to know of its rules.
// Package scenario has the list of formats.
package format

import (
	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Format is one way to write a tree.
type Format struct {
	// Extensions are in lower case, each with its dot.
	Extensions []string

	// OptionsKey is the key of a scenario file that holds this format's options.
	OptionsKey string
	// OptionsComment explains that key in the file that init writes.
	OptionsComment string
	// Refusals has, by another format's OptionsKey, why it cannot go with this one.
	Refusals map[string]string
	// MoveOptions returns a copy of the options with each path replaced by what move makes of it.
	// It returns nil if they hold nodes, as a copy of those would not be mended with the tree.
	MoveOptions func(options *doc.Value, move func(path *doc.Value) *doc.Value) *doc.Value

	// Load reports its mistakes to the request.
	Load func(Request) Loaded
	// Recognises reports whether a file is meant to be such a tree, even if it would not load.
	Recognises func(Candidate) bool
}

// Request asks for one tree: the file at Path, the node Inline, or else the tree that is built in Go.
type Request struct {
	*Files
	Path    string
	Inline  *doc.Value
	From    source.Pos // where a scenario file asks for it
	Options *doc.Value // nil if none are given

	// Bare says that there is no scenario file, so the format may assume what its options would say.
	Bare bool
	// StandIns has an action stand in for each subtree of a bare tree that cannot be found.
	StandIns bool
	// HasGoVars says that variables of a Go context are bound.
	HasGoVars bool

	Warnings *source.Errors
	// NeedsCode, if set, gets the errors that Go code could mend, in place of Errs.
	NeedsCode *source.Errors
}

// Loaded is a tree, and for a bare one what had to be assumed.
type Loaded struct {
	// Tree is nil, or has only names, after an error.
	Tree *shape.Tree
	// Guesswork, if set, says which assumption leaves no ground for a search's verdict.
	Guesswork *source.Error
	// Starters are for init to try, in order, until the first tick goes through.
	Starters []Starter
}

// Starter is one choice of first scripts and options for a tree.
type Starter struct {
	Actions    shape.Status // what every action answers
	Conditions bool         // what every condition answers
	Options    *doc.Value   // a map
}
