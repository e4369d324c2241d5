package sim

import (
	"fmt"
	"math"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// A field is a variable that lives in an agent's Go context. Expressions read a copy of it in
// Agent.Env, so the fields are read again whenever Go code may have changed them.

// assignField writes a field to the agent's context or, if it is shared, to every agent's.
func (a *Agent) assignField(field scenario.Field, value expr.Value, pos source.Pos) {
	if a.world.Fault != nil { // there may be no context
		return
	}
	if field.Var.Shared {
		for _, each := range a.world.Agents {
			each.writeField(field, value, pos)
		}
	} else {
		a.writeField(field, value, pos)
	}
	a.readFields()
}

func (a *Agent) writeField(field scenario.Field, value expr.Value, pos source.Pos) {
	var err error
	a.guardAccess("setting", field.Var, pos, func() {
		err = a.world.contexts.Set(int(a.Place), field.Index, value)
	})
	if err != nil {
		reason := fmt.Sprintf("cannot set %s to %v: %v", field.Var.Name, value, err)
		a.world.fail(&Fault{Pos: pos, Agent: a, Reason: reason})
	}
}

func (a *Agent) readField(field scenario.Field) expr.Value {
	var value expr.Value
	a.guardAccess("reading", field.Var, field.Var.Pos, func() {
		value = a.world.contexts.Get(int(a.Place), field.Index)
	})
	if math.IsNaN(value.Num) {
		a.world.fail(&Fault{Pos: field.Var.Pos, Agent: a, Reason: field.Var.Name + " is not a number (NaN)"})
	}
	return value
}

// guardAccess calls a field's Go code. A panic is blamed on the variable, and not on the node that is being ticked.
func (a *Agent) guardAccess(doing string, v *expr.Var, pos source.Pos, code func()) {
	caught := Catch(code)
	if caught != nil {
		reason := fmt.Sprintf("%s the variable %s panicked: %v", doing, v.Name, caught.Value)
		a.world.fail(&Fault{Pos: pos, Agent: a, Reason: reason, Stack: caught.Stack})
	}
}

// readFields brings the agent's copies of its fields up to date.
func (a *Agent) readFields() {
	w := a.world
	for _, field := range w.File.Fields {
		if w.Fault != nil {
			return
		}
		value := a.readField(field)
		if w.Fault == nil {
			a.record(field.Var, value)
		}
	}
}

// readFieldsFor brings up to date the fields that a script may read.
func (a *Agent) readFieldsFor(script *scenario.Script) {
	if script.ReadsOthers {
		a.world.readAllFields()
	} else {
		a.readFields()
	}
}

// readAllFields reads every agent's fields, as one agent's code may have changed another's context.
func (w *World) readAllFields() {
	if len(w.File.Fields) == 0 {
		return
	}
	for _, a := range w.Agents {
		a.readFields()
	}
	for _, field := range w.File.Fields {
		if field.Var.Shared {
			w.checkShared(field)
		}
	}
}

// checkShared fails the run if the agents' contexts disagree about a shared field.
func (w *World) checkShared(field scenario.Field) {
	const message = "%s is shared, but it is %v for agent %s and %v for agent %s; " +
		"give their contexts one copy in Binding.Join"
	for i := 1; i < len(w.Agents) && w.Fault == nil; i++ {
		first := w.Agents[0]
		other := w.Agents[i]
		firstValue := first.readField(field)
		otherValue := other.readField(field)
		if firstValue != otherValue {
			reason := fmt.Sprintf(message, field.Var.Name, firstValue, first.Name, otherValue, other.Name)
			w.fail(&Fault{Pos: field.Var.Pos, Reason: reason})
		}
	}
}

// restoreFields writes the agent's copies of its fields back to its context.
func (a *Agent) restoreFields() {
	for _, field := range a.world.File.Fields {
		if !field.Var.ReadOnly {
			a.writeField(field, *a.Env.Slot(field.Var), field.Var.Pos)
		}
	}
}
