// Package summary sums up, by branch, a long list of what is amiss with a large tree's nodes.
package summary

import (
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Name is how the public results refer to a node.
type Name struct {
	File         string
	Line, Column int
	// Label is followed by the node's path in brackets, if Go code built other such nodes at that position.
	Label string
}

// Index finds nodes by their names. A name belongs to the first tree that has it.
type Index struct {
	trees  []*shape.Tree
	places map[Name]*place
}

// place is the nodes of one name: several, if they are in a subtree that is used several times.
type place struct {
	tree  *shape.Tree
	nodes []int
}

// NewIndex indexes some trees. A tree may be given more than once.
func NewIndex(trees []*shape.Tree) *Index {
	index := &Index{places: map[Name]*place{}}
	isIndexed := map[*shape.Tree]bool{}
	for _, tree := range trees {
		if !isIndexed[tree] {
			isIndexed[tree] = true
			index.addTree(tree)
		}
	}
	return index
}

func (x *Index) addTree(tree *shape.Tree) {
	x.trees = append(x.trees, tree)
	for node := range tree.Nodes {
		n := &tree.Nodes[node]
		name := Name{File: n.Pos.Name(), Line: n.Pos.Line, Column: n.Pos.Column, Label: n.Label}
		x.add(name, tree, node)
		if n.Unwritten != (shape.Unwritten{}) {
			name.Label += " (" + tree.Path(node) + ")"
			x.add(name, tree, node)
		}
	}
}

func (x *Index) add(name Name, tree *shape.Tree, node int) {
	if x.places[name] == nil {
		x.places[name] = &place{tree: tree}
	}
	if p := x.places[name]; p.tree == tree {
		p.nodes = append(p.nodes, node)
	}
}

// Label is a name's label for a line that begins with its position. A node's title replaces its path.
func (x *Index) Label(name Name) string {
	if p := x.places[name]; p != nil && p.tree.Nodes[p.nodes[0]].Label != name.Label {
		return p.tree.Title(p.nodes[0])
	}
	return source.Printable(name.Label)
}
