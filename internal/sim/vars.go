package sim

import (
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Lookup is part of shape.Host.
func (a *Agent) Lookup(name string) (expr.Value, bool) {
	if v := a.world.varsByName[name]; v != nil {
		return *a.Env.Read(v), true
	}
	return expr.Value{}, false
}

// Store is part of shape.Host.
func (a *Agent) Store(name string, value expr.Value) {
	v := a.world.varsByName[name]
	if v == nil { // the tree has worked out a key that the file never mentions
		return
	}
	if !v.OnBoard {
		a.beforeWrite(v)
	}
	if a.world.KeepsWrites {
		a.world.beginWrites(a.writerOfStore())
		defer a.world.endWrites()
	}
	// Each board gets its first values for itself, so the others need to hear only of a change.
	isFirstValue := a.machine == nil && *a.Env.Slot(v) == value
	a.record(v, value)
	if v.Shared && v.OnBoard && !isFirstValue && !a.world.sharing {
		a.share(v, shape.TypedValue{Value: value, IsReal: v.IsReal}, v.Pos)
	}
}

// Variable returns the variable of that name, or nil.
func (w *World) Variable(name string) *expr.Var { return w.varsByName[name] }

// Set gives one of the agent's variables a value, from outside a tick.
func (a *Agent) Set(v *expr.Var, value expr.Value, pos source.Pos) {
	a.assign(v, shape.TypedValue{Value: value, IsReal: v.IsReal}, pos)
}

// runEffect runs an effect of a node's script, or of the world. An error is left in Env.
func (a *Agent) runEffect(effect *expr.Effect, node int) {
	if skips := a.world.hooks.Skips; skips != nil && skips(effect) {
		return
	}
	value := effect.Value(&a.Env)
	if a.Env.Err != nil {
		return
	}
	owner := a
	if effect.Agent != expr.Self {
		owner = a.world.Agents[effect.Agent]
	}
	typed := shape.TypedValue{Value: value, IsReal: effect.Target.OnBoard && effect.GivesReal()}
	if effect.Port != "" && a.Role.HasOnBoard(effect.Target) {
		a.checkPut(a.board().PutPort(node, effect.Port, typed), effect.Target, typed, effect.Pos)
		return
	}
	owner.assign(effect.Target, typed, effect.Pos)
}

// assign gives a variable a value, wherever it lives: on the agent's blackboard, in its Go context, or here.
func (a *Agent) assign(v *expr.Var, value shape.TypedValue, pos source.Pos) {
	if v.OnBoard && a.machine != nil && a.Role.HasOnBoard(v) {
		a.put(v, value, pos)
		return
	}
	for _, field := range a.world.File.Fields {
		if field.Var == v {
			a.assignField(field, value.Value, pos)
			return
		}
	}
	a.beforeWrite(v)
	a.record(v, value.Value)
	if v.OnBoard && v.Shared {
		a.share(v, value, pos)
	}
}

// beforeWrite is for a write that does not go through the agent's blackboard, which reports each use itself.
func (a *Agent) beforeWrite(v *expr.Var) {
	if hook := a.world.hooks.BeforeWrite; hook != nil {
		hook(a, v)
	}
}

// record updates the copy of a variable that expressions read, and logs the change if it is one.
func (a *Agent) record(v *expr.Var, value expr.Value) {
	if a.world.KeepsWrites {
		a.noteWrite(v, value)
	}
	slot := a.Env.Slot(v)
	if *slot == value {
		return
	}
	w := a.world
	a.log(Changed, 0).Ref = int32(len(w.Changes))
	w.Changes = append(w.Changes, Change{Var: v, Agent: a.Place, Old: *slot, New: value})
	*slot = value
}

// Holds evaluates a check. An arithmetic error becomes the world's fault.
func (a *Agent) Holds(e *expr.Expr) bool {
	holds := e.Holds(&a.Env)
	a.failOnEvalError()
	return holds && a.world.Fault == nil
}

// failOnEvalError turns the error that an expression has left in Env, if any, into the world's fault.
func (a *Agent) failOnEvalError() {
	if err := a.Env.Err; err != nil {
		a.world.fail(&Fault{Pos: err.Pos, Agent: a, Reason: err.Message})
		a.Env.Err = nil
	}
}
