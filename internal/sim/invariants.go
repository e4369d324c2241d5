package sim

import (
	"fmt"
	"time"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// Breach is an invariant that an agent broke in the last tick.
type Breach struct {
	Invariant int // an index into Config.Invariants
	Agent     *Agent
	Err       *source.Error // set if it could not be evaluated, which counts as broken
}

// timer is how long a 'while' has held without its 'eventually'.
type timer struct {
	on    bool
	since time.Duration
}

func (w *World) checkInvariants() {
	if w.Fault != nil {
		return
	}
	for i, inv := range w.Invariants {
		for _, a := range w.Agents {
			if broken := a.breaks(i, inv); broken || a.Env.Err != nil {
				w.Breaches = append(w.Breaches, Breach{i, a, a.Env.Err})
				a.Env.Err = nil
			}
		}
	}
}

func (a *Agent) breaks(i int, inv *scenario.Invariant) bool {
	switch {
	case inv.Always != nil:
		return !inv.Always.Holds(&a.Env)
	case inv.Never != nil:
		return inv.Never.Holds(&a.Env)
	}
	w, t := a.world, &a.timers[i]
	holds := inv.While.Holds(&a.Env)
	w.Held[i] = w.Held[i] || holds
	if !holds || inv.Eventually.Holds(&a.Env) {
		*t = timer{}
		return false
	}
	if !t.on {
		*t = timer{true, w.Now}
	}
	return w.Now-t.since >= inv.Within
}

// Describe says where and how an invariant is broken.
func (w *World) Describe(b Breach) (source.Pos, string) {
	inv, env := w.Invariants[b.Invariant], b.Agent.Env
	switch {
	case b.Err != nil:
		return b.Err.Pos, "it cannot be evaluated: " + b.Err.Message
	case inv.Always != nil:
		return inv.Always.Pos, "this is false" + inv.Always.With(env)
	case inv.Never != nil:
		return inv.Never.Pos, "this is true" + inv.Never.With(env)
	}
	return inv.Eventually.Pos, fmt.Sprintf("this is still false after %v%s,\nwhile %s",
		w.Now-b.Agent.timers[b.Invariant].since, inv.Eventually.With(env), inv.While.Explain(env))
}
