package lint

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
)

// The rules' names. Users' files hold them, so they never change.
const (
	parallelCanHang   = "parallel-can-hang"
	parallelThreshold = "parallel-threshold"
	uncheckedGuard    = "unchecked-guard"
	repeatedAction    = "repeated-action"
	unreachableChild  = "unreachable-child"
	waitTooLong       = "wait-outlasts-timeout"
	certainChance     = "certain-chance"
	tickThrows        = "tick-throws"
	unusedSubtree     = "unused-subtree"
	unusedVariable    = "unused-variable"
	checksNothing     = "checks-nothing"
	assumption        = "assumption"
	unknownRule       = "unknown-rule"
)

// aboutPlace is the rules about where a child stands, which its parent may silence too.
var aboutPlace = []string{uncheckedGuard, repeatedAction, unreachableChild, waitTooLong}

type rule struct {
	isError  bool
	why, fix string
}

var rules = map[string]rule{
	parallelCanHang: {true, "once every child has finished and neither threshold is met, it runs for ever",
		"lower a threshold, so that succeed + fail is at most the number of children + 1"},
	parallelThreshold: {false, "a threshold of 0 is met on the first tick, and one above the number of children means all",
		"use a number from 1 to the number of children"},
	uncheckedGuard: {false, "a plain sequence resumes its running child, so that goes on after the guard has stopped holding",
		"use a reactive sequence, if the guard must hold throughout"},
	repeatedAction: {false, "a reactive sequence begins at its first child on every tick, so the action starts again, and halts the later child if it runs",
		"put the action and what follows it in a plain sequence"},
	unreachableChild: {false, "the nodes before or above it never let the walk get this far", "remove it, or change the node that blocks it"},
	waitTooLong:      {false, "the timeout always halts it first, so it never succeeds", "shorten the wait, or lengthen the timeout"},
	certainChance:    {false, "it adds nothing to its child", "remove it, or lower p"},
	tickThrows:       {true, "BehaviorTree.CPP loads this, and then throws when a tick reaches it", "mend the node's ports or its number of children"},
	unusedSubtree:    {false, "it is never ticked, so no scenario tests it", "use it, or remove it"},
	unusedVariable:   {false, "setting it cannot change what the tree does, or what is checked", "read it in a script or a check, or remove it"},
	checksNothing:    {false, "it passes whatever the tree does", "follow the message, or remove the check"},
	assumption:       {false, "if the assumption is wrong, so is what rehearse says of the tree", "say what is meant, in the tree or in a scenario file"},
	unknownRule:      {false, "it silences nothing", "correct the name"},
}

func (l *linter) parallel(i int) {
	n := &l.tree.Nodes[i]
	for nth, given := range []int{n.Succeed, n.Fail} {
		if given == 0 || given > len(n.Children) && given != engine.All && l.tree.ParallelsCanHang {
			l.report(parallelThreshold, i, "the parallel's threshold for %s is %d, and the number of its children is %d", [...]string{"success", "failure"}[nth], given, len(n.Children))
		}
	}
	if !l.tree.ParallelsCanHang {
		return
	}
	succeed, fail := n.Thresholds()
	fewest, most := 0, 0 // successes, once every child has finished
	for _, child := range n.Children {
		can := l.tree.Nodes[child].Can
		if !can.Has(shape.CanSucceed | shape.CanFail) {
			return
		}
		if !can.Has(shape.CanFail) {
			fewest++
		}
		if can.Has(shape.CanSucceed) {
			most++
		}
	}
	if successes := max(fewest, len(n.Children)-fail+1); successes <= min(most, succeed-1) {
		l.report(parallelCanHang, i, "the parallel can miss both thresholds: %d of its children may succeed and %d fail, where it needs %d or %d",
			successes, len(n.Children)-successes, succeed, fail)
	}
}

func (l *linter) sequence(i int) {
	n := &l.tree.Nodes[i]
	for nth, child := range n.Children {
		later := n.Children[nth+1:]
		if n.Reactive {
			if action := l.firstAction(child); action >= 0 && len(later) > 0 {
				l.report(repeatedAction, child, "the action %s is in front of %s in a reactive sequence", l.label(action), l.label(later[0]))
			}
			continue
		}
		if !l.isGuard(child) || slices.Contains(l.tree.Nodes[child].NoLint, uncheckedGuard) {
			continue
		}
		busy := slices.IndexFunc(later, func(c int) bool { return l.tree.Nodes[c].Can.Has(shape.CanRun) && l.hasAction(c) })
		if busy >= 0 {
			const text = "the guard %s is not checked again while %s runs"
			l.report(uncheckedGuard, child, text, l.label(child), l.label(later[busy]))
		}
		return // if the first guard has no such action after it, nor has a later one
	}
}

func (l *linter) below(node int) []shape.Node { return l.tree.Nodes[node:l.tree.Nodes[node].End] }

func (l *linter) hasAction(node int) bool {
	return slices.ContainsFunc(l.below(node), func(n shape.Node) bool { return n.Kind == shape.Action })
}

// firstAction returns the first node at or below one that is known to be an action, or -1.
func (l *linter) firstAction(node int) int {
	if at := slices.IndexFunc(l.below(node), func(n shape.Node) bool { return n.Kind == shape.Action && !n.Guessed }); at >= 0 {
		return node + at
	}
	return -1
}

// isGuard reports whether a node only asks conditions.
func (l *linter) isGuard(node int) bool {
	return !slices.ContainsFunc(l.below(node), func(n shape.Node) bool {
		return n.Kind != shape.Condition && n.Kind != shape.Invert && n.Kind != shape.Sequence && n.Kind != shape.Selector
	})
}

func (l *linter) wait(i int) {
	n := &l.tree.Nodes[i]
	if n.Can == 0 || n.Can.Has(shape.CanSucceed) {
		return
	}
	var before time.Duration // the waits that it must follow
	for below := i; l.tree.Nodes[below].Parent >= 0; below = l.tree.Nodes[below].Parent {
		above := &l.tree.Nodes[l.tree.Nodes[below].Parent]
		if above.Kind == shape.Sequence {
			before += min(l.waitsBefore(below), math.MaxInt64-before)
		}
		if above.Kind != shape.Timeout || n.Duration < above.Duration-before {
			continue
		}
		after := ""
		if before > 0 {
			after = fmt.Sprintf(", after %v of other waits,", before)
		}
		l.report(waitTooLong, i, "this wait of %v%s cannot end within the timeout of %v above it", n.Duration, after, above.Duration)
		return
	}
}

// waitsBefore is the time that a node's earlier siblings must spend in waits. It sums each list of siblings once.
func (l *linter) waitsBefore(node int) time.Duration {
	if sum, known := l.waits[node]; known {
		return sum
	}
	var sum time.Duration
	for _, sibling := range l.tree.Nodes[l.tree.Nodes[node].Parent].Children {
		l.waits[sibling] = sum
		sum = l.addWaits(sum, []int{sibling})
	}
	return l.waits[node]
}

// addWaits adds the time that some nodes must spend in waits before they can all succeed.
func (l *linter) addWaits(sum time.Duration, nodes []int) time.Duration {
	for _, node := range nodes {
		switch n := &l.tree.Nodes[node]; n.Kind {
		case shape.Wait:
			sum += min(n.Duration, math.MaxInt64-sum)
		case shape.Sequence, shape.Timeout, shape.Cooldown, shape.Chance, shape.Finally:
			sum = l.addWaits(sum, n.Children)
		}
	}
	return sum
}
