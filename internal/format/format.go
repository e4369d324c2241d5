// Package format says what a tree format is to the rest of the harness.
//
// A [Format] is one value, made by the format's own package: its extensions, its options in a
// scenario file, and how to load and recognise its trees. Loading takes a [Request] and gives a
// [shape.Tree], whose traits tell other packages all that they need to know of its rules.
// [Files] reads the files of one load. A [Candidate] is a file in a folder, which a format may
// recognise as one of its trees. Package scenario has the list of formats.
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
	// Refusals maps another format's OptionsKey to the reason why that key cannot be used with this format.
	Refusals map[string]string
	// MoveOptions returns a copy of the options with each path replaced by what move makes of it.
	// It returns nil if the options define nodes, because a copy would miss later edits to those nodes.
	MoveOptions func(options *doc.Value, move func(path *doc.Value) *doc.Value) *doc.Value
	// OptionsOfOneTree is the options of a file that an agent with its own tree does not get.
	OptionsOfOneTree []string
	// TakesTypes says that a scenario file's 'types' applies to it.
	TakesTypes bool

	// Load reads a tree. It reports mistakes to the request's Errs.
	Load func(Request) Loaded
	// Recognises reports whether a file is meant to be such a tree, even if it would not load.
	Recognises func(Candidate) bool
}

// Request asks for one tree: the file at Path, the node Inline, or else a tree that is built in Go.
type Request struct {
	*Files
	Path    string
	Inline  *doc.Value
	GoTree  string     // the name of the tree built in Go; "" for the one that has none
	From    source.Pos // where a scenario file asks for it
	Options *doc.Value // nil if none are given
	Types   *doc.Value // the scenario file's 'types', or nil

	// Bare says that there is no scenario file, so the format may assume what its options would say.
	Bare bool
	// StandIns replaces each subtree that a bare tree lacks with an action, instead of reporting an error.
	StandIns bool
	// Robot is for a bare tree.
	Robot Robot
	// HasGoVars says that variables of a Go context are bound.
	HasGoVars bool

	Warnings *source.Errors
	// NeedsCode, if set, takes the place of Errs for the errors that binding Go code could fix.
	NeedsCode *source.Errors
}

// Loaded is a tree, and for a bare one what had to be assumed.
type Loaded struct {
	// Tree is nil, or has only names, after an error.
	Tree *shape.Tree
	// Guesswork, if set, names an assumption that would make the verdict of a search meaningless.
	Guesswork *source.Error
	// Options has maps for init to write under the format's OptionsKey. It takes the first with which the tree runs.
	Options []*doc.Value
	// Root, if set, is what init is to write under 'tree' in place of the path: a use of the tree as a subtree.
	Root *doc.Value
	// Types is what init is to write under 'types', or nil.
	Types *doc.Value
	// Choices says, a sentence at a time, what those options assume.
	Choices []string
	Release Release

	Includes Includes // of any tree, bare or not
}

// Includes is what is in doubt of the other files that a tree is made of.
type Includes struct {
	Missing []string // those that were not found, as it writes them
	Sought  []string // those that a search or an absolute path led to, and that may so lie anywhere
	Rivals  []string // those that were passed over, though they too have a subtree that was searched for
}

// Release is what a bare tree shows of the release of Nav2 that it is for. It is zero unless there are several.
type Release struct {
	Taken  string
	IsTold bool // by the tree or by the user; otherwise it is only the likeliest
	// Other, if set, is a release that the tree may as well be for, and on which Node acts otherwise.
	Other string
	Node  int
}

// Robot is what the user says of the software that a bare tree runs on. Either may be "".
type Robot struct {
	Nav2      string // a release that must be followed
	RosDistro string // the environment's ROS_DISTRO, which may not suit the tree
}
