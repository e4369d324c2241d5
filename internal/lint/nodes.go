package lint

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

func (l *linter) checkNodes() {
	for node := range l.tree.Nodes {
		l.checkNoLint(node)
		l.checkNode(node)
	}
}

func (l *linter) checkNoLint(node int) {
	n := &l.tree.Nodes[node]
	for _, name := range n.NoLint {
		if _, known := rules[name]; !known {
			hint := source.Suggest(name, slices.Sorted(maps.Keys(rules)))
			l.add(unknownRule, n.Pos, fmt.Sprintf("there is no rule '%s'%s", source.Printable(name), hint))
		}
	}
}

func (l *linter) checkNode(node int) {
	n := &l.tree.Nodes[node]
	if n.Broken != "" {
		l.report(tickThrows, node, "%s %s", l.label(node), n.Broken)
	}
	// Only the top of an unreachable branch is reported.
	isTop := !l.isReachable(node) && n.Parent >= 0 && l.isReachable(n.Parent)
	if isTop && !l.isReachedWithOtherPorts(node) {
		l.report(unreachableChild, node, "%s can never be reached", l.label(node))
	}
	switch n.Kind {
	case shape.Parallel:
		l.checkThreshold(node, n.Succeed, "success")
		l.checkThreshold(node, n.Fail, "failure")
		l.checkCanHang(node)
	case shape.Sequence:
		if n.Reactive {
			l.checkRepeatedActions(n.Children)
		} else {
			l.checkGuards(n.Children)
		}
	case shape.Wait:
		l.checkWait(node)
	case shape.Chance:
		if l.alwaysHits(node) {
			l.report(certainChance, node, "this chance always hits")
		}
	}
}

func (l *linter) isReachable(node int) bool { return l.tree.Nodes[node].Can != 0 }
