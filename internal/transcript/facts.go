package transcript

import (
	"strconv"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// facts returns the facts of the last beat by agent. order has the agent of each fact, in the order of the log.
func (t *Transcript) facts(w *sim.World) (facts [][]string, order []int32) {
	if t.Brief {
		return briefFacts(w)
	}
	facts = make([][]string, len(w.Agents))
	for i, e := range w.Log {
		fact := t.fact(w, e, w.Log[i+1:])
		if fact != "" {
			facts[e.Agent] = append(facts[e.Agent], fact)
			order = append(order, e.Agent)
		}
	}
	return facts, order
}

// fact writes an entry of the log, given those after it. It returns "" for one that goldens leave out.
func (t *Transcript) fact(w *sim.World, e sim.Entry, later []sim.Entry) string {
	switch e.Kind {
	case sim.WasReset:
		return "reset"
	case sim.Changed:
		change := w.Changes[e.Ref]
		return change.Var.Name + " = " + change.New.String()
	case sim.Started:
		if endsAtOnce(e.Node, later) {
			return "" // its end is line enough
		}
		return t.title(w, e.Node) + " started"
	case sim.Ended:
		return t.title(w, e.Node) + " " + endWords[e.Status]
	case sim.Halted:
		return t.title(w, e.Node) + " halted: " + t.haltCause(w, e)
	case sim.Rolled:
		return t.title(w, e.Node) + " " + rollWords[e.Status]
	case sim.Picked:
		return t.title(w, e.Node) + " picked child " + strconv.Itoa(int(e.Ref))
	default:
		if w.Tree.Nodes[e.Node].Kind == shape.Finally {
			return t.title(w, e.Node) + " cleaned up with " + source.Printable(w.ScriptName(int(e.Node)))
		}
		return ""
	}
}

// endsAtOnce reports whether the entries after a node's start are one call and then its end.
func endsAtOnce(node int32, later []sim.Entry) bool {
	if len(later) < 2 {
		return false
	}
	call, end := later[0], later[1]
	return call.Kind == sim.Called && end.Kind == sim.Ended && end.Node == node
}

// title returns a node's title, which it works out only once.
func (t *Transcript) title(w *sim.World, node int32) string {
	if t.titles == nil {
		t.titles = map[int32]string{}
	}
	if t.titles[node] == "" {
		t.titles[node] = w.Tree.Title(int(node))
	}
	return t.titles[node]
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

func (t *Transcript) haltCause(w *sim.World, e sim.Entry) string {
	if e.Cause == engine.CauseReset || e.Ref < 0 {
		return "the agent was reset"
	}
	by := t.title(w, e.Ref)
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
