package shape

import (
	"crypto/sha256"

	"github.com/rehearse/rehearse/internal/source"
)

// Origin is where a node was written. Every use of a subtree, in every file
// that loads it, gives its nodes the same origins.
type Origin struct {
	file         fileIdentity
	line, column int
	label        string
	unwritten    Unwritten
}

// fileIdentity includes a hash of the text, because two file systems may have different files at the same path.
type fileIdentity struct {
	path string
	hash [sha256.Size]byte
}

// Unwritten identifies a node that was not written in a file.
type Unwritten struct {
	// Owner is the tree built in Go, or the registry's spec, that the node is part of. It is only compared.
	// It is nil for a node that was made by a custom type which a file uses.
	Owner  any
	Number int // among the nodes made for that owner, or for that place in a file
}

// Origins returns each node's origin.
func (t *Tree) Origins() []Origin {
	origins := make([]Origin, len(t.Nodes))
	files := map[*source.File]fileIdentity{}
	for i := range t.Nodes {
		n := &t.Nodes[i]
		origins[i] = Origin{label: n.Label, unwritten: n.Unwritten}
		if n.Unwritten.Owner != nil {
			continue
		}
		file, known := files[n.Pos.File]
		if !known {
			file = fileIdentity{
				path: source.Absolute(n.Pos.Name()),
				hash: sha256.Sum256([]byte(n.Pos.File.Text)),
			}
			files[n.Pos.File] = file
		}
		origins[i].file = file
		origins[i].line = n.Pos.Line
		origins[i].column = n.Pos.Column
	}
	return origins
}
