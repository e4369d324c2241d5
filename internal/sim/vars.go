package sim

import (
	"fmt"
	"math"

	"github.com/rehearse/rehearse/internal/expr"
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
			if err := holder.machine.(shape.Context).Set(field.Index, value); err != nil {
				w.fail(&Fault{Pos: pos, Agent: a, Reason: fmt.Sprintf("cannot set %s to %v: %v", v.Name, value, err)})
			}
		}
		a.pull()
		return
	}
	a.record(v, value)
}

func (a *Agent) record(v *expr.Var, value expr.Value) {
	if slot := a.Env.Slot(v); *slot != value {
		a.log(Entry{Kind: Changed, Ref: int32(len(a.world.Changes))})
		a.world.Changes = append(a.world.Changes, Change{v, *slot, value})
		*slot = value
	}
}

// pull reads the variables that live in the agent's Go context, after its code has run.
func (a *Agent) pull() {
	for _, field := range a.world.File.Fields {
		value := a.machine.(shape.Context).Get(field.Index)
		if math.IsNaN(value.Num) {
			a.world.fail(&Fault{Pos: field.Var.Pos, Agent: a, Reason: field.Var.Name + " is not a number (NaN)"})
			return
		}
		a.record(field.Var, value)
	}
}

// pullAll catches what one agent's code did to another's context.
func (w *World) pullAll() {
	if len(w.File.Fields) == 0 {
		return
	}
	w.current = nil
	for _, a := range w.Agents {
		a.pull()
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
