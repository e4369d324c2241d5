package explore

import (
	"slices"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// A loose timer has no age. Whenever a later tick looks at it, it may have run out or not, and a loose cooldown may
// be cooling whenever its child is to start. A real run is one of those, so none is lost.

// canBeLooseTimer leaves out the timers that would gain nothing.
func (g *group) canBeLooseTimer(role *scenario.Role, node int) bool {
	plan := &g.plan.Roles[role.Number]
	if !g.uses(LooseTimers) || plan.MaxAge[node] > 0 || g.cone.still[role.Number][node] {
		return false
	}
	shortestStep := slices.Min(g.file.Explore.Dts)
	if n := &role.Tree.Nodes[node]; n.HasTimer {
		// If a halt can tick nodes, the order in which any two timers fire may matter.
		return !role.Tree.TicksInReset && (!n.HasDuration || n.Duration > shortestStep)
	}
	script := g.scriptOf(role, node)
	return script != nil && !plan.Imposed[node] && (script.TakesExpr != nil || script.Takes > shortestStep)
}

// looseTimers marks, by role and node, the timers that the stepper answers for.
func (s *stepper) looseTimers() [][]bool {
	var timers [][]bool
	for _, role := range s.part.file.Roles {
		own := make([]bool, len(role.Tree.Nodes))
		for node, n := range role.Tree.Nodes {
			standsStill := n.HasTimer && s.cone.still[role.Number][node]
			own[node] = standsStill || s.loose.has(s.part.timerItem(role.Number, node))
		}
		timers = append(timers, own)
	}
	return timers
}

// runsOut tries first what most often is so: a cooldown is over, and any other timer is not.
func (s *stepper) runsOut(a *sim.Agent, node int, truly bool) bool {
	const usual, options = 0, 2
	runsOut := a.Tree.Nodes[node].Kind == shape.Cooldown
	if s.standsStill(a, node) {
		return runsOut
	}
	if s.pick(s.timerSlot(a, node), options) != usual {
		runsOut = !runsOut
	}
	s.noteLoose(s.part.timerItem(a.Role.Number, node), runsOut != truly)
	return runsOut
}
