package lint

import (
	"slices"

	"github.com/rehearse/rehearse/internal/shape"
)

// checkRepeatedActions finds actions in front of the last child of a reactive sequence.
func (l *linter) checkRepeatedActions(children []int) {
	for i := range len(children) - 1 {
		action, found := l.firstKnownAction(children[i])
		if found {
			const text = "the action %s is in front of %s in a reactive sequence"
			l.report(repeatedAction, children[i], text, l.label(action), l.label(children[i+1]))
		}
	}
}

// checkGuards finds a guard in front of a running action in a plain sequence.
// It looks only at the first guard that is not silenced: if no such action follows that one, none follows a later one.
func (l *linter) checkGuards(children []int) {
	first := slices.IndexFunc(children, func(child int) bool {
		return l.isGuard(child) && !l.silences(child, uncheckedGuard)
	})
	if first < 0 {
		return
	}
	guard := children[first]
	for _, later := range children[first+1:] {
		if l.tree.Nodes[later].Can.Has(shape.CanRun) && l.hasAction(later) {
			const text = "the guard %s is not checked again while %s runs"
			l.report(uncheckedGuard, guard, text, l.label(guard), l.label(later))
			return
		}
	}
}

// branch is a node and all the nodes below it.
func (l *linter) branch(node int) []shape.Node { return l.tree.Nodes[node:l.tree.Nodes[node].End] }

func (l *linter) hasAction(node int) bool {
	return slices.ContainsFunc(l.branch(node), func(n shape.Node) bool { return n.Kind == shape.Action })
}

// firstKnownAction returns the first node of a branch that is an action, and not only guessed to be one.
func (l *linter) firstKnownAction(node int) (action int, found bool) {
	offset := slices.IndexFunc(l.branch(node), func(n shape.Node) bool { return n.Kind == shape.Action && !n.Guessed })
	if offset < 0 {
		return 0, false
	}
	return node + offset, true
}

// guardKinds is the kinds of node that do nothing but ask conditions and combine their answers.
var guardKinds = []shape.Kind{shape.Condition, shape.Invert, shape.Sequence, shape.Selector}

// isGuard reports whether a node only asks conditions.
func (l *linter) isGuard(node int) bool {
	doesMore := func(n shape.Node) bool { return !slices.Contains(guardKinds, n.Kind) || n.AsksOnce }
	return !slices.ContainsFunc(l.branch(node), doesMore)
}
