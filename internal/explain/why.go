package explain

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// Why says in a sentence or two why a node ran, was halted or was not reached.
func (b *Beat) Why(node int) string { return b.Title(node) + " " + b.Reason(node) }

// ReasonWithoutValues is Reason without the evidence, so it does not change when only a value does.
func (b *Beat) ReasonWithoutValues(node int) string {
	brief := *b
	brief.Evidence = func(int) string { return "" }
	return brief.outcome(node)
}

// Reason is Why without the node's title.
func (b *Beat) Reason(node int) string { return b.outcome(node) + b.effects(node) }

func (b *Beat) outcome(node int) string {
	status := b.Statuses[node]
	switch {
	case b.restarted[node]:
		return "was halted: " + b.whyHalted(node) + ". Then it started afresh, and " + b.answer(node) + "."
	case b.wasHalted(node) && status == shape.Running && !b.world.IsReset:
		return "answered running, and then was halted: " + b.whyHalted(node) + "."
	case b.wasHalted(node):
		return "was halted: " + b.whyHalted(node) + "."
	case b.wasReset:
		return "was not ticked: the agent " + b.world.WasResetText() + "."
	case b.world.IsReset:
		return "was not ticked: another agent " + b.world.WasResetText() + "."
	case status == notTicked && b.leftAt(node) > 0:
		return b.answerBeforeCut(node)
	case status == notTicked && b.agent.Nodes[node].Running:
		return "is still running, but was not reached: " + b.whyNotReached(node) + "."
	case status == notTicked:
		return "was not reached: " + b.whyNotReached(node) + "."
	case len(b.deciders(node)) == 0:
		return b.answer(node) + "." + b.howReached(node)
	default:
		answer := statusVerbs[status] + " because " + b.itsCauses(node) + "."
		return answer + b.earlierSentence(node) + b.howReached(node)
	}
}

// answerBeforeCut is for a node that was reached in a tick that left no answer for it.
func (b *Beat) answerBeforeCut(node int) string {
	if status := b.asOf(len(b.world.Log)).Statuses[node]; status != shape.Running {
		return statusVerbs[status] + ", and then the tick was cut short."
	}
	return "gave no answer: the tick was cut short."
}

func (b *Beat) earlierSentence(node int) string {
	if earlier := b.Earlier(node); earlier != 0 {
		return " Earlier in this tick it " + statusVerbs[earlier] + "."
	}
	return ""
}

// howReached is a sentence on how the tick got to a node, with a space before it, or "".
// It goes up from the node, and gives the answers of earlier siblings, the nearest first.
func (b *Beat) howReached(node int) string {
	var reasons []string
	asked := node
	for b.tree.Nodes[node].Parent >= 0 && !tooMany(reasons) {
		parent := b.tree.Nodes[node].Parent
		for _, earlier := range slices.Backward(b.siblingsToPass(node)) {
			if !b.wasTicked(earlier) && len(reasons) == 0 {
				const resumed = " It was resumed by %s, which did not ask %s again."
				return fmt.Sprintf(resumed, b.Title(parent), b.Title(earlier))
			}
			if !b.wasTicked(earlier) || tooMany(reasons) {
				break
			}
			reasons = b.whenReaching(asked, earlier).appendCauses(reasons, earlier)
		}
		node = parent
	}
	if len(reasons) == 0 {
		return ""
	}
	return " It was reached because " + joinReasons(reasons) + "."
}

// siblingsToPass is the siblings that a tick must get past to reach a node:
// the earlier ones if its parent is a sequence or a selector, and otherwise none.
func (b *Beat) siblingsToPass(node int) []int {
	parent := &b.tree.Nodes[b.tree.Nodes[node].Parent]
	if !isSequenceOrSelector(parent) {
		return nil
	}
	return parent.Children[:b.tree.Nth(node)]
}

func isSequenceOrSelector(n *shape.Node) bool {
	return n.Kind == shape.Sequence || n.Kind == shape.Selector
}

// whyNotReached finds the nearest ancestor that was ticked, and says why it did not go on towards a node.
func (b *Beat) whyNotReached(node int) string {
	parent := b.tree.Nodes[node].Parent
	switch {
	case parent < 0:
		return "the tick was cut short"
	case !b.wasTicked(parent):
		return b.whyNotReached(parent)
	case b.finishedEarlierInParallel(node, parent):
		return fmt.Sprintf("%s had finished, at %v, and %s does not tick a finished child again",
			b.Title(node), b.agent.EndedAt(node), b.Title(parent))
	}
	ticked := b.tickedChildren(parent)
	if len(ticked) == 0 {
		return b.Title(parent) + " " + b.whyNoChildTicked(parent)
	}
	if b.tree.Nodes[parent].Picks() {
		return b.whyNotPicked(node, ticked)
	}
	first, last := ticked[0], b.lastTicked(parent, ticked)
	beganAfterNode := first > node
	switch {
	case beganAfterNode && !b.started[parent]:
		return fmt.Sprintf("%s resumed %s, and does not ask earlier children again", b.Title(parent), b.Title(first))
	case beganAfterNode || !isSequenceOrSelector(&b.tree.Nodes[parent]):
		return fmt.Sprintf("%s ticked %s instead, where %s", b.Title(parent), b.Title(last), b.causes(last))
	default:
		return b.causes(last)
	}
}

// whyNotPicked says what a choice or a random selector did, when it ticked some children but not this one.
func (b *Beat) whyNotPicked(node int, ticked []int) string {
	parent := b.tree.Nodes[node].Parent
	if !b.tree.Nodes[parent].MayPick(b.tree.Nth(node)) {
		return fmt.Sprintf("%s has a weight of 0 in %s", b.Title(node), b.Title(parent))
	}
	at, picked := b.calledAt[parent]
	if !picked {
		return fmt.Sprintf("%s stayed with %s, which it picked earlier", b.Title(parent), b.Title(ticked[0]))
	}
	other := b.tree.Nodes[parent].Children[b.world.Log[at].Ref]
	return fmt.Sprintf("%s ticked %s instead%s", b.Title(parent), b.Title(other), inBrackets(b.Evidence(parent)))
}

// finishedEarlierInParallel reports whether a child that was not ticked has already answered a running parallel.
func (b *Beat) finishedEarlierInParallel(child, parent int) bool {
	isResumedParallel := b.tree.Nodes[parent].Kind == shape.Parallel && !b.started[parent]
	return isResumedParallel && b.agent.Nodes[child].Starts > 0 && !b.wasHalted(child)
}

// whyNoChildTicked says what a node did, to follow its title, when it answered without ticking a child.
func (b *Beat) whyNoChildTicked(node int) string {
	n := &b.tree.Nodes[node]
	switch {
	case n.Kind == shape.Timeout || b.Evidence(node) != "":
		return b.answer(node)
	case n.Withholds != "":
		return n.Withholds
	default:
		return b.answer(node) + " without ticking it"
	}
}

// whyHalted says which node halted another, and what led it to.
func (b *Beat) whyHalted(node int) string {
	halt := b.lastHalt(node)
	reason := haltReason(b.world, halt, b.Title)
	by := int(halt.Ref)
	if by < 0 || !b.wasTicked(by) || halt.Cause == engine.CausePanic {
		return reason
	}
	return reason + b.whenHalting(node, by).groundsOfHalt(node, halt)
}

// groundsOfHalt is what led to a halt, to follow its reason, or "".
func (b *Beat) groundsOfHalt(node int, halt sim.Entry) string {
	by := int(halt.Ref)
	answersItself := b.tree.Nodes[by].Kind == shape.ScriptedDecorator || halt.Cause == shape.CauseCondition
	if halt.Cause == engine.CauseTimeout || answersItself {
		return inBrackets(b.Evidence(by))
	}
	deciders := b.deciders(by)
	if len(deciders) == 0 {
		return ""
	}
	if halt.Cause == engine.CauseParentFinished {
		return ", because " + b.itsCauses(by)
	}
	winner := deciders[len(deciders)-1]
	if action, found := b.haltedFirstFor(node, by); found && action < winner {
		return ", because it has haltFirst and was about to call " + b.Title(action)
	}
	return ", because " + joinReasons(b.appendBranchCauses(nil, winner))
}

// haltedFirstFor finds the action that a node with haltFirst was about to call when it halted another node.
// That is the first action called after the halt which lies between the two nodes in the tree's order.
func (b *Beat) haltedFirstFor(halted, by int) (action int, found bool) {
	if !b.tree.Nodes[by].HaltFirst {
		return 0, false
	}
	for _, e := range b.world.Log[b.haltedAt[halted]:] {
		if e.Agent != b.agent.Place || e.Kind != sim.Called {
			continue
		}
		called := int(e.Node)
		if b.tree.Nodes[called].Kind == shape.Action && by < called && called < halted {
			return called, true
		}
	}
	return 0, false
}
