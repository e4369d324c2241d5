package engine

import (
	"iter"
	"slices"
	"sync"
)

// Tree is a compiled tree. It is immutable, so any number of agents on any
// goroutines can share it.
type Tree[C any] struct {
	nodes     []node[C] // depth first
	words     int32     // of an agent's memory
	customs   []int32
	cooldowns []int32
	random    bool // some node may roll

	fingerprint func() fingerprint
}

// New compiles a tree. Its error is a [BuildErrors].
func New[C any](root Node[C]) (*Tree[C], error) {
	if errs := checkLimits(root.def); errs != nil {
		return nil, errs
	}
	c := checker[C]{seen: map[*def]bool{}}
	if c.check(root.def, nil); c.errs != nil {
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
}

// Node describes the node at an index, from 0 to Len()-1.
func (t *Tree[C]) Node(index int) NodeInfo {
	n := &t.nodes[index]
	return NodeInfo{int(n.parent), n.def.typeName(), n.def.name, n.def.label(), n.def.spec}
}

// Path returns the path of the node at an index, such as "$.children[1].child".
func (t *Tree[C]) Path(index int) string { return t.route(int32(index)).String() }

func (t *Tree[C]) route(i int32) *route {
	parent := t.nodes[i].parent
	if parent == none {
		return nil
	}
	nth, _ := slices.BinarySearch(t.nodes[parent].children, i)
	return t.nodes[parent].def.routeTo(t.route(parent), nth)
}

// Spec returns the tree as data, with its subtrees expanded.
func (t *Tree[C]) Spec() *Spec { return t.nodes[0].def.toSpec() }

// below reports whether node i is strictly below node top.
func (t *Tree[C]) below(i, top int32) bool { return top < i && i < t.nodes[top].end }

// junctionsAbove yields the junctions above node i in its region, nearest first.
func (t *Tree[C]) junctionsAbove(i int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for p := t.nodes[i].parent; p != none && t.nodes[p].junction && yield(p); {
			p = t.nodes[p].parent
		}
	}
}
