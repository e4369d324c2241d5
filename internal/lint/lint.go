// Package lint finds the mistakes that can be seen without running a tree.
//
// [Load] reads the trees and scenario files under some paths, and [Files] checks them. Each [Finding]
// belongs to a rule, which says why it matters and how to fix it. A node's 'nolint' silences rules by name.
package lint

import (
	"fmt"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/cannotfail"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Finding is one mistake.
type Finding struct {
	Rule     string
	Error    bool // else it is a warning
	Pos      source.Pos
	Message  string
	Why, Fix string
}

// Files lints loaded files. A tree that several use, or a subtree used twice, is reported once.
func Files(files []*scenario.File) []Finding {
	var all []Finding
	linted := map[*shape.Tree]bool{}
	for _, file := range files {
		for _, role := range file.Roles {
			if !linted[role.Tree] {
				linted[role.Tree] = true
				l := linter{tree: role.Tree, waits: map[int]time.Duration{}}
				l.checkNodes()
				all = append(all, l.found...)
			}
		}
		var l linter
		l.checkUnusedSubtrees(file)
		l.checkVariables(file)
		l.addWarnings(assumption, file.Warnings)
		if file.Doc != nil { // a bare tree has no checks
			l.addWarnings(checksNothing, cannotfail.InScenarios(file))
		}
		all = append(all, l.found...)
	}
	slices.SortStableFunc(all, func(a, b Finding) int { return source.Compare(a.Pos, b.Pos) })
	return withoutRepeats(all)
}

func withoutRepeats(findings []Finding) []Finding {
	seen := map[string]bool{}
	return slices.DeleteFunc(findings, func(f Finding) bool {
		text := f.Pos.String() + f.Rule + f.Message
		isRepeat := seen[text]
		seen[text] = true
		return isRepeat
	})
}

// linter collects the findings of one file.
type linter struct {
	tree  *shape.Tree
	found []Finding
	waits map[int]time.Duration // what waitsBefore has worked out, by node

	// usesOf fills these in when it is first called.
	origins []shape.Origin
	uses    map[shape.Origin][]int
}

// report adds a finding about a node, unless the rule is silenced there.
func (l *linter) report(ruleName string, node int, format string, args ...any) {
	n := &l.tree.Nodes[node]
	if l.silences(node, ruleName) {
		return
	}
	if rules[ruleName].parentSilences && l.silences(n.Parent, ruleName) {
		return
	}
	l.add(ruleName, n.Pos, fmt.Sprintf(format, args...))
}

// silences reports whether a node's 'nolint' has a rule.
func (l *linter) silences(node int, ruleName string) bool {
	return slices.Contains(l.tree.Nodes[node].NoLint, ruleName)
}

func (l *linter) add(ruleName string, pos source.Pos, message string) {
	r := rules[ruleName]
	l.found = append(l.found, Finding{
		Rule:    ruleName,
		Error:   r.isError,
		Pos:     pos,
		Message: message,
		Why:     r.why,
		Fix:     r.fix,
	})
}

func (l *linter) addWarnings(ruleName string, warnings source.Errors) {
	for _, warning := range warnings {
		l.add(ruleName, warning.Pos, warning.Message)
	}
}

func (l *linter) label(node int) string { return source.Printable(l.tree.Nodes[node].Label) }
