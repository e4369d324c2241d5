package lint

import (
	"slices"

	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/shape"
)

// checkRepeatedActions finds actions and waits in front of the last child of a reactive sequence.
func (l *linter) checkRepeatedActions(children []int) {
	for i, child := range children[:max(0, len(children)-1)] {
		next := l.tree.WrittenTitle(children[i+1])
		if action, found := l.firstKnownAction(child); found {
			const text = "the action %s is in front of %s in a reactive sequence"
			flaw := l.report(lintrule.RepeatedAction, child, text, l.label(action), next)
			flaw.IsHint = l.tree.FavoursIfThen || !l.mustAct(child)
		} else if l.waitsIn(child) > 0 && l.canRun(children[i+1]) {
			const text = "%s waits in front of %s in a reactive sequence, which so never runs for two ticks"
			l.report(lintrule.RepeatedAction, child, text, l.label(child), next)
		}
	}
}

// mustAct reports whether a branch calls an action whenever it succeeds. A handler behind a guard does not.
func (l *linter) mustAct(node int) bool {
	n := &l.tree.Nodes[node]
	switch n.Kind {
	case shape.Action:
		return true
	case shape.Selector:
		return !slices.ContainsFunc(n.Children, func(child int) bool { return !l.mustAct(child) })
	case shape.Sequence, shape.Parallel:
		return slices.ContainsFunc(n.Children, l.mustAct)
	default: // it may turn a guard's failure into a success
		_, isGuarded := l.leadingGuard(node)
		return !isGuarded && l.hasAction(node)
	}
}

func (l *linter) canRun(node int) bool { return l.tree.Nodes[node].Can.Has(shape.CanRun) }

// checkGuards finds each guard in front of a running action in a plain sequence.
func (l *linter) checkGuards(children []int) {
	first := len(l.flaws)
	runner := -1 // the nearest such action after the child at hand
	for _, child := range slices.Backward(children) {
		switch {
		case l.canRun(child) && l.hasAction(child):
			runner = child
		case runner >= 0 && l.isGuard(child):
			const text = "the guard %s is not checked again while %s runs"
			flaw := l.report(lintrule.UncheckedGuard, child, text, l.label(child), l.tree.WrittenTitle(runner))
			flaw.IsHint = l.tree.FavoursIfThen
		}
	}
	slices.Reverse(l.flaws[first:])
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
