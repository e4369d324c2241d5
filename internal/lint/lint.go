// Package lint finds the mistakes that can be seen without running a tree.
//
// [Load] reads the trees and scenario files under some paths, and [Files] checks them. Each [Finding]
// belongs to a rule of package lintrule, which says why it matters and how to fix it.
// A format whose program is a [shape.Inspector] adds the mistakes that only it can have.
package lint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/rehearse/rehearse/internal/cannotfail"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Finding is one mistake.
type Finding struct {
	Rule     string
	Level    lintrule.Level
	Pos      source.Pos
	Message  string
	Why, Fix string
}

// Files lints loaded files. A tree that several use, or a subtree used twice, is reported once.
// What one of them silences is silenced.
func Files(files []*scenario.File) []Finding {
	r := results{isSilenced: map[identity]bool{}}
	ofTree := map[*shape.Tree][]shape.Flaw{}
	used := usedSubtrees(files)
	for _, file := range files {
		f := fileLinter{results: &r, file: file, silencer: file.Silencer(), isBlamed: map[string]bool{}}
		f.vars = map[string]*expr.Var{}
		for _, v := range file.Vars {
			f.vars[v.Name] = v
		}
		for _, role := range file.Roles {
			if _, known := ofTree[role.Tree]; !known {
				ofTree[role.Tree] = flawsOf(role.Tree)
			}
			f.addFlaws(role.Tree, ofTree[role.Tree])
		}
		f.checkNoLint()
		f.checkUnusedSubtrees(used)
		f.checkVariables()
		f.addWarnings(file.LoadWarnings())
		if file.Doc != nil { // a bare tree has no checks
			f.addWarnings(f.silencer.Keep(lintrule.ChecksNothing, cannotfail.InScenarios(file)))
		}
	}
	return r.distinct()
}

// results is the findings of all files.
type results struct {
	found      []Finding
	isSilenced map[identity]bool
}

// identity is what tells findings apart. It has no pointer, as two loads of one file give two of those.
type identity struct{ pos, rule, message string }

func (r *results) add(ruleName string, pos source.Pos, message string) *Finding {
	rule, _ := lintrule.Named(ruleName)
	f := Finding{Rule: ruleName, Level: rule.Level, Pos: pos, Message: message, Why: rule.Why, Fix: rule.Fix}
	r.found = append(r.found, f)
	return &r.found[len(r.found)-1]
}

func (r *results) addWarnings(warnings source.Errors) {
	for _, warning := range warnings {
		r.add(warning.Rule, warning.Pos, warning.Message)
	}
}

// distinct returns the findings that no file silences, in order and each once.
func (r *results) distinct() []Finding {
	slices.SortStableFunc(r.found, func(a, b Finding) int {
		return cmp.Or(source.Compare(a.Pos, b.Pos), cmp.Compare(a.Level, b.Level))
	})
	isDone := maps.Clone(r.isSilenced)
	return slices.DeleteFunc(r.found, func(f Finding) bool {
		id := identity{f.Pos.String(), f.Rule, f.Message}
		wasDone := isDone[id]
		isDone[id] = true
		return wasDone
	})
}

// fileLinter adds the findings of one file.
type fileLinter struct {
	*results
	file     *scenario.File
	silencer scenario.Silencer
	vars     map[string]*expr.Var // the file's, by name
	// isBlamed has the variables whose lack of a value a finding has explained.
	isBlamed map[string]bool
}

func (f *fileLinter) addFlaws(tree *shape.Tree, flaws []shape.Flaw) {
	hasGuard := map[int]bool{} // by sequence: one of its guards has been reported, which will do
	for _, flaw := range flaws {
		if flaw.UnlessSet != "" && !f.blame(flaw) {
			continue
		}
		if f.silencer.OnFlaw(tree, flaw) {
			f.isSilenced[identity{flaw.Pos.String(), flaw.Rule, flaw.Message}] = true
			continue
		}
		if parent := tree.Nodes[flaw.Node].Parent; flaw.Rule == lintrule.UncheckedGuard {
			if hasGuard[parent] {
				continue
			}
			hasGuard[parent] = true
		}
		if finding := f.add(flaw.Rule, flaw.Pos, flaw.Message); flaw.IsHint {
			finding.Level = lintrule.Hint
		}
	}
}

// checkNoLint finds the names, in nodes and in comments, that are no rule's.
func (f *fileLinter) checkNoLint() {
	var files []*source.File
	if f.file.Doc != nil {
		files = append(files, f.file.Doc.Pos.File)
	}
	for _, role := range f.file.Roles {
		for i := range role.Tree.Nodes {
			n := &role.Tree.Nodes[i]
			f.checkRuleNames(n.Pos, n.NoLint)
			if !slices.Contains(files, n.Pos.File) {
				files = append(files, n.Pos.File)
			}
		}
	}
	for _, file := range files {
		for _, comment := range lintrule.Comments(file) {
			f.checkRuleNames(comment.Pos, comment.Rules)
		}
	}
}

func (f *fileLinter) checkRuleNames(pos source.Pos, names []string) {
	isSilenced := slices.Contains(names, lintrule.UnknownRule)
	for _, name := range names {
		if _, known := lintrule.Named(name); !known && !isSilenced && !f.silencer.InFile(lintrule.UnknownRule, pos) {
			hint := source.Suggest(name, lintrule.Names())
			f.add(lintrule.UnknownRule, pos, fmt.Sprintf("there is no rule '%s'%s", source.Printable(name), hint))
		}
	}
}
