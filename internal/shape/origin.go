package shape

import (
	"github.com/rehearse/rehearse/internal/source"
)

// Origin is where a node was written. Every use of a subtree, in every file
// that loads it, gives its nodes the same origins.
type Origin struct {
	file         string
	line, column int
	label        string
}

// Origins returns each node's origin. In a tree built in Go, a node's place stands in for its line.
func (t *Tree) Origins() []Origin {
	origins, whole := make([]Origin, len(t.Nodes)), map[*source.File]string{}
	for i := range t.Nodes {
		n := &t.Nodes[i]
		if n.Pos.Line == 0 {
			origins[i] = Origin{column: i, label: n.Label}
			continue
		}
		if whole[n.Pos.File] == "" {
			whole[n.Pos.File] = source.Absolute(n.Pos.Name())
		}
		origins[i] = Origin{whole[n.Pos.File], n.Pos.Line, n.Pos.Column, n.Label}
	}
	return origins
}
