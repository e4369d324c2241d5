package lint

import (
	"slices"

	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/shape"
)

// checkEndlessLoops finds the guards that a plain selector never asks again, once a later child is in an endless loop.
func (l *linter) checkEndlessLoops() {
	isDone := map[int]bool{} // the nodes whose way to the root has been followed
	checked := map[int]int{} // by parent: how many of its first children have been checked
	for _, loop := range l.endlessLoops() {
		if l.isBelowTimeout(loop) { // that starts the selector again, or ends the loop
			continue
		}
		for child := loop; !isDone[child] && l.waitsFor(child); child = l.tree.Nodes[child].Parent {
			isDone[child] = true
			parent := l.tree.Nodes[child].Parent
			if n := &l.tree.Nodes[parent]; n.Kind == shape.Selector {
				l.checkGuardsBefore(loop, n.Children[checked[parent]:l.tree.Nth(child)])
				checked[parent] = l.tree.Nth(child)
			}
		}
	}
}

// endlessLoops lists, in tree order, the nodes that end only if an action below them fails, or not at all.
func (l *linter) endlessLoops() (loops []int) {
	nodes := l.tree.Nodes
	isInLoop := make([]bool, len(nodes))
	for node := 1; node < len(nodes); node++ {
		isInLoop[node] = isInLoop[nodes[node].Parent] || nodes[nodes[node].Parent].RepeatsForEver
	}
	outcomes := l.tree.Program.Outcomes(func(leaf int) shape.Outcomes {
		if isInLoop[leaf] && nodes[leaf].Acts() {
			return shape.CanSucceed | shape.CanRun
		}
		return shape.AnyAnswer
	})
	for node, can := range outcomes {
		if nodes[node].RepeatsForEver && can.Has(shape.CanRun) && !can.Has(shape.CanFail|shape.CanSkip) {
			loops = append(loops, node)
		}
	}
	return loops
}

func (l *linter) isBelowTimeout(node int) bool {
	for node >= 0 && l.tree.Nodes[node].Kind != shape.Timeout {
		node = l.tree.Nodes[node].Parent
	}
	return node >= 0
}

// waitsFor reports whether a node has a parent that keeps running for as long as the node does.
func (l *linter) waitsFor(child int) bool {
	parent := l.tree.Nodes[child].Parent
	if parent < 0 {
		return false
	}
	n := &l.tree.Nodes[parent]
	mayLeave := func(c shape.Code) bool { return c.Attribute == "_while" }
	switch {
	case n.Guessed || n.Reactive || slices.ContainsFunc(n.Code, mayLeave):
		return false
	case n.Kind == shape.Sequence || n.Kind == shape.Selector:
		return true
	default:
		return n.Decorates && n.Kind != shape.ScriptedDecorator && !n.HasCode
	}
}

func (l *linter) checkGuardsBefore(loop int, branches []int) {
	if len(branches) == 0 {
		return
	}
	askedAbove := l.conditionsAbove(loop)
	for _, earlier := range branches {
		guard, found := l.leadingGuard(earlier)
		hasSamePorts := func(other int) bool {
			return slices.Equal(l.tree.Nodes[other].Ports, l.tree.Nodes[guard].Ports)
		}
		if found && !slices.ContainsFunc(askedAbove[l.tree.Nodes[guard].ID], hasSamePorts) {
			const text = "%s is never asked again once the later %s runs, as that does not end while all goes well"
			l.report(lintrule.NeverAskedAgain, earlier, text, l.label(guard), l.tree.WrittenTitle(loop))
		}
	}
}

// conditionsAbove has, by ID, the conditions that reactive nodes ask on every tick of a loop below them.
func (l *linter) conditionsAbove(loop int) map[string][]int {
	nodes := l.tree.Nodes
	conditions := map[string][]int{}
	for child := loop; nodes[child].Parent >= 0; child = nodes[child].Parent {
		parent := nodes[child].Parent
		for node := parent + 1; nodes[parent].Reactive && node < child; node++ {
			if n := &nodes[node]; n.Kind == shape.Condition {
				conditions[n.ID] = append(conditions[n.ID], node)
			}
		}
	}
	return conditions
}

// leadingGuard returns the node that a branch asks before it does anything.
func (l *linter) leadingGuard(node int) (guard int, found bool) {
	for {
		n := &l.tree.Nodes[node]
		isCondition := func(c shape.Code) bool { return c.IsCondition }
		switch {
		case n.Kind == shape.Condition || n.Kind == shape.ScriptedDecorator || slices.ContainsFunc(n.Code, isCondition):
			return node, !n.AsksOnce
		case len(n.Children) == 0 || n.Kind == shape.Loop:
			return 0, false
		}
		node = n.Children[0]
	}
}
