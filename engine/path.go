package engine

import (
	"slices"
	"strconv"
)

// nodePath is the way from the root to a node. It is spelt out only when it is needed. The root's is nil.
type nodePath struct {
	parent *nodePath
	index  int // in the parent's "children", or decoratedChild
	depth  int // 1 for a child of the root
}

// decoratedChild is the index of the node under the key "child".
const decoratedChild = -1

func (p *nodePath) child(index int) *nodePath {
	return &nodePath{parent: p, index: index, depth: p.levels()}
}

// levels counts the nodes on the path, the root included.
func (p *nodePath) levels() int {
	if p == nil {
		return 1
	}
	return p.depth + 1
}

func (p *nodePath) String() string {
	switch {
	case p == nil:
		return "$"
	case p.index == decoratedChild:
		return p.parent.String() + ".child"
	default:
		return p.parent.String() + ".children[" + strconv.Itoa(p.index) + "]"
	}
}

// childPath returns the path of a node's nth child, given the node's own path.
func (d *def) childPath(own *nodePath, nth int) *nodePath {
	if d.isDecorator() {
		return own.child(decoratedChild)
	}
	return own.child(nth)
}

func (t *Tree[C]) pathOf(i int32) *nodePath {
	parent := t.nodes[i].parent
	if parent == noNode {
		return nil
	}
	nth, _ := slices.BinarySearch(t.nodes[parent].children, i)
	return t.nodes[parent].def.childPath(t.pathOf(parent), nth)
}
