package lint

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// subtreeOf names a subtree by the file that defines it.
type subtreeOf struct{ path, name string }

// usedSubtrees has each name that some tree uses, under each file that the tree has nodes in.
func usedSubtrees(files []*scenario.File) map[subtreeOf]bool {
	used := map[subtreeOf]bool{}
	for _, file := range files {
		for _, role := range file.Roles {
			written := map[*source.File]bool{}
			for i := range role.Tree.Nodes {
				written[role.Tree.Nodes[i].Pos.File] = true
			}
			for in := range written {
				for _, name := range role.Tree.Used {
					used[subtreeOf{source.Absolute(source.Pos{File: in}.Name()), name}] = true
				}
			}
		}
	}
	return used
}

// checkUnusedSubtrees finds the subtrees that no tree uses. A subtree's own root can silence that too.
func (f *fileLinter) checkUnusedSubtrees(used map[subtreeOf]bool) {
	const rule = lintrule.UnusedSubtree
	for _, role := range f.file.Roles {
		for _, subtree := range role.Tree.Unused {
			isUsed := used[subtreeOf{source.Absolute(subtree.Pos.Name()), subtree.Name}] ||
				f.file.AnyTree(func(tree *shape.Tree) bool { return slices.Contains(tree.Used, subtree.Name) })
			if isUsed || slices.Contains(subtree.NoLint, rule) || f.silencer.InFile(rule, subtree.Pos) {
				continue
			}
			message := fmt.Sprintf("the subtree '%s' is never used", source.Printable(subtree.Name))
			if finding := f.add(rule, subtree.Pos, message); subtree.MayBeMain {
				finding.Level = lintrule.Hint
			}
		}
	}
}

// blame reports whether a flaw about an entry that lacks a value holds in this file, and if so notes that.
func (f *fileLinter) blame(flaw shape.Flaw) bool {
	if v := f.vars[flaw.UnlessSet]; v != nil && f.isSet(v) {
		return false
	}
	if flaw.Rule == lintrule.UnsetEntry && f.file.Doc != nil {
		return false // a scenario file stands for the program, so checkVariables can be sure
	}
	f.isBlamed[flaw.UnlessSet] = true
	return true
}

func (f *fileLinter) isSet(v *expr.Var) bool { return !v.Undeclared || f.file.Assigned[v] }

// checkVariables finds the variables that nothing reads, and the entries that nothing sets.
func (f *fileLinter) checkVariables() {
	for _, v := range f.file.Vars {
		if !f.file.Used[v] && !f.silencer.InFile(lintrule.UnusedVariable, v.Pos) {
			f.add(lintrule.UnusedVariable, v.Pos, fmt.Sprintf("nothing reads the variable '%s'", v.Name))
		}
		if f.isNeverSet(v) && !f.isBlamed[v.Name] && !f.silencer.InFile(lintrule.UnsetEntry, v.Pos) {
			f.add(lintrule.UnsetEntry, v.Pos, fmt.Sprintf("the tree reads '%s', and nothing sets it", v.Name))
		}
	}
}

// isNeverSet passes over a bare tree, whose program may set any entry.
func (f *fileLinter) isNeverSet(v *expr.Var) bool {
	needsValue := func(role *scenario.Role) bool { return role.Entry(v) != nil && role.Entry(v).NeedsValue }
	return f.file.Doc != nil && !f.isSet(v) && slices.ContainsFunc(f.file.Roles, needsValue)
}
