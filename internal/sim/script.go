package sim

import (
	"slices"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// Call is part of shape.Host. It answers for a node, by its script or its Go code.
func (a *Agent) Call(kind engine.CallKind, node int) shape.Status {
	if a.world.IsCutShort() { // a machine may halt nodes on its way out
		return shape.Success
	}
	if kind == engine.CallHalt {
		a.callHalt(node)
		return 0
	}
	a.culprit = int32(node)
	if kind == engine.CallRoll {
		return a.roll(node)
	}

	fresh := true // every call of a cleanup or a scripted decorator is a new attempt
	if a.Tree.Nodes[node].IsLeaf() {
		fresh = a.noteLeafCall(node)
	}
	script := a.Script(node)
	if script == nil {
		return a.callCode(node)
	}
	return a.callScript(script, node, fresh)
}

// noteLeafCall reports whether this is the leaf's first call since it started.
func (a *Agent) noteLeafCall(node int) (fresh bool) {
	n := &a.Nodes[node]
	fresh = n.fresh
	n.fresh = false
	a.countAnswer(node)
	return fresh
}

// countAnswer puts a leaf last among those that have answered in this tick.
func (a *Agent) countAnswer(node int) {
	a.leafCalls++
	a.Nodes[node].lastCall = a.leafCalls
}

// callCode runs a node's Go code, unless its answer is imposed.
func (a *Agent) callCode(node int) shape.Status {
	status := a.imposed(node)
	forced := status != 0
	if !forced {
		a.noteEarlierWrites()
		status = a.machine.Proceed()
		a.readFieldsAfter(node, ByCode)
	}
	a.logAnswer(Called, node, status, forced)
	return status
}

// callScript plays a node's script. An imposed answer replaces the script's own,
// but the effects still run, and an item of the script's list is still used up.
func (a *Agent) callScript(script *scenario.Script, node int, fresh bool) shape.Status {
	status := a.imposed(node)
	forced := status != 0
	a.readFieldsFor(script) // a custom node, or another agent, may have changed a context
	if fresh {
		a.forgetTakes(node)
		a.runEffects(script, node, scenario.OnStart)
	}
	a.runEffects(script, node, scenario.OnTick)
	if !forced && script.WhenFresh != 0 && a.wasReset(node, fresh) {
		status = script.WhenFresh
		a.logAnswer(Called, node, status, false).Ref = WhenFresh
	} else {
		if !forced {
			status = a.scriptedAnswer(script, node, fresh)
		}
		a.advanceList(script, node, status)
		a.logAnswer(Called, node, status, forced)
	}
	switch status {
	case shape.Success:
		a.runEffects(script, node, scenario.OnSuccess)
	case shape.Failure:
		a.runEffects(script, node, scenario.OnFailure)
	}
	return status
}

// wasReset reports whether the leaf that is being called has been reset since its last call, or has had none.
func (a *Agent) wasReset(node int, starts bool) bool {
	if keeper, is := a.machine.(shape.StatusKeeper); is {
		return keeper.IsFresh(node)
	}
	return starts
}

// callHalt runs a node's on_halt effects or, if it has no script, its halt hook in Go.
func (a *Agent) callHalt(node int) {
	if script := a.Script(node); script != nil {
		a.readFieldsFor(script)
		a.runEffects(script, node, scenario.OnHalt)
		return
	}
	if n := &a.Tree.Nodes[node]; n.HasCode || !n.Scripted() {
		// The halt may be the result of another node's panic, so this node is the culprit only while its hook runs.
		a.noteEarlierWrites()
		before := a.culprit
		a.culprit = int32(node)
		a.machine.Proceed()
		a.culprit = before
		a.readFieldsAfter(node, ByHaltHook)
	}
}

func (a *Agent) readFieldsAfter(node int, hook string) {
	a.world.beginWrites(Writer{Agent: a, Node: node, Hook: hook})
	a.readFields()
	a.world.endWrites()
}

// roll answers for a chance. It draws from the generator even when forced, so that later rolls are unchanged.
func (a *Agent) roll(node int) shape.Status {
	status := a.machine.Proceed()
	imposed := a.imposed(node)
	forced := imposed != 0
	if forced {
		status = imposed
	}
	a.logAnswer(Rolled, node, status, forced)
	return status
}

func (a *Agent) logAnswer(kind EntryKind, node int, status shape.Status, forced bool) *Entry {
	e := a.log(kind, node)
	e.Status = status
	e.Forced = forced
	a.tellSearch(e)
	return e
}

// imposed returns the answer that a step forces or a search chooses, or 0. It uses up a forced answer.
func (a *Agent) imposed(node int) shape.Status {
	for i := range a.forces() {
		force := &a.extra.forced[i]
		if len(force.Answers) > 0 && slices.Contains(force.Nodes, node) {
			status := force.Answers[0]
			force.Answers = force.Answers[1:]
			if len(force.Answers) == 0 && force.Then != 0 {
				a.Interrupt(force.Then)
			}
			return status
		}
	}
	if a.world.Choose != nil {
		return a.world.Choose(a, node)
	}
	return 0
}

// scriptedAnswer works out the answer that a script gives by itself.
func (a *Agent) scriptedAnswer(s *scenario.Script, node int, fresh bool) shape.Status {
	switch {
	case s.While != nil:
		return shape.StatusOf(s.While.Holds(&a.Env))
	case s.SucceedWhen != nil && s.SucceedWhen.Holds(&a.Env):
		return shape.Success
	case s.FailWhen != nil && s.FailWhen.Holds(&a.Env):
		return shape.Failure
	case len(s.Answers) == 0:
		return shape.Running
	case s.Timed && a.isUnderWay(s, node, fresh):
		return shape.Running
	case len(s.Answers) == 1:
		return s.Answers[0]
	}
	next := a.extras().nextAnswer[a.Role.Scripting.ScriptOf[node]]
	return s.Answers[next]
}

// advanceList moves on in a script's list of answers, after a call that gave a status.
// The last answer repeats, unless the list cycles.
func (a *Agent) advanceList(s *scenario.Script, node int, status shape.Status) {
	if len(s.Answers) < 2 {
		return
	}
	if s.Timed && status == shape.Running {
		return // a timed list has one answer for each finished attempt
	}
	a.advance(node, len(s.Answers), s.Cycle)
}

// advance moves on by one in the list of a node's script, which has so many items.
func (a *Agent) advance(node, items int, cycles bool) {
	index := a.Role.Scripting.ScriptOf[node]
	next := &a.extras().nextAnswer[index]
	if int(*next) < items-1 {
		*next++
	} else if cycles {
		*next = 0
	}
	for _, other := range a.Role.Scripting.Namesakes(index) {
		if a.Role.scripts[other] == a.Role.scripts[index] {
			a.extras().nextAnswer[other] = *next
		}
	}
}

func (a *Agent) runEffects(s *scenario.Script, node int, hook scenario.Hook) {
	for _, effect := range s.Effects[hook] {
		a.world.beginWrites(Writer{Agent: a, Node: node, Hook: hook.Key()})
		a.runEffect(effect, node)
		a.world.endWrites()
	}
}
