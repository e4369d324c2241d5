package explain

import (
	"slices"

	"github.com/rehearse/rehearse/internal/shape"
)

// answer is a node's own answer, as in "failed (dist < 8, with dist = 11)".
func (b *Beat) answer(node int) string {
	verb := statusVerbs[b.Statuses[node]]
	if b.timedOut(node) {
		verb = "ran out of time"
	}
	return verb + inBrackets(b.Evidence(node)) + b.afterEarlier(node)
}

func (b *Beat) afterEarlier(node int) string {
	if earlier := b.Earlier(node); earlier != 0 {
		return ", after it " + statusVerbs[earlier] + " earlier in this tick"
	}
	return ""
}

// timedOut reports whether a node is a timeout that failed without ticking its child.
func (b *Beat) timedOut(node int) bool {
	isTimeout := b.tree.Nodes[node].Kind == shape.Timeout
	return isTimeout && b.Statuses[node] == shape.Failure && !b.wasTicked(onlyChild(node))
}

// deciders is the children whose answers settled a node's. It is empty if the node answered for itself.
func (b *Beat) deciders(node int) []int {
	n := &b.tree.Nodes[node]
	status := b.Statuses[node]
	ticked := slices.DeleteFunc(b.tickedChildren(node), b.isStale)
	switch {
	case len(ticked) == 0:
		return nil
	case n.Kind == shape.Parallel:
		return slices.DeleteFunc(ticked, func(child int) bool { return b.Statuses[child] != status })
	case n.Kind == shape.RandomSelector && status != shape.Failure: // it may have ticked them in any order
		return slices.DeleteFunc(ticked, func(child int) bool { return b.Statuses[child] == shape.Failure })
	case n.Kind == shape.RandomSelector:
		return ticked
	case n.GoesOn() == status: // a sequence that succeeded or a selector that failed needed every child
		return ticked
	default:
		return []int{b.lastTicked(node, ticked)}
	}
}

// causes lists the leaves' answers that lie behind a node's, as in "hurt failed and sees failed".
func (b *Beat) causes(node int) string { return joinReasons(b.appendCauses(nil, node)) }

// itsCauses is like causes, for a sentence that has already named the node. It calls the node "it".
func (b *Beat) itsCauses(node int) string { return joinReasons(b.appendCausesAs(nil, node, "it")) }

// appendCauses follows a node's answer down to the nodes that answered for themselves, and adds a reason for each.
func (b *Beat) appendCauses(reasons []string, node int) []string {
	return b.appendCausesAs(reasons, node, b.Title(node))
}

// appendCausesAs is like appendCauses, but calls the node subject.
func (b *Beat) appendCausesAs(reasons []string, node int, subject string) []string {
	if tooMany(reasons) {
		return reasons
	}
	deciders := b.deciders(node)
	if len(deciders) == 0 {
		return append(reasons, subject+" "+b.answer(node))
	}
	for _, child := range deciders {
		reasons = b.appendCauses(reasons, child)
	}
	reasons[len(reasons)-1] += b.parentEffect(node, b.Statuses[deciders[0]], subject)
	return reasons
}

// parentEffect says what a node made of its child's answer, if it did more than pass that on.
func (b *Beat) parentEffect(node int, child shape.Status, subject string) string {
	n := &b.tree.Nodes[node]
	status := b.Statuses[node]
	switch {
	case !child.Finished():
		return ""
	case n.Kind == shape.Parallel:
		return ", which brings " + subject + " to its threshold" + inBrackets(n.Settings())
	case n.Kind == shape.Loop && status == shape.Running:
		return ", but " + subject + " goes round again" + inBrackets(n.Settings())
	case status.Finished() && status == n.AfterLastPass:
		return ", and " + subject + " has no pass left" + inBrackets(n.Settings())
	case n.Decorates && status == child.Opposite():
		return ", which " + subject + " turns into " + status.Word()
	}
	return ""
}

// appendBranchCauses is like appendCauses. For a running branch, it first adds the earlier
// children of each sequence on the way down, since they explain why the branch was entered.
func (b *Beat) appendBranchCauses(reasons []string, node int) []string {
	kind := b.tree.Nodes[node].Kind
	ticked := slices.DeleteFunc(b.tickedChildren(node), b.isStale)
	if len(ticked) == 0 || kind == shape.Parallel {
		return b.appendCauses(reasons, node)
	}
	last := b.lastTicked(node, ticked)
	earlier := ticked[:slices.Index(ticked, last)]
	if b.Statuses[last] != shape.Running {
		return b.appendCauses(reasons, node)
	}
	if kind == shape.Sequence {
		for _, child := range earlier {
			reasons = b.appendCauses(reasons, child)
		}
	}
	return b.appendBranchCauses(reasons, last)
}
