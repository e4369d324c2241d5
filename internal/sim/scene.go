package sim

import (
	"time"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
)

// scene is the world as an [expr.Scene]. Only a world with all of the file's agents can name one of them.
type scene struct {
	world   *World
	tallies map[*expr.Aggregate]*tally // those of this beat, in a crowd
}

func (s *scene) Env(agent int) *expr.Env { return &s.world.Agents[agent].Env }

func (s *scene) Dt() time.Duration { return s.world.Dt }

func (s *scene) Total(a *expr.Aggregate) float64 {
	agents := len(s.world.Agents)
	if agents <= blockSize {
		return a.Sum(s, 0, agents)
	}
	if s.tallies == nil {
		s.tallies = map[*expr.Aggregate]*tally{}
	}
	t := s.tallies[a]
	if t == nil {
		t = newTally(s, a)
		s.tallies[a] = t
	}
	return t.total()
}

// moveWorld runs the file's 'world' effects, each for all its agents before the next.
func (w *World) moveWorld() {
	first := len(w.Changes)
	for _, effect := range w.File.World {
		agents := w.Agents
		if scenario.RunsOnce(effect) {
			agents = agents[:1]
		}
		for _, a := range agents {
			if w.Fault == nil {
				a.runEffect(effect, noNode)
				a.failOnEvalError()
			}
		}
		w.readAllFields() // a field's Go code may have changed another
	}
	w.markByWorld(first)
}

// markByWorld marks the beat's changes from an index on.
func (w *World) markByWorld(first int) {
	for i := first; i < len(w.Changes); i++ {
		w.Changes[i].ByWorld = true
	}
}

// noNode stands for the node of an effect that belongs to no script.
const noNode = -1
