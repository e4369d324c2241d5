package engine

import "sync"

// Tree is a compiled tree. It is immutable, so any number of agents on any
// goroutines can share it.
type Tree[C any] struct {
	nodes         []node[C] // depth first
	words         int32     // the length of an agent's memory
	customs       []int32   // the nodes with memoryCustom
	lastingTimers []int32   // the nodes with memoryLastingTime
	rolls         bool      // some node may draw from the generator, as any custom node may

	fingerprint func() fingerprint // computed on first use
	moves       moveCache
}

// New compiles a tree. Its error is a [BuildErrors].
func New[C any](root Node[C]) (*Tree[C], error) {
	if errs := checkLimits(root.def); errs != nil {
		return nil, errs
	}
	c := checker[C]{seen: map[*def]bool{}}
	c.check(root.def, nil)
	if c.errs != nil {
		return nil, c.errs
	}
	t := compile[C](root.def)
	t.fingerprint = sync.OnceValue(t.computeFingerprint)
	return t, nil
}

// Must returns the tree, or panics with the error. It suits trees that are fixed in code.
func Must[C any](tree *Tree[C], err error) *Tree[C] {
	if err != nil {
		panic(err)
	}
	return tree
}

// Len returns the number of nodes.
func (t *Tree[C]) Len() int { return len(t.nodes) }

// NodeInfo describes one position in a tree.
type NodeInfo struct {
	Parent int    // -1 for the root
	Type   string // as in JSON, such as "reactiveSelector"
	Name   string
	Label  string // what a trace shows: the name, or else the type
	Source *Spec  // the data it was built from; nil for a node built in code

	// File and Line are where Go code called the node's constructor. File is "" for a node made from data alone.
	File string
	Line int

	Custom    bool // it follows a [Rule]
	Condition bool // it is a condition, or a custom leaf that says it is one
	Instant   bool // it is a condition, or was made by [Instant]
}

// Node describes the node at an index, from 0 to Len()-1.
func (t *Tree[C]) Node(index int) NodeInfo {
	n := &t.nodes[index]
	file, line := n.def.site.position()
	return NodeInfo{
		Parent:    int(n.parent),
		Type:      n.def.typeName(),
		Name:      n.def.name,
		Label:     n.def.label(),
		Source:    n.def.source,
		File:      file,
		Line:      line,
		Custom:    n.kind == kindCustom,
		Condition: n.def.isCondition(),
		Instant:   n.def.isInstant(),
	}
}

// Path returns the path of the node at an index, such as "$.children[1].child".
func (t *Tree[C]) Path(index int) string { return t.pathOf(int32(index)).String() }

// Spec returns the tree as data that its registry can build again. Subtrees from
// data are expanded, and their ports filled in. A custom type, or a subtree built
// in Go, is given as it was written. For one spec a node, see [Tree.NodeSpecs].
func (t *Tree[C]) Spec() *Spec { return t.nodes[0].def.toSpec() }

// describe names a node in a message, by its path and its label.
func (t *Tree[C]) describe(i int32) string {
	return t.pathOf(i).String() + " (" + t.nodes[i].def.label() + ")"
}

// firstChild returns the index of a node's first child. Nodes are numbered depth first.
func firstChild(i int32) int32 { return i + 1 }

// isBelow reports whether node i is strictly below node top.
func (t *Tree[C]) isBelow(i, top int32) bool { return top < i && i < t.nodes[top].end }

// isJunction accepts noNode, the root's parent.
func (t *Tree[C]) isJunction(i int32) bool { return i != noNode && t.nodes[i].junction }

// endsParent reports whether a child's answer ends the walk of the junction that is its parent.
func (t *Tree[C]) endsParent(child int32, answer Status) bool {
	parent := &t.nodes[t.nodes[child].parent]
	isLastChild := t.nodes[child].end == parent.end
	return isLastChild || answer != parent.kind.traits().goesOn
}

// firstStopBefore returns the stop at which the walk over a gate's earlier siblings begins.
func (t *Tree[C]) firstStopBefore(gate int32) int32 { return t.nodes[t.nodes[gate].parent].first }
