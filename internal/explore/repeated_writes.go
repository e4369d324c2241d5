package explore

import (
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
)

// A step that resets can set variables too, so a scenario can set one several times between two ticks.
// Mostly only the last write counts, and a search makes no other unless the reset can read it.
// For the inputs whose earlier writes count as well, any reset is a chance to set them.

// writesAddUp reports whether two writes to an input can leave its entry unlike the second alone would.
func writesAddUp(file *scenario.File, vary scenario.Vary) bool {
	if !file.Explore.Reset || !writesShow(file, vary.Var) {
		return false
	}
	// A removed entry counts its writes from 0 again, so it may or may not come back to the count that a node saw.
	mayCountAgain := func(role *scenario.Role) bool {
		entry := role.Entry(vary.Var)
		return entry != nil && entry.IsWatched && entry.Written && entry.Exact
	}
	// The first number or bool fixes an entry's type, and so does the second text.
	mayFixType := func(value expr.Value) bool {
		first := vary.Values[0]
		return value.Type == expr.String || value.Type != first.Type || isLarge(value)
	}
	return slices.ContainsFunc(file.Roles, mayCountAgain) || slices.ContainsFunc(vary.Values, mayFixType)
}

func anyWritesAddUp(file *scenario.File) bool {
	return slices.ContainsFunc(file.Explore.Vary, func(vary scenario.Vary) bool { return writesAddUp(file, vary) })
}

// mayResetOutsider reports whether the reset of an agent outside the part is among its moves.
func (p *part) mayResetOutsider() bool {
	return p.hasWritesThatAddUp && p.agents != nil && len(p.file.Agents) > 1
}

// resetOutsider only sets inputs, as the reset itself cannot affect the part's one agent.
func (s *stepper) resetOutsider() {
	s.move.Agent = (s.part.agents[0] + 1) % len(s.part.file.Agents)
	s.world.IsReset = true
	for _, in := range s.early {
		if in.writesAddUp {
			s.chooseInput(in)
		}
	}
}
