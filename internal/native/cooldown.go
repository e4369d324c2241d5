package native

import (
	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
)

func showCooldown(n *shape.Node, spec *engine.Spec) {
	showDuration(n, spec)
	n.CoolsFromStart = spec.From == engine.FromStart
	n.CoolsFromSuccess = spec.From == engine.FromSuccess
	if spec.From != "" {
		addPort(n, "from", string(spec.From))
	}
}

func (a analysis) cooldown(i int, within limits) earliest {
	e := a.child(i, within)
	startsCooling := e.finish() != never
	switch a.specs[i].From {
	case engine.FromStart:
		startsCooling = true
	case engine.FromSuccess:
		startsCooling = e.success != never
	}
	if a.specs[i].Duration > 0 && startsCooling {
		e.failure = atOnce // it may still be cooling down from an earlier run
	}
	return e
}

func cooldownEdits(e *editor) {
	durationEdits(e)
	if e.spec.Duration == 0 {
		return
	}
	e.ActsOn = shape.CanSucceed | shape.CanFail
	var differsOn shape.Outcomes // those of its child on which it differs from a cooldown from the end
	switch e.spec.From {
	case engine.FromStart:
		e.ActsOn = shape.AnyAnswer
		differsOn = shape.CanRun
	case engine.FromSuccess:
		e.ActsOn = shape.CanSucceed
		differsOn = shape.CanFail
	}
	if e.nodes[e.node.Children[0]].Can.Has(differsOn) {
		e.Others = []shape.Mistake{{
			Change: "change from: " + string(e.spec.From) + " to from: end",
			Edit:   e.edit(func(s *engine.Spec) { s.From = engine.FromEnd }),
		}}
	}
}
