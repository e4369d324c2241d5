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
	switch {
	case write.Agent == b.agent:
		event.Node = write.Node
		event.Text = strings.TrimSpace(inBrackets(write.Hook) + " sets " + b.nameOf(write))
	case write.Agent != nil:
		label := write.Agent.Tree.Nodes[write.Node].Label
		event.Text = source.Printable(write.Agent.Name+"'s "+label) + " sets " + b.nameOf(write)
	case write.Hook == sim.ByOtherCode:
		event.Text = "other Go code has set " + b.nameOf(write)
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
		who := "It"
		if write.Hook != "" {
			who = "Its " + write.Hook
		}
		const text = " %s set %s = %s%s."
		told = append(told, fmt.Sprintf(text, who, b.nameOf(write), withWhyEmpty(write.New), b.undoing(i)))
	}
	return strings.Join(told, "")
}

// undoing says which other node gave a write's variable another value in this beat: just before, or else after.
func (b *Beat) undoing(index int) string {
	const reach = 50
	writes := b.world.Writes
	write := writes[index]
	for _, earlier := range slices.Backward(writes[max(0, index-reach):index]) {
		if !isSameVariable(earlier, write) {
			continue
		}
		if areRivals(earlier, write) {
			return b.afterWrite(earlier, write)
		}
		break
	}
	for _, later := range writes[index+1 : min(index+reach, len(writes))] {
		if !isSameVariable(later, write) || later.New == write.New {
			continue
		}
		if areRivals(write, later) {
			return b.beforeWrite(write, later)
		}
		break
	}
	return ""
}

func (b *Beat) afterWrite(earlier, write sim.Write) string {
	if undoes(write, earlier) {
		return ", which undid what " + b.Title(earlier.Node) + " had set"
	}
	return ", after " + b.Title(earlier.Node) + " had set it to " + withWhyEmpty(earlier.New)
}

func (b *Beat) beforeWrite(write, later sim.Write) string {
	link := "and"
	if undoes(later, write) {
		link = "but"
	}
	who := b.Title(later.Node)
	if later.Hook != "" {
		who = "the " + later.Hook + " of " + who
	}
	return fmt.Sprintf(", %s %s then set it to %s", link, who, withWhyEmpty(later.New))
}

func isSameVariable(a, b sim.Write) bool {
	return a.Var == b.Var && (a.Owner == b.Owner || a.Var.Shared)
}

// areRivals reports whether two nodes of one agent wrote different values.
func areRivals(a, b sim.Write) bool { return a.Agent == b.Agent && a.Node != b.Node && a.New != b.New }

// undoes reports whether a write turns a bool over, or gives back the value from before an earlier write.
// Any other may build on the earlier one, as a sum does.
func undoes(later, earlier sim.Write) bool {
	return later.New.Type == expr.Bool || later.New == earlier.Old
}
