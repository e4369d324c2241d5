package lint

import (
	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/shape"
)

// checkCooldown finds a guard whose failure starts a cooldown before any action has run.
func (l *linter) checkCooldown(cooldown int) {
	n := &l.tree.Nodes[cooldown]
	if n.CoolsFromSuccess || n.Duration == 0 || !l.hasAction(cooldown) {
		return
	}
	if guard, found := l.guardOf(n.Children[0]); found {
		const text = "the guard %s is inside this cooldown, so its failure starts the %v too"
		l.report(lintrule.GuardInCooldown, cooldown, text, l.tree.WrittenTitle(guard), n.Duration)
	}
}

// guardOf returns a guard that a branch asks first, and whose failure may be the branch's.
func (l *linter) guardOf(node int) (guard int, found bool) {
	n := &l.tree.Nodes[node]
	switch {
	case l.isGuard(node):
		guard, found = l.leadingGuard(node)
		return guard, found && n.Can.Has(shape.CanFail)
	case n.Kind == shape.Selector: // it has done nothing only if each child has been stopped by its guard
		for _, child := range n.Children {
			if _, found := l.guardOf(child); !found {
				return 0, false
			}
		}
		return l.guardOf(n.Children[0])
	case n.Kind == shape.Sequence || n.Kind == shape.Timeout || n.Kind == shape.Finally || n.IsSubtree:
		return l.guardOf(n.Children[0])
	default:
		return 0, false
	}
}
