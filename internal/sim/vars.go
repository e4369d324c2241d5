package sim

import (
	"fmt"
	"math"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Set gives one of the agent's variables a value, from outside a tick.
func (a *Agent) Set(v *expr.Var, value expr.Value, pos source.Pos) {
	if len(a.world.File.Fields) == 0 {
		a.record(v, value)
		return
	}
	a.world.guard(func() { a.assign(v, value, pos) })
}

func (a *Agent) assign(v *expr.Var, value expr.Value, pos source.Pos) {
	w := a.world
	for _, field := range w.File.Fields {
		if field.Var != v {
			continue
		}
		holders := w.Agents[a.Place : a.Place+1]
		if v.Shared {
			holders = w.Agents
		}
		for _, holder := range holders {
			holder.write(field, value, pos)
		}
		a.pull()
		return
	}
	a.record(v, value)
}

func (a *Agent) record(v *expr.Var, value expr.Value) {
	if slot := a.Env.Slot(v); *slot != value {
		a.log(Changed, 0).Ref = int32(len(a.world.Changes))
		a.world.Changes = append(a.world.Changes, Change{v, *slot, value})
		*slot = value
	}
}

func (a *Agent) write(field scenario.Field, value expr.Value, pos source.Pos) {
	var err error
	a.access("setting", field.Var, pos, func() { err = a.machine.(shape.Context).Set(field.Index, value) })
	if err != nil {
		a.world.fail(&Fault{Pos: pos, Agent: a, Reason: fmt.Sprintf("cannot set %s to %v: %v", field.Var.Name, value, err)})
	}
}

func (a *Agent) read(field scenario.Field) expr.Value {
	var value expr.Value
	a.access("reading", field.Var, field.Var.Pos, func() { value = a.machine.(shape.Context).Get(field.Index) })
	if math.IsNaN(value.Num) {
		a.world.fail(&Fault{Pos: field.Var.Pos, Agent: a, Reason: field.Var.Name + " is not a number (NaN)"})
	}
	return value
}

// access calls a variable's Go code, and keeps its panic from being blamed on the node that happens to be running.
func (a *Agent) access(doing string, v *expr.Var, pos source.Pos, code func()) {
	if caught := Catch(code); caught != nil {
		reason := fmt.Sprintf("%s the variable %s panicked: %v", doing, v.Name, caught.Value)
		a.world.fail(&Fault{Pos: pos, Agent: a, Reason: reason, Stack: caught.Stack})
	}
}

// pull reads the variables that live in the agent's Go context, after Go code has run.
func (a *Agent) pull() {
	w := a.world
	for _, field := range w.File.Fields {
		if w.Fault != nil {
			return
		}
		if value := a.read(field); w.Fault == nil {
			a.record(field.Var, value)
		}
	}
}

// pullAll catches what one agent's code did to another's context, and a shared variable that the contexts do not share.
func (w *World) pullAll() {
	if len(w.File.Fields) == 0 {
		return
	}
	w.current = nil
	for _, a := range w.Agents {
		a.pull()
	}
	for _, field := range w.File.Fields {
		for i := 1; field.Var.Shared && i < len(w.Agents) && w.Fault == nil; i++ {
			first, a := w.Agents[0], w.Agents[i]
			if one, other := first.read(field), a.read(field); one != other {
				w.fail(&Fault{Pos: field.Var.Pos, Reason: fmt.Sprintf(
					"%s is shared, but it is %v for agent %s and %v for agent %s; give their contexts one copy in Binding.Join",
					field.Var.Name, one, first.Name, other, a.Name)})
			}
		}
	}
}

// Holds evaluates a check. An arithmetic error becomes the world's fault.
func (a *Agent) Holds(e *expr.Expr) bool {
	holds := e.Holds(&a.Env)
	a.takeError()
	return holds && a.world.Fault == nil
}

func (a *Agent) takeError() {
	if err := a.Env.Err; err != nil {
		a.world.fail(&Fault{Pos: err.Pos, Agent: a, Reason: err.Message})
		a.Env.Err = nil
	}
}
