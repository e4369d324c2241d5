package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/shape"
)

// mostReasons is how many reasons one sentence gives.
const mostReasons = 3

// Why says in a sentence or two why a node ran, was halted or was not reached.
func (b *Beat) Why(node int) string { return b.Title(node) + " " + b.Fate(node) }

// Touched reports whether a node was ticked or halted in the beat, or is running.
// If neither a node nor its parent is, they have the same Fate.
func (b *Beat) Touched(node int) bool {
	return b.Statuses[node] != 0 || b.Halt(node) > 0 || b.agent.Nodes[node].Running
}

// Fate is Why without the node's title.
func (b *Beat) Fate(node int) string {
	status := b.Statuses[node]
	switch {
	case b.Halt(node) > 0 && status == shape.Running && !b.world.IsReset:
		return "answered running, and then was halted: " + b.haltCause(node) + "."
	case b.Halt(node) > 0:
		return "was halted: " + b.haltCause(node) + "."
	case b.world.IsReset && b.agent.Status == 0:
		return "was not ticked: the agent was reset."
	case b.world.IsReset:
		return "was not ticked: another agent was reset."
	case status == 0 && b.agent.Nodes[node].Running:
		return "is still running, but was not reached: " + b.blocked(node) + "."
	case status == 0:
		return "was not reached: " + b.blocked(node) + "."
	case b.decider(node) == node:
		return b.answer(node) + "." + b.approach(node)
	}
	return run.Past(status) + " because " + b.cause(node) + "." + b.approach(node)
}

// answer is a node's own answer, as in "failed (dist < 8, with dist = 11)".
func (b *Beat) answer(node int) string {
	if basis := b.basis(node); basis != "" {
		return run.Past(b.Statuses[node]) + " (" + basis + ")"
	}
	return run.Past(b.Statuses[node])
}

func (b *Beat) ticked(nodes []int) []int {
	return slices.DeleteFunc(slices.Clone(nodes), func(node int) bool { return b.Statuses[node] == 0 })
}

// decider is the child whose answer settled a node's, or the node itself if it ticked none.
func (b *Beat) decider(node int) int {
	n := &b.tree.Nodes[node]
	decider := node
	for _, child := range n.Children {
		agrees := n.Kind != shape.Parallel || decider == node || b.Statuses[child] == b.Statuses[node]
		if b.Statuses[child] != 0 && agrees {
			decider = child
		}
	}
	return decider
}

// cause follows an answer down to the leaves behind it.
func (b *Beat) cause(node int) string { return join(b.causes(nil, node)) }

func (b *Beat) causes(reasons []string, node int) []string {
	n, decider := &b.tree.Nodes[node], b.decider(node)
	switch {
	case len(reasons) > mostReasons:
		return reasons
	case decider == node:
		return append(reasons, b.Title(node)+" "+b.answer(node))
	case n.GoesOn() != b.Statuses[node]:
		return b.causes(reasons, decider)
	}
	for _, child := range b.ticked(n.Children) { // it took all of them
		reasons = b.causes(reasons, child)
	}
	return reasons
}

func join(reasons []string) string {
	if len(reasons) > mostReasons {
		return strings.Join(reasons[:mostReasons], ", ") + ", and so on"
	}
	if last := len(reasons) - 1; last > 0 {
		return strings.Join(reasons[:last], ", ") + " and " + reasons[last]
	}
	return strings.Join(reasons, "")
}

// approach says how the tick got to a node.
func (b *Beat) approach(node int) string {
	var reasons []string
	for child := node; b.tree.Nodes[child].Parent >= 0 && len(reasons) <= mostReasons; child = b.tree.Nodes[child].Parent {
		parent := b.tree.Nodes[child].Parent
		if b.tree.Nodes[parent].GoesOn() == 0 {
			continue
		}
		for _, earlier := range slices.Backward(b.tree.Nodes[parent].Children[:b.tree.Nth(child)]) {
			if b.Statuses[earlier] == 0 && len(reasons) == 0 {
				return fmt.Sprintf(" It was resumed by %s, which did not ask %s again.", b.Title(parent), b.Title(earlier))
			}
			if b.Statuses[earlier] == 0 || len(reasons) > mostReasons {
				break
			}
			reasons = b.causes(reasons, earlier)
		}
	}
	if len(reasons) == 0 {
		return ""
	}
	return " It was reached because " + join(reasons) + "."
}

// blocked says what kept the tick from a node, at the highest level where it turned away.
func (b *Beat) blocked(node int) string {
	parent := b.tree.Nodes[node].Parent
	for parent >= 0 && b.Statuses[parent] == 0 {
		node, parent = parent, b.tree.Nodes[parent].Parent
	}
	if parent < 0 {
		return "the tick was cut short"
	}
	p, ticked := &b.tree.Nodes[parent], b.ticked(b.tree.Nodes[parent].Children)
	switch {
	case p.Kind == shape.Parallel && b.agent.Nodes[node].Starts > 0 && !b.started[parent] && b.Halt(node) == 0:
		return fmt.Sprintf("%s had finished, at %v, and %s does not tick a finished child again", b.Title(node), b.agent.Nodes[node].Ended, b.Title(parent))
	case len(ticked) == 0 && p.Kind == shape.Timeout:
		return fmt.Sprintf("%s ran out of time (%s)", b.Title(parent), b.basis(parent))
	case len(ticked) == 0 && b.basis(parent) != "":
		return b.Title(parent) + " " + b.answer(parent)
	case len(ticked) == 0 && p.Withholds != "":
		return b.Title(parent) + " " + p.Withholds
	case len(ticked) == 0:
		return b.Title(parent) + " " + b.answer(parent) + " without ticking it"
	case ticked[0] > node && !b.started[parent]:
		return fmt.Sprintf("%s resumed %s, and does not ask earlier children again", b.Title(parent), b.Title(ticked[0]))
	case p.GoesOn() == 0 || ticked[0] > node:
		return fmt.Sprintf("%s ticked %s instead, where %s", b.Title(parent), b.Title(ticked[len(ticked)-1]), b.cause(ticked[len(ticked)-1]))
	}
	return b.cause(ticked[len(ticked)-1])
}

func (b *Beat) haltCause(node int) string {
	halt := b.Halts[b.Halt(node)-1]
	reason, by := run.HaltReason(halt, b.Title), int(halt.Ref)
	switch {
	case by < 0 || b.Statuses[by] == 0 || halt.Cause == engine.CausePanic:
		return reason
	case halt.Cause == engine.CauseTimeout:
		return reason + " (" + b.basis(by) + ")"
	case b.decider(by) == by:
		return reason
	}
	// What let the winning branch in matters more than that its action is running.
	winner := b.decider(by)
	var reasons []string
	if b.Statuses[winner] == shape.Running && b.tree.Nodes[winner].Kind == shape.Sequence {
		for _, child := range b.ticked(b.tree.Nodes[winner].Children) {
			reasons = b.causes(reasons, child)
		}
	} else {
		reasons = b.causes(nil, winner)
	}
	return reason + ", because " + join(reasons)
}
