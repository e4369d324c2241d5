package explore

import (
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
)

// writtenIn returns the variables of the root entries that a file's trees write.
func writtenIn(file *scenario.File) (written []*expr.Var) {
	for _, v := range file.Vars {
		writes := func(role *scenario.Role) bool {
			entry := role.Entry(v)
			return entry != nil && entry.Written && !entry.IsLocal
		}
		if slices.ContainsFunc(file.Roles, writes) {
			written = append(written, v)
		}
	}
	return written
}

// compareEntries parts the worlds if the old one has just given an entry a value, and the new one has another.
// It only notes any other difference, for which no check is written, so that the walk can go on to one that has.
func (s *pairStepper) compareEntries() {
	old, changed := s.sides[oldSide].world, s.sides[newSide].world
	for _, v := range s.pair.written {
		for place, a := range old.Agents {
			value := *a.Env.Slot(v)
			var other expr.Value
			if namesake := changed.Variable(v.Name); namesake != nil {
				other = *changed.Agents[place].Env.Slot(namesake)
			}
			if value == other {
				continue
			}
			s.pair.result.EntriesDiffer = true
			if value.Type == other.Type && hasChanged(old, v) {
				s.part(len(s.sides[oldSide].events))
			}
		}
	}
}

func hasChanged(w *sim.World, v *expr.Var) bool {
	changes := func(e sim.Entry) bool { return e.Kind == sim.Changed && w.Changes[e.Ref].Var == v }
	return slices.ContainsFunc(w.Log, changes)
}
