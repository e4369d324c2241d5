package sim

import (
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/expr"
)

// EnvAt returns what an agent's expressions saw at an entry of the log, by undoing the later changes.
func (w *World) EnvAt(entry int) expr.Env {
	past := &pastScene{world: w}
	isChange := func(e Entry) bool { return e.Kind == Changed }
	if len(w.Changes) > 0 { // a crowd's log is long, and often has none
		if next := slices.IndexFunc(w.Log[entry:], isChange); next >= 0 {
			past.later = w.Changes[w.Log[entry+next].Ref:]
		}
	}
	place := int(w.Log[entry].Agent)
	return past.envsOf(place, place+1)[0]
}

// pastScene is the [expr.Scene] of an earlier moment of the beat.
type pastScene struct {
	world *World
	later []Change   // those that came after it
	envs  []expr.Env // by agent; nil until an expression reads another agent
}

func (p *pastScene) Env(agent int) *expr.Env {
	if p.envs == nil {
		p.envs = p.envsOf(0, len(p.world.Agents))
	}
	return &p.envs[agent]
}

func (p *pastScene) Total(a *expr.Aggregate) float64 { return a.Sum(p, 0, len(p.world.Agents)) }

func (p *pastScene) Dt() time.Duration { return p.world.Dt }

// envsOf returns the views of the agents from one place up to another.
func (p *pastScene) envsOf(from, to int) []expr.Env {
	shared := slices.Clone(p.world.shared)
	envs := make([]expr.Env, 0, to-from)
	for _, a := range p.world.Agents[from:to] {
		env := a.Env
		env.Own = slices.Clone(env.Own)
		env.Shared = shared
		env.Scene = p
		envs = append(envs, env)
	}
	for _, change := range slices.Backward(p.later) {
		switch place := int(change.Agent); {
		case change.Var.Shared:
			shared[change.Var.Slot] = change.Old
		case from <= place && place < to:
			envs[place-from].Own[change.Var.Slot] = change.Old
		}
	}
	return envs
}
