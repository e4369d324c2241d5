package scenario

import (
	"cmp"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/native"
	"github.com/rehearse/rehearse/internal/source"
)

// readTree reads the tree of a scenario file, which may borrow another's.
// Top is the file's keys, and pos is where they begin.
func (l *loader) readTree(top keyValues, pos source.Pos) {
	if borrowsTree(top) {
		lender := l.parseLender(top)
		if lender == nil {
			return
		}
		top = l.Keys(lender, "a scenario file", fileKeys...)
		pos = lender.Pos
		if borrowsTree(top) {
			l.errs.Addf(top["tree"].Pos, borrowingRule)
			return
		}
	}
	l.file.types = top["types"]
	tree := top["tree"]
	switch {
	case tree == nil && l.code().HasTree():
		l.loadTree(format.Request{From: pos}, nil)
	case tree == nil:
		l.errs.Addf(pos, "the file needs a 'tree': a path, or the root node")
	case tree.Kind != doc.Scalar:
		l.loadTree(format.Request{Inline: tree, From: tree.Pos}, top)
	default:
		l.loadTree(format.Request{Path: l.files.Beside(tree), From: tree.Pos}, top)
	}
}

const borrowingRule = "a tree can be borrowed only whole, and only from a scenario file that does not borrow its own"

func borrowsTree(top keyValues) bool {
	tree := top["tree"]
	return tree != nil && tree.Kind == doc.Scalar && IsScenarioFile(tree.Text)
}

// parseLender parses the scenario file whose tree is borrowed. It returns nil after an error.
func (l *loader) parseLender(borrower keyValues) *doc.Value {
	path := borrower["tree"]
	if len(borrower.given(optionsKeys()...)) > 0 || borrower["types"] != nil {
		l.errs.Addf(path.Pos, borrowingRule)
		return nil
	}
	return l.files.Parse(l.files.Beside(path), path.Pos)
}

func (ld Loader) code() native.Builder {
	if ld.Code == nil {
		return native.NoCode()
	}
	return ld.Code
}

// loadTree has the tree's format load it. Top is the keys of the scenario file that names it, if one does.
func (l *loader) loadTree(request format.Request, top keyValues) {
	f := l.formatOf(request.Path)
	for _, key := range top.given(optionsKeys()...) {
		if key != f.OptionsKey {
			refusal := cmp.Or(f.Refusals[key], "'"+key+"' is not for this kind of tree")
			l.errs.Addf(top[key].Pos, "%s", refusal)
		}
	}
	request.Types = top["types"]
	if request.Types != nil && !f.TakesTypes {
		l.errs.Addf(request.Types.Pos, "'types' is for JSON and YAML trees; an XML tree has 'acts_as', under 'btcpp'")
	}
	request.Options = top[f.OptionsKey]
	request.StandIns = l.StandIns
	request.Robot = l.robot
	request.HasGoVars = len(l.code().Vars()) > 0
	request.NeedsCode = l.needsCode

	built := l.buildOnce(f, request)
	l.file.Format = f
	l.file.Loaded = built.Loaded
	l.files.Sources = append(l.files.Sources, built.sources...)
	l.errs.Add(source.Pos{}, built.errs)
	l.file.Warnings.Add(source.Pos{}, built.warnings)
}

// indexScriptable notes the names that scripts may have.
func (l *loader) indexScriptable() {
	tree := l.file.Tree
	if tree == nil {
		return
	}
	l.scriptable = map[string][]int{}
	for _, name := range tree.UnusedLeaves {
		l.scriptable[name] = nil
	}
	for node := range tree.Nodes {
		n := &tree.Nodes[node]
		if !n.Scripted() {
			continue
		}
		l.scriptable[n.ID] = append(l.scriptable[n.ID], node)
		if n.Alias != "" {
			l.scriptable[n.Alias] = append(l.scriptable[n.Alias], node)
		}
	}
}
