package scenario

import (
	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// ReleaseWarning says which release a search follows for a bare tree that leaves that open. It may be silenced.
func (f *File) ReleaseWarning(followed string) source.Errors {
	role := f.Roles[0]
	if role.Release.Other == "" {
		return nil
	}
	n := &role.Tree.Nodes[role.Release.Node]
	const text = "%s acts by the release of Nav2, which nothing in the tree tells; this follows %s\n" +
		"'rehearse init --nav2 RELEASE' writes a scenario file that names yours"
	return f.Silencer().Keep(lintrule.Assumption, source.Errors{source.Errorf(n.Pos, text, n.Type, followed)})
}

// FreshWarning names the first leaf of a bare tree that a search lets succeed, though the real one is known not to.
func (f *File) FreshWarning() (warnings source.Errors) {
	tree := f.Roles[0].Tree
	inspector, canInspect := tree.Program.(shape.Inspector)
	failsWhenFresh := func(n *shape.Node) bool { return n.FailsWhenFresh }
	if f.Doc != nil || !canInspect || !tree.Contains(0, failsWhenFresh) {
		return nil
	}
	silencer := f.Silencer()
	for _, flaw := range inspector.Flaws() {
		if flaw.Rule == lintrule.AlwaysFresh && !silencer.OnFlaw(tree, flaw) {
			const text = "%s, but this search lets it\n'rehearse init' writes a scenario file in which it cannot"
			warnings.Warnf(flaw.Rule, flaw.Pos, text, flaw.Message)
			break
		}
	}
	return warnings
}
