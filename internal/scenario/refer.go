package scenario

import (
	"path/filepath"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/source"
)

// TreeFrom returns the keys by which a scenario file in another folder gets this file's tree, without copying it.
// They name the tree's own file where they can, and otherwise borrow from this one.
// They are none for a tree that is built in Go.
func (f *File) TreeFrom(dir string) *doc.Value {
	borrowed := doc.NewMap().Put("tree", relative(dir, f.Path))
	if f.Doc == nil {
		return borrowed
	}
	tree := f.Doc.Lookup("tree").Value
	if tree == nil {
		return doc.NewMap()
	}
	if tree.Kind != doc.Scalar { // an inline tree has no file of its own
		return borrowed
	}
	move := func(path *doc.Value) *doc.Value { return relative(dir, f.Disk.Beside(f.Path, path.Text)) }
	keys := doc.NewMap().Put("tree", move(tree))
	if f.Has("types") {
		keys.Put("types", f.Doc.Lookup("types").Value)
	}
	options := f.Doc.Lookup(f.Format.OptionsKey).Value
	if options == nil {
		return keys
	}
	moved := f.Format.MoveOptions(options, move)
	if moved == nil {
		return borrowed
	}
	return keys.Put(f.Format.OptionsKey, moved)
}

// relative writes a path as a file in dir would.
func relative(dir, path string) *doc.Value {
	path = source.Absolute(path)
	if short, err := filepath.Rel(source.Absolute(dir), path); err == nil {
		path = short
	}
	return doc.String(filepath.ToSlash(path))
}
