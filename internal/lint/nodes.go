package lint

import (
	"fmt"
	"time"

	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// linter collects the flaws of one tree.
type linter struct {
	tree  *shape.Tree
	flaws []shape.Flaw
	waits map[int]time.Duration // what waitsBefore has worked out, by node
	// lastDoubt is the last node so far that may not act as it seems to, or -1.
	lastDoubt int

	// usesOf fills these in when it is first called.
	origins []shape.Origin
	uses    map[shape.Origin][]int
}

// flawsOf includes those that are silenced.
func flawsOf(tree *shape.Tree) []shape.Flaw {
	l := linter{tree: tree, waits: map[int]time.Duration{}, lastDoubt: -1}
	for node := range tree.Nodes {
		l.checkNode(node)
	}
	l.checkEndlessLoops()
	if inspector, ok := tree.Program.(shape.Inspector); ok {
		return append(l.flaws, inspector.Flaws()...)
	}
	return l.flaws
}

// report adds a flaw of a node. It returns the flaw, which is valid until the next.
func (l *linter) report(rule string, node int, format string, args ...any) *shape.Flaw {
	flaw := shape.Flaw{Rule: rule, Node: node, Pos: l.tree.Nodes[node].Pos, Message: fmt.Sprintf(format, args...)}
	l.flaws = append(l.flaws, flaw)
	return &l.flaws[len(l.flaws)-1]
}

func (l *linter) label(node int) string { return source.Printable(l.tree.Nodes[node].Label) }

func (l *linter) checkNode(node int) {
	n := &l.tree.Nodes[node]
	if n.Broken != "" {
		l.report(lintrule.TickThrows, node, "%s %s", l.label(node), n.Broken)
	}
	l.checkReachable(node)
	if n.Guessed && len(n.Children) > 0 || l.isPlaceholder(node) {
		l.lastDoubt = node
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
	case shape.Cooldown:
		l.checkCooldown(node)
	case shape.Chance:
		if l.alwaysHits(node) {
			l.report(lintrule.CertainChance, node, "this chance always hits")
		}
	}
	if n.Kind == shape.Wait || n.Delays || n.Repeats > 1 {
		l.checkWait(node)
	}
}

// checkReachable reports only the top of an unreachable branch.
func (l *linter) checkReachable(node int) {
	parent := l.tree.Nodes[node].Parent
	isTop := !l.isReachable(node) && parent >= 0 && l.isReachable(parent)
	if isTop && !l.isReachedWithOtherPorts(node) {
		flaw := l.report(lintrule.UnreachableChild, node, "%s can never be reached", l.label(node))
		if l.lastDoubt >= parent {
			flaw.Message += ", unless " + l.tree.WrittenTitle(l.lastDoubt) + " really acts otherwise"
			flaw.IsHint = true
		}
	}
}

// isPlaceholder reports whether a node is a subtree that only gives a fixed answer. Programs replace such trees.
func (l *linter) isPlaceholder(node int) bool {
	nodes := l.tree.Nodes
	return nodes[node].IsSubtree && len(nodes[node+1].Children) == 0 && nodes[node+1].Kind == shape.Other
}

func (l *linter) isReachable(node int) bool { return l.tree.Nodes[node].Can != 0 }
