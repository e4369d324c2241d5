// Package lint finds the mistakes that can be seen without running a tree.
package lint

import (
	"fmt"
	"maps"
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
		l := linter{tree: file.Tree, waits: map[int]time.Duration{}}
		for node := 0; !linted[file.Tree] && node < len(file.Tree.Nodes); node++ {
			l.node(node)
		}
		linted[file.Tree] = true
		l.unused(file)
		for _, warning := range file.Warnings {
			l.add(assumption, warning.Pos, warning.Message)
		}
		if file.Doc != nil {
			for _, warning := range cannotfail.InScenarios(file) {
				l.add(checksNothing, warning.Pos, warning.Message)
			}
		}
		all = append(all, l.found...)
	}
	slices.SortStableFunc(all, func(a, b Finding) int { return source.Compare(a.Pos, b.Pos) })
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(f Finding) bool {
		key := f.Pos.String() + f.Rule + f.Message
		defer func() { seen[key] = true }()
		return seen[key]
	})
}

type linter struct {
	tree  *shape.Tree
	found []Finding
	waits map[int]time.Duration // by node: see waitsBefore
}

// report adds a finding about a node, unless the rule is silenced.
func (l *linter) report(rule string, node int, format string, args ...any) {
	n := &l.tree.Nodes[node]
	if !slices.Contains(n.NoLint, rule) && (!slices.Contains(aboutPlace, rule) || !slices.Contains(l.tree.Nodes[n.Parent].NoLint, rule)) {
		l.add(rule, n.Pos, fmt.Sprintf(format, args...))
	}
}

func (l *linter) add(name string, pos source.Pos, message string) {
	r := rules[name]
	l.found = append(l.found, Finding{name, r.isError, pos, message, r.why, r.fix})
}

func (l *linter) label(node int) string { return source.Printable(l.tree.Nodes[node].Label) }

func (l *linter) node(i int) {
	n := &l.tree.Nodes[i]
	for _, name := range n.NoLint {
		if _, known := rules[name]; !known {
			l.add(unknownRule, n.Pos, fmt.Sprintf("there is no rule '%s'%s", source.Printable(name), source.Suggest(name, slices.Sorted(maps.Keys(rules)))))
		}
	}
	if n.Broken != "" {
		l.report(tickThrows, i, "%s %s", l.label(i), n.Broken)
	}
	if n.Can == 0 && n.Parent >= 0 && l.tree.Nodes[n.Parent].Can != 0 {
		l.report(unreachableChild, i, "%s can never be reached", l.label(i))
	}
	switch n.Kind {
	case shape.Parallel:
		l.parallel(i)
	case shape.Sequence:
		l.sequence(i)
	case shape.Wait:
		l.wait(i)
	case shape.Chance:
		if n.P == 1 {
			l.report(certainChance, i, "this chance always hits")
		}
	}
}

// unused findings are silenced on the subtree's root, or on the tree's.
func (l *linter) unused(file *scenario.File) {
	onRoot := l.tree.Nodes[0].NoLint
	for _, sub := range l.tree.Unused {
		if !slices.Contains(slices.Concat(sub.NoLint, onRoot), unusedSubtree) {
			l.add(unusedSubtree, sub.Pos, fmt.Sprintf("the subtree '%s' is never used", source.Printable(sub.Name)))
		}
	}
	for _, v := range file.Vars {
		if !file.Used[v] && !slices.Contains(onRoot, unusedVariable) {
			l.add(unusedVariable, v.Pos, fmt.Sprintf("nothing reads the variable '%s'", v.Name))
		}
	}
}
