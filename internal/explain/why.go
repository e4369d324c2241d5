package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// mostReasons is how many reasons one sentence gives.
const mostReasons = 3

// Why says in a sentence or two why a node ran, was halted or was not reached.
func (b *Beat) Why(node int) string { return b.Title(node) + " " + b.Reason(node) }

// Touched reports whether a node was ticked or halted in the beat, or is running.
// If neither a node nor its parent is, they have the same Fate.
func (b *Beat) Touched(node int) bool {
	return b.Statuses[node] != 0 || b.Halt(node) > 0 || b.agent.Nodes[node].Running
}

// ReasonWithoutValues is Fate without the values, so it changes only when the reason does.
func (b *Beat) ReasonWithoutValues(node int) string {
	brief := *b
	brief.Evidence = func(int) string { return "" }
	return brief.Reason(node)
}

// Reason is Why without the node's title.
func (b *Beat) Reason(node int) string {
	status := b.Statuses[node]
	switch {
	case b.again[node]:
		return "was halted: " + b.haltCause(node) + ". Then it started afresh, and " + b.answer(node) + "."
	case b.Halt(node) > 0 && status == shape.Running && !b.world.IsReset:
		return "answered running, and then was halted: " + b.haltCause(node) + "."
	case b.Halt(node) > 0:
		return "was halted: " + b.haltCause(node) + "."
	case b.wasReset:
		return "was not ticked: the agent was reset."
	case b.world.IsReset:
		return "was not ticked: another agent was reset."
	case status == 0 && b.agent.Nodes[node].Running:
		return "is still running, but was not reached: " + b.blocked(node) + "."
	case status == 0:
		return "was not reached: " + b.blocked(node) + "."
	case len(b.deciders(node)) == 0:
		return b.answer(node) + "." + b.approach(node)
	}
	return past(status) + " because " + join(b.through(nil, node, "it")) + "." + b.approach(node)
}

// answer is a node's own answer, as in "failed (dist < 8, with dist = 11)".
func (b *Beat) answer(node int) string {
	verb := past(b.Statuses[node])
	if b.tree.Nodes[node].Kind == shape.Timeout && b.Statuses[node] == shape.Failure && b.Statuses[node+1] == 0 {
		verb = "ran out of time"
	}
	return verb + aside(b.Evidence(node))
}

func aside(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}

func (b *Beat) ticked(nodes []int) []int {
	return slices.DeleteFunc(slices.Clone(nodes), func(node int) bool { return b.Statuses[node] == 0 })
}

// deciders is the children whose answers settled a node's. It is empty if the node answered for itself.
func (b *Beat) deciders(node int) []int {
	n, status := &b.tree.Nodes[node], b.Statuses[node]
	ticked := b.ticked(n.Children)
	switch {
	case n.Kind == shape.Parallel:
		return slices.DeleteFunc(ticked, func(child int) bool { return b.Statuses[child] != status })
	case len(ticked) == 0 || n.GoesOn() == status: // it took all of them
		return ticked
	}
	return ticked[len(ticked)-1:]
}

// cause follows an answer down to the leaves behind it.
func (b *Beat) cause(node int) string { return join(b.causes(nil, node)) }

func (b *Beat) causes(reasons []string, node int) []string {
	return b.through(reasons, node, b.Title(node))
}

// through is causes, with the words to call the node by.
func (b *Beat) through(reasons []string, node int, subject string) []string {
	if len(reasons) > mostReasons {
		return reasons
	}
	deciders := b.deciders(node)
	if len(deciders) == 0 {
		return append(reasons, subject+" "+b.answer(node))
	}
	for _, child := range deciders {
		reasons = b.causes(reasons, child)
	}
	reasons[len(reasons)-1] += b.parentEffect(node, b.Statuses[deciders[0]], subject)
	return reasons
}

// parentEffect says what a node made of its child's answer, if it did more than pass that on.
func (b *Beat) parentEffect(node int, child shape.Status, subject string) string {
	n, status := &b.tree.Nodes[node], b.Statuses[node]
	switch {
	case !child.Finished():
		return ""
	case n.Kind == shape.Parallel:
		return ", which brings " + subject + " to its threshold" + aside(n.Settings())
	case n.Kind == shape.Loop && status == shape.Running:
		return ", but " + subject + " goes round again" + aside(n.Settings())
	case status.Finished() && status == n.AfterLastPass:
		return ", and " + subject + " has no pass left" + aside(n.Settings())
	case n.Decorates && status == child.Opposite():
		return ", which " + subject + " turns into " + status.Word()
	}
	return ""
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
	case len(ticked) == 0 && (p.Kind == shape.Timeout || b.Evidence(parent) != ""):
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
	reason, by := haltReason(halt, b.Title), int(halt.Ref)
	switch {
	case by < 0 || b.Statuses[by] == 0 || halt.Cause == engine.CausePanic:
		return reason
	case halt.Cause == engine.CauseTimeout:
		return reason + aside(b.Evidence(by))
	}
	deciders := b.deciders(by)
	switch {
	case len(deciders) == 0:
		return reason
	case halt.Cause == engine.CauseParentFinished:
		return reason + ", because " + join(b.through(nil, by, "it"))
	}
	winner := deciders[len(deciders)-1]
	if action := b.madeWayFor(node, by); action > 0 && action < winner {
		return reason + ", because it has haltFirst and was about to call " + b.Title(action)
	}
	return reason + ", because " + join(b.entry(nil, winner))
}

// madeWayFor is the action for whose sake a node with haltFirst halted another, or 0.
func (b *Beat) madeWayFor(node, by int) int {
	if !b.tree.Nodes[by].HaltFirst {
		return 0
	}
	for _, e := range b.world.Log[b.haltedAt[node]:] {
		if called := int(e.Node); e.Agent == b.agent.Place && e.Kind == sim.Called && b.tree.Nodes[called].Kind == shape.Action && by < called && called < node {
			return called
		}
	}
	return 0
}

// entry is causes, but also gives what let a running branch in, which matters more than that it runs.
func (b *Beat) entry(reasons []string, node int) []string {
	n := &b.tree.Nodes[node]
	ticked := b.ticked(n.Children)
	if len(ticked) == 0 || n.Kind == shape.Parallel || b.Statuses[ticked[len(ticked)-1]] != shape.Running {
		return b.causes(reasons, node)
	}
	for _, child := range ticked[:len(ticked)-1] {
		if n.Kind == shape.Sequence {
			reasons = b.causes(reasons, child)
		}
	}
	return b.entry(reasons, ticked[len(ticked)-1])
}
