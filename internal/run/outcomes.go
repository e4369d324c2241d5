package run

import (
	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// OutcomesOf returns the outcomes that an entry of the last beat shows its node to have had.
func OutcomesOf(w *sim.World, e sim.Entry) shape.Outcomes {
	switch {
	case e.Kind == sim.Ended:
		return e.Status.Outcome()
	case e.Kind == sim.Halted && e.Cause != engine.CauseReset:
		return shape.CanRun | shape.CanHalt | shape.Interrupted
	case e.Kind == sim.Halted:
		return shape.CanRun | shape.CanHalt
	case e.Kind == sim.Started && w.Agents[e.Agent].Nodes[e.Node].Running:
		return shape.CanRun
	}
	return 0
}

// Outcomes is, by role and then by node, the outcomes that some runs have shown.
type Outcomes [][]shape.Outcomes

// NewOutcomes has none for any node of a file.
func NewOutcomes(file *scenario.File) Outcomes {
	seen := make(Outcomes, len(file.Roles))
	for i, role := range file.Roles {
		seen[i] = make([]shape.Outcomes, len(role.Tree.Nodes))
	}
	return seen
}

// Watch adds the outcomes of the last beat.
func (seen Outcomes) Watch(w *sim.World) { seen.AddBeat(w) }

// AddBeat is Watch, and reports whether any outcome is new.
func (seen Outcomes) AddBeat(w *sim.World) (novel bool) {
	for _, e := range w.Log {
		ofNode := &seen[w.Agents[e.Agent].Role.Number][e.Node]
		if outcome := OutcomesOf(w, e); outcome&^*ofNode != 0 {
			*ofNode |= outcome
			novel = true
		}
	}
	return novel
}

// Add adds the outcomes of other runs, and reports whether any is new.
func (seen Outcomes) Add(other Outcomes) (novel bool) {
	for role := range other {
		for node, outcomes := range other[role] {
			if outcomes&^seen[role][node] != 0 {
				seen[role][node] |= outcomes
				novel = true
			}
		}
	}
	return novel
}
