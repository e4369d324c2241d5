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

// Meeting says that the last tick made an invariant's 'possibly' or 'always_possibly' true for an agent.
type Meeting struct {
	Invariant int // an index into Config.Invariants
	Agent     *Agent
}

// Deadline is how far a run has put an invariant's 'within' to the test. A higher one says more.
type Deadline uint8

// The states of a deadline.
const (
	NeverSet Deadline = iota // its 'while' has never been true
	NeverDue                 // it has been set, but neither met nor reached
	Tested                   // it has been met or reached
)

// timer is on while an invariant's 'while' is true and its 'eventually' is not.
type timer struct {
	on    bool
	since time.Duration
}

// agentsToJudge lists, by invariant, the agents to check it for. If all would get one result, the first will do.
func (w *World) agentsToJudge() [][]*Agent {
	judged := make([][]*Agent, len(w.Invariants))
	for i, inv := range w.Invariants {
		judged[i] = w.Agents
		if !inv.ReadsSelf() {
			judged[i] = w.Agents[:1]
		}
	}
	return judged
}

func (w *World) checkInvariants() {
	if w.Fault != nil {
		return
	}
	for i, inv := range w.Invariants {
		for _, a := range w.judged[i] {
			broken := a.breaks(i, inv)
			if broken || a.Env.Err != nil {
				w.Breaches = append(w.Breaches, Breach{Invariant: i, Agent: a, Err: a.Env.Err})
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
	case inv.Possibly != nil:
		a.noteIfMet(i, inv)
		return false
	}
	return a.missesDeadline(inv, &a.extras().timers[i], &a.world.Deadlines[i])
}

func (a *Agent) noteIfMet(i int, inv *scenario.Invariant) {
	w := a.world
	if w.File.IsSearched && inv.Possibly.Holds(&a.Env) && a.Env.Err == nil {
		w.Met = append(w.Met, Meeting{Invariant: i, Agent: a})
	}
}

// missesDeadline checks an invariant with a 'while'. It also updates the agent's timer and the world's deadline.
func (a *Agent) missesDeadline(inv *scenario.Invariant, t *timer, deadline *Deadline) bool {
	if !inv.While.Holds(&a.Env) {
		if t.on && *deadline != Tested && a.endedInTime(inv) {
			*deadline = Tested
		}
		*t = timer{}
		return false
	}
	if inv.Eventually.Holds(&a.Env) {
		*deadline = Tested
		*t = timer{}
		return false
	}
	if !t.on {
		*t = timer{on: true, since: a.world.Now}
	}
	if a.world.Now-t.since < inv.Within {
		*deadline = max(*deadline, NeverDue)
		return false
	}
	*deadline = Tested
	return true
}

// endedInTime reports whether a 'while' that has just become false has thereby met its deadline.
// It has if 'eventually' holds now, or is a constant, which asks only that the 'while' ends.
func (a *Agent) endedInTime(inv *scenario.Invariant) bool {
	env := a.Env // a copy, as an error here does not break the invariant
	if inv.Eventually.IsConstant() {
		return true
	}
	return inv.Eventually.Holds(&env) && env.Err == nil
}

// Describe says where an invariant is broken, what its rule is, and how that does not hold.
func (w *World) Describe(b Breach) (source.Pos, string) {
	inv := w.Invariants[b.Invariant]
	env := b.Agent.Env
	switch {
	case b.Err != nil:
		return b.Err.Pos, "it cannot be evaluated: " + b.Err.Message
	case inv.Always != nil:
		return inv.Always.Pos, inv.Always.Quoted() + " must always be true,\nbut it is false" + inv.Always.With(env)
	case inv.Never != nil:
		return inv.Never.Pos, inv.Never.Quoted() + " must never be true,\nbut it is" + inv.Never.With(env)
	}
	waited := w.Now - b.Agent.extras().timers[b.Invariant].since
	how := fmt.Sprintf("%s must be true within %v,\nbut it is still false after %v%s,\nwhile %s",
		inv.Eventually.Quoted(), inv.Within, waited, inv.Eventually.With(env), inv.While.Explain(env))
	return inv.Eventually.Pos, how
}
