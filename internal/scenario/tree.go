package scenario

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/native"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// treeSource is the keys that decide a role's tree. An agent's own come before the file's.
type treeSource struct {
	agent, file keyValues
	pos         source.Pos // where the file's keys begin
}

func (s treeSource) tree() *doc.Value { return cmp.Or(s.agent["tree"], s.file["tree"]) }

// readTrees gives each role its tree. Top is the file's keys, and pos is where they begin.
func (l *loader) readTrees(top keyValues, pos source.Pos) {
	for _, r := range l.roles {
		r.readTree(treeSource{agent: r.agentKeys, file: top, pos: pos})
	}
	if hasAgentTrees(top) && !l.lacksTree() {
		l.checkTreeKeysAreUsed(top)
	}
	l.bindCode()
}

// bindCode gives the file the user's Go code, if one of its trees runs that or some variables live in it.
func (l *loader) bindCode() {
	runsCode := func(tree *shape.Tree) bool { return tree.Program != nil && tree.Program.Opaque() }
	isNeeded := l.file.AnyTree(runsCode) || len(l.code().Vars()) > 0
	if l.file.Code == nil && isNeeded {
		l.file.Code = l.code().Binding()
	}
}

// hasAgentTrees reports whether some agent of a file has its own 'tree'.
func hasAgentTrees(top keyValues) bool {
	return slices.ContainsFunc(top["agents"].List(), func(agent *doc.Value) bool {
		return agent.Lookup("tree").Key != nil
	})
}

// checkTreeKeysAreUsed reports the file's tree or options if they apply to no agent.
func (l *loader) checkTreeKeysAreUsed(top keyValues) {
	hasNoTree := func(r *roleLoader) bool { return r.agentKeys["tree"] == nil }
	if tree := top["tree"]; tree != nil && !slices.ContainsFunc(l.roles, hasNoTree) {
		l.file.Warnings.Addf(tree.Pos, "this tree is not used, as every agent has its own")
	}
	for _, key := range top.given(optionsKeys()...) {
		takesKey := func(r *roleLoader) bool { return r.Format.OptionsKey == key }
		if !slices.ContainsFunc(l.roles, takesKey) {
			l.errs.Addf(top[key].Pos, "no agent has a tree of the kind that '%s' is for", key)
		}
	}
}

// readTree reads a role's tree, which may be borrowed from another scenario file.
func (r *roleLoader) readTree(from treeSource) {
	if isBorrowed(from.tree()) {
		var found bool
		from, found = r.lender(from)
		if !found {
			return
		}
	}
	r.types = from.merged("types", nil)
	tree := from.tree()
	code := r.code()
	switch {
	case tree == nil && r.agentKeys != nil && code.HasTreeNamed(r.Name):
		r.loadGoTree(r.Name, from.pos, from)
	case tree == nil && code.HasTree():
		r.loadGoTree("", from.pos, from)
	case tree == nil:
		r.reportNoTree(from)
	case tree.Kind != doc.Scalar:
		r.loadTree(format.Request{Inline: tree, From: tree.Pos}, from)
	case code.HasTreeNamed(tree.Text):
		r.loadGoTree(tree.Text, tree.Pos, from)
	case r.meansGoTree(tree):
		r.reportNoGoTree(tree.Text, tree.Pos)
	default:
		r.loadTree(format.Request{Path: r.files.Beside(tree), From: tree.Pos}, from)
	}
}

// loadGoTree takes the tree of the binding that has a name, or its unnamed one for "".
func (r *roleLoader) loadGoTree(name string, pos source.Pos, from treeSource) {
	for _, key := range from.agent.given(optionsKeys()...) {
		r.errs.Addf(from.agent[key].Pos, "'%s' cannot change a tree that is built in Go", key)
	}
	r.loadTree(format.Request{GoTree: name, From: pos}, treeSource{})
}

// meansGoTree reports whether a 'tree' is the name of no file, and the binding has trees that it could have named.
func (r *roleLoader) meansGoTree(tree *doc.Value) bool {
	if len(r.code().TreeNames()) == 0 || filepath.Ext(tree.Text) != "" {
		return false
	}
	_, err := r.Disk.Read(r.files.Beside(tree))
	return err != nil
}

func (r *roleLoader) reportNoGoTree(name string, pos source.Pos) {
	r.errs.Unknownf(pos, name, r.code().TreeNames, "Binding.Trees has no '%s'", source.Printable(name))
}

// reportNoTree is for a role that neither its agents, the file nor the binding gives a tree.
func (r *roleLoader) reportNoTree(from treeSource) {
	g := r.groups[r.Name]
	switch {
	case g.isNameless: // that has been reported, and the key for its tree may be misplaced too
	case g.Name != "" && len(r.code().TreeNames()) > 0:
		r.reportNoGoTree(g.Name, g.pos)
	case hasAgentTrees(from.file):
		const text = "the agent '%s' has no tree; give it a 'tree', or give the file one for all such agents"
		r.errs.Addf(g.pos, text, source.Printable(g.Name))
	default:
		r.errs.Addf(from.pos, "the file needs a 'tree': a path, or the root node")
	}
}

const borrowingRule = "a tree can be borrowed only whole, and only from a scenario file that does not borrow its own"

func isBorrowed(tree *doc.Value) bool {
	return tree != nil && tree.Kind == doc.Scalar && IsScenarioFile(tree.Text)
}

// lender parses the scenario file whose tree is borrowed. An agent that borrows gets the tree of its namesake there.
func (r *roleLoader) lender(borrower treeSource) (lent treeSource, found bool) {
	path := borrower.tree()
	isAgents := borrower.agent["tree"] != nil
	changes := borrower.agent.given(treeOptionKeys...)
	if !isAgents {
		changes = append(changes, borrower.file.given(treeOptionKeys...)...)
	}
	if len(changes) > 0 {
		r.errs.Addf(path.Pos, borrowingRule)
		return lent, false
	}
	root := r.files.Parse(r.files.Beside(path), path.Pos)
	if root == nil {
		return lent, false
	}
	lent = treeSource{file: r.Keys(root, "a scenario file", fileKeys...), pos: root.Pos}
	for _, agent := range lent.file["agents"].List() {
		if name := agent.Lookup("name").Value; isAgents && name != nil && name.Text == r.Name {
			lent.agent = r.Keys(agent, "an agent", agentKeys...)
		}
	}
	if isBorrowed(lent.tree()) {
		r.errs.Addf(lent.tree().Pos, borrowingRule)
		return lent, false
	}
	if lent.tree() == nil && hasAgentTrees(lent.file) && !r.code().HasTree() {
		r.errs.Addf(path.Pos, "in that file only the agents have trees; borrow one with an agent of the same name")
		return lent, false
	}
	return lent, true
}

func (ld Loader) code() native.Builder {
	if ld.Code == nil {
		return native.NoCode()
	}
	return ld.Code
}

// loadTree has the tree's format load it.
func (r *roleLoader) loadTree(request format.Request, from treeSource) {
	f := r.formatOf(request.Path)
	isScene := hasAgentTrees(from.file)
	r.refuseOtherFormats(f, from.agent)
	if !isScene { // in a scene, the file's options may be for another agent's tree
		r.refuseOtherFormats(f, from.file)
	}
	request.Options = from.merged(f.OptionsKey, f.OptionsOfOneTree)
	if f.TakesTypes {
		request.Types = r.types
	}
	request.StandIns = r.StandIns
	request.Robot = r.robot
	request.HasGoVars = len(r.code().Vars()) > 0 && !isScene
	request.NeedsCode = r.needsCode

	r.TreePath = request.Path
	r.Format = f
	built, isNew := r.buildOnce(f, request)
	r.Loaded = built.Loaded
	if isNew {
		r.files.Sources = append(r.files.Sources, built.sources...)
		r.errs.Add(source.Pos{}, built.errs)
		r.file.Warnings.Add(source.Pos{}, built.warnings)
	}
}

// refuseOtherFormats reports the keys that are not for a format.
func (l *loader) refuseOtherFormats(f *format.Format, keys keyValues) {
	for _, key := range keys.given(optionsKeys()...) {
		if key != f.OptionsKey {
			refusal := cmp.Or(f.Refusals[key], "'"+key+"' is not for this kind of tree")
			l.errs.Addf(keys[key].Pos, "%s", refusal)
		}
	}
	if types := keys["types"]; types != nil && !f.TakesTypes {
		l.errs.Addf(types.Pos, "'types' is for JSON and YAML trees; an XML tree has 'acts_as', under 'btcpp'")
	}
}

// merged returns the agent's map under a key, with those entries of the file's that it lacks.
// An agent with its own tree does not get the entries that are about one tree only.
func (s treeSource) merged(key string, ofOneTree []string) *doc.Value {
	own := s.agent[key]
	ofFile := s.file[key]
	isMap := func(v *doc.Value) bool { return v != nil && v.Kind == doc.Map }
	if !isMap(ofFile) || s.agent == nil || own != nil && !isMap(own) {
		return cmp.Or(own, ofFile)
	}
	merged := *cmp.Or(own, &doc.Value{Kind: doc.Map, Pos: ofFile.Pos})
	merged.Fields = slices.Clone(merged.Fields)
	for _, field := range ofFile.Fields {
		isReplaced := slices.ContainsFunc(merged.Fields, func(f doc.Field) bool { return f.Key.Text == field.Key.Text })
		isOfOtherTree := s.agent["tree"] != nil && slices.Contains(ofOneTree, source.Fold(field.Key.Text))
		if !isReplaced && !isOfOtherTree {
			merged.Fields = append(merged.Fields, field)
		}
	}
	return &merged
}
