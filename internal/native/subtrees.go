package native

import (
	"path/filepath"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/format"
)

// subtreeFinder looks for each subtree of a bare tree in a file of its name beside the tree.
type subtreeFinder struct {
	format.Request
	code  Builder
	found *doc.Value      // a map from a subtree's name to its path or stand-in
	seen  map[string]bool // subtree names
}

// findSubtrees returns what a scenario file would have under 'trees'.
func findSubtrees(r format.Request, root *doc.Value, code Builder) *doc.Value {
	f := subtreeFinder{Request: r, code: code, found: doc.NewMap(), seen: map[string]bool{}}
	f.visit(root)
	return f.found
}

func (f *subtreeFinder) visit(node *doc.Value) {
	for _, key := range []string{"child", "children"} {
		for _, child := range node.Lookup(key).Value.Each() {
			f.visit(child)
		}
	}
	name := node.Lookup("name").Value
	if writtenType(node) != subtreeType || name == nil || name.Text == "" || f.seen[name.Text] {
		return
	}
	f.seen[name.Text] = true
	path := f.fileNamed(name)
	if path == nil && f.code.HasSubtree(name.Text) {
		return
	}
	if path == nil {
		f.standIn(node, name)
		return
	}
	f.found.Put(name.Text, path)
	root := f.Parse(f.Beside(path), name.Pos)
	if root != nil {
		f.visit(root)
	}
}

// fileNamed returns the path of a subtree's file, or nil. The path has the position of the name.
func (f *subtreeFinder) fileNamed(name *doc.Value) *doc.Value {
	for _, extension := range doc.Extensions {
		path := doc.String(name.Text + extension)
		path.Pos = name.Pos
		_, err := f.Disk.Stat(f.Beside(path))
		inSameFolder := filepath.Base(path.Text) == path.Text
		if err == nil && inSameFolder {
			return path
		}
	}
	return nil
}

// standIn puts an action in place of a missing subtree, so that the rest of the tree can still be read.
func (f *subtreeFinder) standIn(node, name *doc.Value) {
	if f.StandIns {
		const text = "no file beside this one holds the subtree %s, so an action stands in for it under 'trees'"
		f.Warnings.Addf(name.Pos, text, name.Describe())
	} else {
		const text = "no subtree %s: put it in a file of that name beside this one, or under 'trees' in a scenario file"
		f.Errs.Addf(name.Pos, text, name.Describe())
	}
	action := doc.NewMap().Put("type", doc.Word("action")).Put("name", doc.String(name.Text))
	action.Pos = node.Pos
	f.found.Put(name.Text, action)
}
