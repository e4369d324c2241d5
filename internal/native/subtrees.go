package native

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/agext/levenshtein"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/source"
)

// subtreeFinder looks for each subtree of a bare tree in a file of its name beside the tree.
type subtreeFinder struct {
	format.Request
	code  Builder
	found *doc.Value      // a map from a subtree's name to its path or stand-in
	seen  map[string]bool // subtree names
	// guesswork names the first subtree for which an action stands in.
	guesswork *source.Error
}

// findSubtrees returns what a scenario file would have under 'trees', and the first guess in that, if any.
func findSubtrees(r format.Request, root *doc.Value, code Builder) (subtrees *doc.Value, guesswork *source.Error) {
	f := subtreeFinder{Request: r, code: code, found: doc.NewMap(), seen: map[string]bool{}}
	f.visit(root)
	return f.found, f.guesswork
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
	if path == nil && slices.Contains(f.code.Subtrees(), name.Text) {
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
	meant := f.likelyMeant(name)
	switch {
	case meant != "" && !f.StandIns:
		f.Errs.Addf(name.Pos, "no subtree %s; did you mean '%s'?", name.Describe(), source.Printable(meant))
	case f.StandIns || isPlain(f.code): // Go code that is not bound may supply it
		const text = "no file beside this one holds the subtree %s, so an action stands in for it"
		f.Warnings.Addf(name.Pos, text, name.Describe())
		guesswork := source.Errorf(name.Pos, "no subtree %s, and a search must know what it does", name.Describe())
		f.guesswork = cmp.Or(f.guesswork, guesswork)
	default:
		const text = "no subtree %s: put it in a file of that name beside this one, or in the registry"
		f.Errs.Addf(name.Pos, text, name.Describe())
	}
	action := doc.NewMap().Put("type", doc.Word("action")).Put("name", doc.String(name.Text))
	action.Pos = node.Pos
	f.found.Put(name.Text, action)
}

// likelyMeant returns the subtree, in another file of the folder or in the Go code, of which a name is a near miss.
// It returns "" if there is none.
func (f *subtreeFinder) likelyMeant(name *doc.Value) string {
	known := f.code.Subtrees()
	entries, _ := f.Disk.ReadDir(f.Disk.Beside(name.Pos.Name(), ".")) // a folder that cannot be listed suggests nothing
	for _, entry := range entries {
		isOther := entry.Name() != filepath.Base(name.Pos.Name())
		if isOther && slices.Contains(doc.Extensions, filepath.Ext(entry.Name())) {
			known = append(known, stem(entry.Name()))
		}
	}
	written := source.Fold(name.Text)
	for _, candidate := range known {
		folded := source.Fold(candidate)
		edits := levenshtein.Distance(written, folded, nil)
		if edits < 2 || edits == 2 && hasSameLetters(written, folded) {
			return candidate
		}
	}
	return ""
}
