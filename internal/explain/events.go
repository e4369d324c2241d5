package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// EventKind is a status for an answer, or else one of these.
type EventKind int

// The kinds beside the answers.
const (
	HaltEvent EventKind = EventKind(shape.Skipped) + 1 + iota
	OtherEvent
	InputEvent  // a step or the world changes a variable
	EffectEvent // a node does
)

// Event is one thing that an agent did in a beat, or that changed one of its variables.
type Event struct {
	Kind EventKind
	Node int    // or -1
	Text string // it follows the node's name
	// Var and Value are for a write. The value is as in "4 → 5".
	Var   *expr.Var
	Value string
}

// Events lists the beat's calls, halts, rolls and writes, in order. The world must keep its writes.
func (b *Beat) Events() (events []Event) {
	writes := b.world.Writes
	addWritesUpTo := func(at int) {
		for ; len(writes) > 0 && writes[0].At <= at; writes = writes[1:] {
			if b.concerns(writes[0]) {
				events = append(events, b.writeEvent(writes[0]))
			}
		}
	}
	for at, e := range b.world.Log {
		addWritesUpTo(at)
		if event := b.eventOf(e); event.Text != "" {
			events = append(events, event)
		}
	}
	addWritesUpTo(len(b.world.Log))
	return events
}

// eventOf has no text for an entry that is no event.
func (b *Beat) eventOf(e sim.Entry) Event {
	if e.Agent != b.agent.Place {
		return Event{}
	}
	n := &b.tree.Nodes[e.Node]
	event := Event{Kind: OtherEvent, Node: int(e.Node)}
	answersItself := len(n.Children) == 0 && !n.IsLeaf() || e.Ref == sim.ByCondition
	switch {
	case e.Kind == sim.Called && n.Kind == shape.Finally:
		event.Text = "calls its cleanup, " + source.Printable(n.ID)
	case e.Kind == sim.Called, e.Kind == sim.Ended && answersItself:
		event.Kind = EventKind(e.Status)
		event.Text = statusVerbs[e.Status]
	case e.Kind == sim.Halted:
		event.Kind = HaltEvent
		event.Text = "was halted: " + haltReason(b.world, e, b.Title)
	case e.Kind == sim.Rolled:
		event.Text = rollWord(e.Status)
	case e.Kind == sim.Picked:
		event.Text = pickWords(e)
	case e.Kind == sim.Commanded:
		return Event{Kind: InputEvent, Node: -1, Text: "the step calls " + source.Printable(b.world.Calls[e.Ref].Text)}
	}
	if e.Forced {
		event.Text += " (forced)"
	}
	return event
}

func (b *Beat) concerns(write sim.Write) bool {
	return write.Owner == b.agent.Place || write.Var.Shared || write.Agent == b.agent
}

func (b *Beat) writeEvent(write sim.Write) Event {
	event := Event{Kind: EffectEvent, Node: -1, Var: write.Var, Value: withWhyEmpty(write.New)}
	switch {
	case write.Old == write.New:
		event.Value += ", as it was"
	case write.Old != (expr.Value{}):
		event.Value = withWhyEmpty(write.Old) + " → " + event.Value
	}
	if write.Owner != b.agent.Place && !write.Var.Shared {
		event.Var = nil
	}
	switch writer := b.writerOf(write); {
	case writer.Agent == b.agent:
		event.Node = writer.Node
		event.Text = fmt.Sprintf("(%s) sets %s", writer.Hook, b.nameOf(write))
	case writer.Agent != nil:
		label := writer.Agent.Tree.Nodes[writer.Node].Label
		event.Text = source.Printable(writer.Agent.Name+"'s "+label) + " sets " + b.nameOf(write)
	case b.isByWorld(write):
		event.Kind = InputEvent
		event.Text = "the world sets " + b.nameOf(write)
	default:
		event.Kind = InputEvent
		event.Text = "the step sets " + b.nameOf(write)
	}
	return event
}

func (b *Beat) nameOf(write sim.Write) string {
	if write.Owner == b.agent.Place || write.Var.Shared {
		return write.Var.Name
	}
	return source.Printable(b.world.Agents[write.Owner].Name) + "." + write.Var.Name
}

func (b *Beat) isByWorld(write sim.Write) bool {
	return write.At < len(b.world.Log) && isByWorld(b.world, b.world.Log[write.At])
}

// writerOf also finds the node behind a write that a tree makes itself: the one whose entry comes last before it.
func (b *Beat) writerOf(write sim.Write) sim.Writer {
	if write.Agent != nil || b.isByWorld(write) {
		return write.Writer
	}
	for _, e := range slices.Backward(b.world.Log[:write.At]) {
		if e.Kind == sim.Commanded {
			break
		}
		if e.Kind != sim.Changed {
			return sim.Writer{Agent: b.world.Agents[e.Agent], Node: int(e.Node), Hook: sim.ByCode}
		}
	}
	return sim.Writer{}
}

// effects is a sentence for each hook of a node that wrote a variable, and for its cleanup, each after a space.
func (b *Beat) effects(node int) string {
	const mostWrites = 6
	var told []string
	if _, isCalled := b.calledAt[node]; isCalled && b.tree.Nodes[node].Kind == shape.Finally {
		told = append(told, " It called its cleanup, "+source.Printable(b.tree.Nodes[node].ID)+".")
	}
	for _, i := range b.writesBy[node] {
		write := b.world.Writes[i]
		if len(told) == mostWrites {
			return strings.Join(told, "") + " It wrote more."
		}
		const text = " Its %s set %s = %s%s."
		hook := b.writerOf(write).Hook
		told = append(told, fmt.Sprintf(text, hook, b.nameOf(write), withWhyEmpty(write.New), b.undoing(i)))
	}
	return strings.Join(told, "")
}

// undoing says whose write of the same beat a write undoes, and else who undoes it.
func (b *Beat) undoing(index int) string {
	write := b.world.Writes[index]
	isRival := func(other sim.Write) bool {
		isSameVar := other.Var == write.Var && (other.Owner == write.Owner || write.Var.Shared)
		writer := b.writerOf(other)
		return isSameVar && other.New != write.New && writer.Agent == b.agent && writer.Node != b.writerOf(write).Node
	}
	nearby := func(from, to int) []sim.Write {
		return b.world.Writes[max(0, from):min(to, len(b.world.Writes))]
	}
	const reach = 50
	for _, other := range slices.Backward(nearby(index-reach, index)) {
		if isRival(other) && other.New == write.Old {
			return ", which undid what " + b.Title(b.writerOf(other).Node) + " had set"
		}
	}
	for _, other := range nearby(index+1, index+reach) {
		if writer := b.writerOf(other); isRival(other) && other.Old == write.New {
			return fmt.Sprintf(", but the %s of %s then set it to %s", writer.Hook, b.Title(writer.Node), other.New)
		}
	}
	return ""
}
