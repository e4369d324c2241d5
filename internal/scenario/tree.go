package scenario

import (
	"cmp"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/native"
	"github.com/rehearse/rehearse/internal/source"
)

// readTree reads the tree of a scenario file, which may borrow another's.
func (l *loader) readTree(top map[string]*doc.Value, pos source.Pos) {
	if isBorrowed(top) {
		top, pos = l.lender(top)
	}
	tree := top["tree"]
	switch {
	case top == nil:
	case tree == nil && l.code().HasTree():
		l.loadTree(format.Request{From: pos}, nil)
	case tree == nil:
		l.errs.Addf(pos, "the file needs a 'tree': a path, or the root node")
	case tree.Kind != doc.Scalar:
		l.loadTree(format.Request{Inline: tree, From: tree.Pos}, top)
	default:
		l.loadTree(format.Request{Path: l.files.Beside(tree), From: tree.Pos}, top)
	}
	l.index()
}

func isBorrowed(top map[string]*doc.Value) bool {
	tree := top["tree"]
	return tree != nil && tree.Kind == doc.Scalar && IsScenarioFile(tree.Text)
}

// lender returns the keys of the scenario file whose tree is borrowed, or nil after an error.
func (l *loader) lender(borrower map[string]*doc.Value) (top map[string]*doc.Value, pos source.Pos) {
	const rule = "a tree can be borrowed only whole, and only from a scenario file that does not borrow its own"
	path := borrower["tree"]
	if len(given(borrower, optionsKeys()...)) > 0 {
		l.errs.Addf(path.Pos, rule)
		return nil, pos
	}
	root := l.files.Parse(l.files.Beside(path), path.Pos)
	if root == nil {
		return nil, pos
	}
	top = l.Keys(root, "a scenario file", fileKeys...)
	if isBorrowed(top) {
		l.errs.Addf(top["tree"].Pos, rule)
		return nil, pos
	}
	return top, root.Pos
}

func (ld Loader) code() native.Builder {
	if ld.Code == nil {
		return native.NoCode()
	}
	return ld.Code
}

// loadTree has the tree's format load it. Top is the keys of the scenario file that names it, if one does.
func (l *loader) loadTree(request format.Request, top map[string]*doc.Value) {
	f := l.formatOf(request.Path)
	for _, key := range given(top, optionsKeys()...) {
		if key != f.OptionsKey {
			l.errs.Addf(top[key].Pos, "%s", cmp.Or(f.Refusals[key], "'"+key+"' is not for this kind of tree"))
		}
	}
	request.Options = top[f.OptionsKey]
	request.StandIns = l.StandIns
	request.HasGoVars = len(l.code().Vars()) > 0
	request.NeedsCode = l.needsCode

	built := l.buildOnce(f, request)
	l.file.Format = f
	l.file.Loaded = built.Loaded
	l.files.Sources = append(l.files.Sources, built.sources...)
	l.errs.Add(source.Pos{}, built.errs)
	l.file.Warnings.Add(source.Pos{}, built.warnings)
}

// index notes the names that scripts may have.
func (l *loader) index() {
	tree := l.file.Tree
	if tree == nil {
		return
	}
	l.scriptable = map[string][]int{}
	for _, name := range tree.UnusedLeaves {
		l.scriptable[name] = nil
	}
	for i := range tree.Nodes {
		if n := &tree.Nodes[i]; n.Scripted() {
			l.scriptable[n.ID] = append(l.scriptable[n.ID], i)
			if n.Alias != "" {
				l.scriptable[n.Alias] = append(l.scriptable[n.Alias], i)
			}
		}
	}
}
