package lint

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// rootSilences reports whether the root of one of a file's trees silences a rule.
func rootSilences(file *scenario.File, ruleName string) bool {
	const root = 0
	return file.AnyTree(func(tree *shape.Tree) bool { return slices.Contains(tree.Nodes[root].NoLint, ruleName) })
}

// checkUnusedSubtrees finds the subtrees that no tree of a file uses. A subtree's own root can silence that too.
func (l *linter) checkUnusedSubtrees(file *scenario.File) {
	if rootSilences(file, unusedSubtree) {
		return
	}
	for _, role := range file.Roles {
		for _, subtree := range role.Tree.Unused {
			isUsed := file.AnyTree(func(tree *shape.Tree) bool { return slices.Contains(tree.Used, subtree.Name) })
			if !isUsed && !slices.Contains(subtree.NoLint, unusedSubtree) {
				message := fmt.Sprintf("the subtree '%s' is never used", source.Printable(subtree.Name))
				l.add(unusedSubtree, subtree.Pos, message)
			}
		}
	}
}

// checkVariables finds the variables that nothing reads, and the entries that nothing sets.
func (l *linter) checkVariables(file *scenario.File) {
	for _, v := range file.Vars {
		if !file.Used[v] && !rootSilences(file, unusedVariable) {
			l.add(unusedVariable, v.Pos, fmt.Sprintf("nothing reads the variable '%s'", v.Name))
		}
		if isNeverSet(file, v) && !rootSilences(file, unsetEntry) {
			l.add(unsetEntry, v.Pos, fmt.Sprintf("the tree reads '%s', and nothing sets it", v.Name))
		}
	}
}

// isNeverSet passes over a bare tree, whose program may set any entry.
func isNeverSet(file *scenario.File, v *expr.Var) bool {
	needsValue := func(role *scenario.Role) bool { return role.Entry(v) != nil && role.Entry(v).NeedsValue }
	return file.Doc != nil && v.Undeclared && !file.Assigned[v] && slices.ContainsFunc(file.Roles, needsValue)
}
