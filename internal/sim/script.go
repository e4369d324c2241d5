package sim

import (
	"slices"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// Call is part of shape.Host. It answers for a leaf, by its script or its Go code.
func (a *Agent) Call(kind engine.CallKind, node int) shape.Status {
	w, script := a.world, a.world.Script(node)
	if kind != engine.CallHalt {
		a.culprit = node
	}
	switch {
	case kind == engine.CallRoll:
		return a.roll(node)
	case kind == engine.CallHalt && script != nil:
		a.pull()
		a.runEffects(script, scenario.OnHalt)
		return 0
	case kind == engine.CallHalt:
		return a.haltForReal(node)
	}

	n := &a.Nodes[node]
	isLeaf := w.Tree.Nodes[node].IsLeaf()
	fresh := n.fresh || !isLeaf
	if isLeaf {
		a.calls++
		n.fresh = false
		n.lastCall = a.calls
	}
	status := a.imposed(node)
	forced := status != 0
	if script != nil {
		a.pull() // a custom node, or another agent, may have changed the context
		if fresh {
			a.runEffects(script, scenario.OnStart)
		}
		a.runEffects(script, scenario.OnTick)
		status = a.answer(script, node, fresh, status)
	} else if !forced {
		status = a.machine.Proceed()
		a.pull()
	}
	e := a.log(Called, node)
	e.Status, e.Forced = status, forced
	if script != nil && status == shape.Success {
		a.runEffects(script, scenario.OnSuccess)
	} else if script != nil && status == shape.Failure {
		a.runEffects(script, scenario.OnFailure)
	}
	return status
}

// haltForReal takes the blame for a panic only while the hook runs, as it may itself follow a panic.
func (a *Agent) haltForReal(node int) shape.Status {
	if n := &a.world.Tree.Nodes[node]; n.HasCode || !n.Scripted() {
		before := a.culprit
		a.culprit = node
		a.machine.Proceed()
		a.culprit = before
		a.pull()
	}
	return 0
}

// roll draws from the generator even when forced, so that later rolls are unchanged.
func (a *Agent) roll(node int) shape.Status {
	status, imposed := a.machine.Proceed(), a.imposed(node)
	if imposed != 0 {
		status = imposed
	}
	e := a.log(Rolled, node)
	e.Status, e.Forced = status, imposed != 0
	return status
}

// imposed returns the answer that a step forces or a search chooses, or 0.
func (a *Agent) imposed(node int) shape.Status {
	for i := range a.forced {
		if force := &a.forced[i]; len(force.Answers) > 0 && slices.Contains(force.Nodes, node) {
			status := force.Answers[0]
			force.Answers = force.Answers[1:]
			return status
		}
	}
	if a.world.Choose != nil {
		return a.world.Choose(a, node)
	}
	return 0
}

// answer works out a script's answer. An imposed one replaces it, but still uses up an item of a list.
func (a *Agent) answer(s *scenario.Script, node int, fresh bool, status shape.Status) shape.Status {
	place := &a.places[a.world.Setup.ScriptOf[node]]
	switch {
	case status != 0:
	case s.While != nil:
		status = shape.StatusOf(s.While.Holds(&a.Env))
	case s.SucceedWhen != nil && s.SucceedWhen.Holds(&a.Env):
		status = shape.Success
	case s.FailWhen != nil && s.FailWhen.Holds(&a.Env):
		status = shape.Failure
	case len(s.Answers) == 0, s.Takes > 0 && (fresh || a.world.Now-a.Nodes[node].Since < s.Takes):
		status = shape.Running
	default:
		status = s.Answers[*place]
	}
	switch {
	case len(s.Answers) < 2 || s.Timed && status == shape.Running:
	case int(*place) < len(s.Answers)-1:
		*place++
	case s.Cycle:
		*place = 0
	}
	return status
}

func (a *Agent) runEffects(s *scenario.Script, hook scenario.Hook) {
	for _, effect := range s.Effects[hook] {
		if value := effect.Value(&a.Env); a.Env.Err == nil {
			a.assign(effect.Target, value, effect.Pos)
		}
	}
}
