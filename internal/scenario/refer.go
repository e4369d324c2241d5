package scenario

import (
	"path/filepath"
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/source"
)

// TreesFrom returns the keys by which a scenario file in another folder gets this file's agents and their trees,
// without copying a tree. They name the trees' own files if all have one, and otherwise borrow from this file.
// They name no tree that is built in Go.
func (f *File) TreesFrom(dir string) *doc.Value {
	if f.Doc == nil {
		return doc.NewMap().Put("tree", relative(dir, f.Path))
	}
	r := referrer{file: f, dir: dir}
	if keys := r.keys(r.byPath); !r.hasInlineNodes {
		return keys
	}
	return r.keys(r.byBorrowing)
}

// referrer writes the keys of trees for a file in another folder.
type referrer struct {
	file           *File
	dir            string
	hasInlineNodes bool // byPath has met some, which have no file to name
}

// keys returns the file's keys for its own tree, and its 'agents'. Refer writes those of one tree.
func (r *referrer) keys(refer func(owner *doc.Value) *doc.Value) *doc.Value {
	keys := refer(r.file.Doc)
	agents := r.file.Doc.Lookup("agents").Value
	if agents == nil {
		return keys
	}
	if !slices.ContainsFunc(agents.Each(), func(agent *doc.Value) bool { return agent.Kind == doc.Map }) {
		return keys.Put("agents", agents)
	}
	list := doc.NewList()
	for _, agent := range agents.Each() {
		written := *agent
		written.Fields = slices.DeleteFunc(slices.Clone(agent.Fields), isTreeKey)
		written.Fields = append(written.Fields, refer(agent).Fields...)
		list.Items = append(list.Items, &written)
	}
	return keys.Put("agents", list)
}

func isTreeKey(field doc.Field) bool {
	key := source.Fold(field.Key.Text)
	return key == "tree" || slices.Contains(treeOptionKeys, key)
}

// byPath returns the tree keys of the file or of an agent, with each path as it is from the other folder.
func (r *referrer) byPath(owner *doc.Value) *doc.Value {
	f := r.file
	move := func(path *doc.Value) *doc.Value { return relative(r.dir, f.Disk.Beside(f.Path, path.Text)) }
	keys := doc.NewMap()
	switch tree := owner.Lookup("tree").Value; {
	case tree == nil:
	case tree.Kind != doc.Scalar:
		r.hasInlineNodes = true
	case f.loader.code().HasTreeNamed(tree.Text):
		keys.Put("tree", tree)
	default:
		keys.Put("tree", move(tree))
	}
	if types := owner.Lookup("types").Value; types != nil {
		keys.Put("types", types)
	}
	for _, format := range Formats() {
		options := owner.Lookup(format.OptionsKey).Value
		if options == nil {
			continue
		}
		moved := format.MoveOptions(options, move)
		if moved == nil {
			r.hasInlineNodes = true
		}
		keys.Put(format.OptionsKey, moved)
	}
	return keys
}

// byBorrowing is byPath for a file with inline nodes. A tree that is borrowed already is borrowed from the same file.
func (r *referrer) byBorrowing(owner *doc.Value) *doc.Value {
	tree := owner.Lookup("tree").Value
	isAgent := owner != r.file.Doc
	switch {
	case isBorrowed(tree):
		return r.byPath(owner)
	case tree != nil || isAgent && slices.ContainsFunc(owner.Fields, isTreeKey):
		return doc.NewMap().Put("tree", relative(r.dir, r.file.Path))
	}
	return doc.NewMap()
}

// relative writes a path as a file in dir would.
func relative(dir, path string) *doc.Value {
	path = source.Absolute(path)
	if short, err := filepath.Rel(source.Absolute(dir), path); err == nil {
		path = short
	}
	return doc.String(filepath.ToSlash(path))
}
