package run

import (
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// OutcomeOf returns the outcomes that an entry of the last beat shows its node to have had.
func OutcomeOf(w *sim.World, e sim.Entry) shape.Outcomes {
	switch {
	case e.Kind == sim.Ended:
		return e.Status.Outcome()
	case e.Kind == sim.Halted:
		return shape.CanRun | shape.CanHalt
	case e.Kind == sim.Started && w.Agents[e.Agent].Nodes[e.Node].Running:
		return shape.CanRun
	}
	return 0
}

// NoteOutcomes returns a watcher that adds each node's outcomes to seen, which is by node.
func NoteOutcomes(seen []shape.Outcomes) func(*sim.World) {
	return func(w *sim.World) {
		for _, e := range w.Log {
			seen[e.Node] |= OutcomeOf(w, e)
		}
	}
}
