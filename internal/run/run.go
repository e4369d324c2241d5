// Package run takes a world through a scenario's steps, and checks what they expect.
//
// [Scenario] makes a new world, plays the steps, and returns an [Outcome] with the first [Failure].
// Watchers in [Options] see every beat, which is how goldens, coverage and the viewer record a run.
// Go tests, which move a world themselves, share the [Clock] and the checks of [Seen].
package run

import (
	"fmt"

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
	// VerdictOnly says that the caller reads neither the log nor the nodes of a world that passed. That is faster.
	VerdictOnly bool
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

// Scenario runs a scenario from nothing. A failure's world has a full log.
func Scenario(sc *scenario.Scenario, options Options) Outcome {
	if mayWatchLeavesOnly(sc, options) {
		outcome := play(sc, options, true)
		if outcome.Failure == nil && outcome.World.Fault == nil {
			return outcome
		}
	}
	return play(sc, options, false)
}

func play(sc *scenario.Scenario, options Options, leavesOnly bool) Outcome {
	world := sim.New(sim.Config{
		File:       sc.File,
		Setup:      sc.Setup,
		Invariants: sc.File.Invariants,
		Program:    options.Program,
		LeavesOnly: leavesOnly,
	})
	r := runner{Options: options, world: world, clock: NewClock(sc.File.Dt)}
	for i, step := range sc.Steps {
		failure := r.step(step)
		if failure != nil {
			failure.Step = i + 1
			return Outcome{World: world, Failure: failure}
		}
	}
	return Outcome{World: world}
}

// runner is one run of a scenario.
type runner struct {
	Options
	world *sim.World
	clock *Clock
	tally tally
}

// step makes a step's changes, then its resets or ticks, and then its checks.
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

// ticks makes a step's ticks. With an 'until', it stops as soon as that is true for every agent.
func (r *runner) ticks(s *scenario.Step) *Failure {
	w := r.world
	if s.At != nil {
		err := r.clock.NextAt(*s.At)
		if err != nil {
			return failuref(nil, s.AtPos, "time cannot go backwards: %v is before the last tick, at %v", *s.At, w.Now)
		}
	}
	var waiting *sim.Agent
	for tick := range s.Ticks {
		if tick > 0 { // the first tick shares its beat with the step's changes
			w.Begin()
		}
		w.Tick(r.clock.Next())
		failure := r.endBeat(s)
		if failure != nil {
			return failure
		}
		if s.Until == nil {
			continue
		}
		waiting = r.firstWaiting(s)
		if waiting == nil || w.Fault != nil {
			return r.faultFailure(s)
		}
	}
	if waiting != nil {
		return failuref(waiting, s.Until.Pos, "still false after %v%s", s.Within, s.Until.With(waiting.Env))
	}
	return nil
}

// firstWaiting returns the first agent for which a step's 'until' is false, or nil.
func (r *runner) firstWaiting(s *scenario.Step) *sim.Agent {
	for _, a := range r.world.Agents {
		if !a.Holds(s.Until) {
			return a
		}
	}
	return nil
}

// endBeat shows a beat to the tally and the watchers, and returns its failure if it has one.
func (r *runner) endBeat(s *scenario.Step) *Failure {
	w := r.world
	r.tally.add(w)
	for _, watch := range r.Watchers {
		watch(w)
	}
	if len(w.Breaches) > 0 {
		return breachFailure(w, w.Breaches[0])
	}
	return r.faultFailure(s)
}

// breachFailure is the failure for a broken invariant.
func breachFailure(w *sim.World, b sim.Breach) *Failure {
	pos, how := w.Describe(b)
	name := w.Invariants[b.Invariant].Name
	f := failuref(b.Agent, pos, "the invariant '%s' is broken: %s", source.Printable(name), how)
	f.Invariant = name
	return f
}

// faultFailure is the failure for the world's fault, or nil if it has none.
func (r *runner) faultFailure(s *scenario.Step) *Failure {
	fault := r.world.Fault
	if fault == nil {
		return nil
	}
	miss := Miss{Pos: fault.Pos, Message: fault.Reason, Detail: fault.Stack}
	if miss.Pos.Line == 0 && s.Pos.File != nil {
		miss.Pos = s.Pos // a fault with no position of its own points at the step
	}
	return &Failure{Agent: fault.Agent, Misses: []Miss{miss}}
}

// failuref returns a failure with one miss.
func failuref(a *sim.Agent, pos source.Pos, format string, args ...any) *Failure {
	return &Failure{Agent: a, Misses: []Miss{{Pos: pos, Message: fmt.Sprintf(format, args...)}}}
}
