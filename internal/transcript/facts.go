package transcript

import (
	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// facts returns each agent's facts, and whose turn each is.
func (t *Transcript) facts(w *sim.World) (facts [][]string, order []int32) {
	facts = make([][]string, len(w.Agents))
	for i, e := range w.Log {
		if fact := t.fact(w, e, w.Log[i+1:]); fact != "" {
			facts[e.Agent], order = append(facts[e.Agent], fact), append(order, e.Agent)
		}
	}
	return facts, order
}

func (t *Transcript) fact(w *sim.World, e sim.Entry, later []sim.Entry) string {
	switch e.Kind {
	case sim.WasReset:
		return "reset"
	case sim.Changed:
		return w.Changes[e.Ref].Var.Name + " = " + w.Changes[e.Ref].New.String()
	case sim.Started:
		// A leaf that ends as it starts takes one line.
		if len(later) > 1 && later[0].Kind == sim.Called && later[1].Kind == sim.Ended && later[1].Node == e.Node {
			return ""
		}
		return t.title(w, e.Node) + " started"
	case sim.Ended:
		return t.title(w, e.Node) + " " + endWords[e.Status]
	case sim.Halted:
		return t.title(w, e.Node) + " halted: " + t.haltCause(w, e)
	case sim.Rolled:
		return t.title(w, e.Node) + " " + rollWords[e.Status]
	default:
		if w.Tree.Nodes[e.Node].Kind == shape.Finally {
			return t.title(w, e.Node) + " cleaned up with " + source.Printable(w.ScriptName(int(e.Node)))
		}
		return ""
	}
}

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
	endWords  = map[shape.Status]string{shape.Success: "succeeded", shape.Failure: "failed", shape.Skipped: "was skipped"}
	rollWords = map[shape.Status]string{shape.Success: "rolled a hit", shape.Failure: "rolled a miss"}
)

func (t *Transcript) haltCause(w *sim.World, e sim.Entry) string {
	if e.Cause == engine.CauseReset || e.Ref < 0 {
		return "the agent was reset"
	}
	by := t.title(w, e.Ref)
	switch e.Cause {
	case engine.CausePreempted:
		return "preempted by " + by
	case engine.CauseTimeout:
		return by + " ran out of time"
	case engine.CauseParentFinished:
		return by + " finished"
	default:
		return by + " panicked"
	}
}
