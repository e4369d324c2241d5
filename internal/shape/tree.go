package shape

import (
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/source"
)

// Tree is a tree's nodes, depth first, and the program that runs it.
type Tree struct {
	Nodes   []Node
	Program Program
	Traits
	// NamesOnly says that the tree has errors. Its nodes are only listed, so it has no paths and no program.
	NamesOnly bool

	// Reads is the ports that name a variable, in a tree without a blackboard.
	Reads []Read
	// Blackboard is nil if the tree has none.
	Blackboard *Blackboard
	// Used is the names of the subtrees that are part of the tree.
	Used []string
	// Unused is the subtrees that are defined but are no part of it.
	Unused []Subtree
	// UnusedLeaves is the names of leaves that only unused subtrees have.
	UnusedLeaves []string

	byName map[string][]int // by label, and by script name
	byType map[string][]int // the nodes that have no name, by folded type
	titles *titleCache
}

// Traits is how one format's rules differ from another's, as far as other packages need to know.
type Traits struct {
	// Skips says that a node can answer skipped.
	Skips bool
	// ShowsPorts says that nodes of one name may differ only in their ports, so a failure shows the ports.
	ShowsPorts bool
	// ParallelsCanHang says that a parallel finishes only by meeting a threshold,
	// and that a threshold greater than the number of children means all of them.
	ParallelsCanHang bool
	// FavoursIfThen says that by custom a guard is often asked only once, and an action often answers at once.
	FavoursIfThen bool
	// RunsUnwatched says that its machines can serve a [LeafWatcher], and that a run has no effect outside its world.
	RunsUnwatched bool
	// GoesForward says that a tick goes through the nodes in order, but below one that picks a child.
	// And a node affects the others only by its answer, unless it is below a HaltFirst.
	GoesForward bool
	// IsNative says that the engine runs it, so that its machines are each a [Resumer].
	IsNative bool
	// TicksInReset says that a reset can tick nodes, as it does the handler of a TryCatch.
	TicksInReset bool
	// ResetChangesNew says that a reset can change even an agent which has never ticked, as an _onHalted does.
	ResetChangesNew bool
	// ResetKeepsMemory says that an agent which has been reset may differ from a new one.
	ResetKeepsMemory bool
}

// Read is a port that names a variable.
type Read struct {
	Variable string
	Pos      source.Pos
	What     string     // the port, for a message
	Example  expr.Value // a value that the port accepts
	Optional bool       // the variable may be missing
	Writes   bool       // the port sets the variable
}

// Subtree is a named tree.
type Subtree struct {
	Name   string
	Pos    source.Pos
	NoLint []string
	// MayBeMain says that its file names no main tree, so a program may run it by its name.
	MayBeMain bool
}

// NewTree makes a tree of nodes that are in depth-first order and have their Parent set.
// It fills in their Children, End and Depth.
func NewTree(nodes []Node) *Tree {
	t := &Tree{Nodes: nodes, byName: map[string][]int{}, byType: map[string][]int{}, titles: &titleCache{}}
	for i := range nodes {
		t.linkToParent(i)
		t.indexNames(i)
	}
	// A node ends where its last child does, so children go first.
	for i := range slices.Backward(nodes) {
		n := &nodes[i]
		n.End = i + 1
		if len(n.Children) > 0 {
			lastChild := n.Children[len(n.Children)-1]
			n.End = nodes[lastChild].End
		}
	}
	return t
}

func (t *Tree) linkToParent(i int) {
	n := &t.Nodes[i]
	if n.Parent < 0 {
		return
	}
	parent := &t.Nodes[n.Parent]
	n.Depth = parent.Depth + 1
	parent.Children = append(parent.Children, i)
}

func (t *Tree) indexNames(i int) {
	n := &t.Nodes[i]
	t.byName[n.Label] = append(t.byName[n.Label], i)
	if n.Name == "" && n.ID == "" {
		folded := source.Fold(n.Type)
		t.byType[folded] = append(t.byType[folded], i)
	}
	// A finally's ID names its cleanup, not the node.
	if n.ID != "" && n.ID != n.Label && n.Kind != Finally {
		t.byName[n.ID] = append(t.byName[n.ID], i)
	}
}

// SetProgram gives the tree its program, and each node its Can.
func (t *Tree) SetProgram(program Program) {
	t.Program = program
	outcomes := program.Outcomes(func(int) Outcomes { return AnyAnswer })
	for i, can := range outcomes {
		t.Nodes[i].Can = can
	}
}

// PortVars lists the variables that the tree's ports read.
func (t *Tree) PortVars() []string {
	names := make([]string, len(t.Reads))
	for i, read := range t.Reads {
		names[i] = read.Variable
	}
	return names
}

// PointsInto reports whether any of the tree's positions is in a file.
func (t *Tree) PointsInto(file *source.File) bool {
	return slices.ContainsFunc(t.Nodes, func(n Node) bool { return n.Pos.File == file }) ||
		slices.ContainsFunc(t.Reads, func(r Read) bool { return r.Pos.File == file }) ||
		slices.ContainsFunc(t.Unused, func(s Subtree) bool { return s.Pos.File == file })
}

// Contains reports whether a node, or any below it, passes a test.
func (t *Tree) Contains(i int, test func(*Node) bool) bool {
	for below := i; below < t.Nodes[i].End; below++ {
		if test(&t.Nodes[below]) {
			return true
		}
	}
	return false
}
