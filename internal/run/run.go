// Package run takes a world through a scenario's steps, and checks what they expect.
package run

import (
	"fmt"
	"time"

	"github.com/rehearse/rehearse/fakeclock"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// Options change how a scenario is run.
type Options struct {
	Program shape.Program // a mutant; nil for the tree's own
	// Watchers see the world after each tick and each reset.
	Watchers []func(w *sim.World)
}

// Outcome is how a run ended.
type Outcome struct {
	World   *sim.World // as it was at the end, or at the failure
	Failure *Failure
}

// Failure is the first step that did not hold.
type Failure struct {
	Step      int // from 1
	Agent     *sim.Agent
	Invariant string // its name, if one was broken
	Misses    []Miss
}

// Miss is one thing that did not hold.
type Miss struct {
	Pos     source.Pos
	Message string
	Detail  string // a diff or a stack
}

// Scenario runs a scenario from nothing.
func Scenario(sc *scenario.Scenario, options Options) Outcome {
	r := runner{
		Options: options, clock: NewClock(sc.File.Dt),
		world: sim.New(sim.Config{File: sc.File, Setup: sc.Setup, Invariants: sc.File.Invariants, Program: options.Program}),
	}
	for i, step := range sc.Steps {
		if failure := r.step(step); failure != nil {
			failure.Step = i + 1
			return Outcome{r.world, failure}
		}
	}
	return Outcome{World: r.world}
}

// Clock gives the times of ticks: the first at 0, and each later one a step after the last.
type Clock struct {
	*fakeclock.Clock
	started bool
}

// NewClock returns a clock before its first tick.
func NewClock(dt time.Duration) *Clock { return &Clock{Clock: fakeclock.New(dt)} }

// Next returns the time of the next tick.
func (c *Clock) Next() time.Duration {
	if c.started {
		return c.Step()
	}
	c.started = true
	return c.Now()
}

// NextAt has the next tick at a given time.
func (c *Clock) NextAt(t time.Duration) error {
	c.started = false
	return c.AdvanceTo(t)
}

type runner struct {
	Options
	world *sim.World
	clock *Clock
	tally tally
}

func (r *runner) step(s *scenario.Step) *Failure {
	w := r.world
	w.Begin()
	for _, assignment := range s.Set {
		w.Set(assignment)
	}
	for _, rescript := range s.Leaves {
		w.Rescript(rescript)
	}
	w.Force(s.Force)
	r.tally.begin(w, s.Checks)

	var failure *Failure
	if s.Reset != nil {
		for _, agent := range s.Reset {
			w.Reset(agent)
		}
		failure = r.endBeat(s)
	} else {
		failure = r.ticks(s)
	}
	if failure != nil {
		return failure
	}
	return r.check(s)
}

func (r *runner) ticks(s *scenario.Step) *Failure {
	w := r.world
	if s.At != nil && r.clock.NextAt(*s.At) != nil {
		return failure(nil, s.AtPos, "time cannot go backwards: %v is before the last tick, at %v", *s.At, w.Now)
	}
	var waiting *sim.Agent
	for tick := range s.Ticks {
		if tick > 0 {
			w.Begin()
		}
		w.Tick(r.clock.Next())
		if failure := r.endBeat(s); failure != nil {
			return failure
		}
		if s.Until != nil {
			if waiting = r.firstWaiting(s); waiting == nil || w.Fault != nil {
				return r.fault(s)
			}
		}
	}
	if waiting != nil {
		return failure(waiting, s.Until.Pos, "still false after %v%s", s.Within, s.Until.With(waiting.Env))
	}
	return nil
}

func (r *runner) firstWaiting(s *scenario.Step) *sim.Agent {
	for _, a := range r.world.Agents {
		if !a.Holds(s.Until) {
			return a
		}
	}
	return nil
}

func (r *runner) endBeat(s *scenario.Step) *Failure {
	w := r.world
	r.tally.add(w)
	for _, watch := range r.Watchers {
		watch(w)
	}
	if len(w.Breaches) > 0 {
		return breached(w, w.Breaches[0])
	}
	return r.fault(s)
}

// breached is the failure for a broken invariant.
func breached(w *sim.World, b sim.Breach) *Failure {
	pos, how := w.Describe(b)
	name := w.Invariants[b.Invariant].Name
	f := failure(b.Agent, pos, "the invariant '%s' is broken: %s", source.Printable(name), how)
	f.Invariant = name
	return f
}

// fault is the failure for the world's fault, or nil if it has none.
func (r *runner) fault(s *scenario.Step) *Failure {
	fault := r.world.Fault
	if fault == nil {
		return nil
	}
	miss := Miss{fault.Pos, fault.Reason, fault.Stack}
	if miss.Pos.Line == 0 && s.Pos.File != nil {
		miss.Pos = s.Pos
	}
	return &Failure{Agent: fault.Agent, Misses: []Miss{miss}}
}

func failure(a *sim.Agent, pos source.Pos, format string, args ...any) *Failure {
	return &Failure{Agent: a, Misses: []Miss{{Pos: pos, Message: fmt.Sprintf(format, args...)}}}
}
