package transcript

import (
	"strconv"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// facts returns the facts of the last beat by owner. order has the owner of each fact, in the order of the log.
func (t *Transcript) facts(w *sim.World) (facts [][]string, order []int32) {
	if t.Brief {
		return briefFacts(w)
	}
	facts = make([][]string, len(w.Agents)+1)
	for i, e := range w.Log {
		fact := t.fact(w, e, w.Log[i+1:])
		if fact != "" {
			owner := ownerOf(w, e)
			facts[owner] = append(facts[owner], fact)
			order = append(order, owner)
		}
	}
	return facts, order
}

// ownerOf is the place of an entry's agent. The world's changes to shared variables have the place after the last.
func ownerOf(w *sim.World, e sim.Entry) int32 {
	if e.Kind == sim.Changed && w.Changes[e.Ref].ByWorld && w.Changes[e.Ref].Var.Shared {
		return int32(len(w.Agents))
	}
	return e.Agent
}

// fact writes an entry of the log, given those after it. It returns "" for one that goldens leave out.
func (t *Transcript) fact(w *sim.World, e sim.Entry, later []sim.Entry) string {
	tree := w.Agents[e.Agent].Tree
	switch e.Kind {
	case sim.Commanded:
		return commandFact(w, e)
	case sim.WasReset:
		return w.ResetWord()
	case sim.Changed:
		change := w.Changes[e.Ref]
		return change.Var.Name + " = " + change.New.String()
	case sim.Started:
		if endsAtOnce(e.Node, later) {
			return "" // its end is line enough
		}
		return t.title(tree, e.Node) + " started"
	case sim.Ended:
		return t.title(tree, e.Node) + " " + endWords[e.Status]
	case sim.Halted:
		return t.title(tree, e.Node) + " halted: " + t.haltCause(w, tree, e)
	case sim.Rolled:
		return t.title(tree, e.Node) + " " + rollWords[e.Status]
	case sim.Picked:
		return t.title(tree, e.Node) + " picked child " + strconv.Itoa(int(e.Ref))
	default:
		if w.NodeOf(e).Kind == shape.Finally {
			return t.title(tree, e.Node) + " cleaned up with " + source.Printable(w.ScriptNameOf(e))
		}
		return ""
	}
}

func commandFact(w *sim.World, e sim.Entry) string { return "do " + w.Calls[e.Ref].Text }

// endsAtOnce reports whether the entries after a node's start are one call and then its end.
func endsAtOnce(node int32, later []sim.Entry) bool {
	if len(later) < 2 {
		return false
	}
	call, end := later[0], later[1]
	return call.Kind == sim.Called && end.Kind == sim.Ended && end.Node == node
}

// title returns a node's title, which it works out only once.
func (t *Transcript) title(tree *shape.Tree, node int32) string {
	if t.titles == nil {
		t.titles = map[*shape.Node]string{}
	}
	n := &tree.Nodes[node]
	if t.titles[n] == "" {
		t.titles[n] = tree.StoredTitle(int(node))
	}
	return t.titles[n]
}

var (
	endWords = map[shape.Status]string{
		shape.Success: "succeeded",
		shape.Failure: "failed",
		shape.Skipped: "was skipped",
	}
	rollWords = map[shape.Status]string{
		shape.Success: "rolled a hit",
		shape.Failure: "rolled a miss",
	}
)

func (t *Transcript) haltCause(w *sim.World, tree *shape.Tree, e sim.Entry) string {
	if e.Cause == engine.CauseReset || e.Ref < 0 {
		return "the agent " + w.WasResetText()
	}
	by := t.title(tree, e.Ref)
	switch e.Cause {
	case engine.CausePreempted:
		return "preempted by " + by
	case shape.CauseCondition:
		return "the _while of " + by + " was false"
	case engine.CauseTimeout:
		return by + " ran out of time"
	case engine.CauseParentFinished:
		return by + " finished"
	default:
		return by + " panicked"
	}
}
