// Package run takes a world through a scenario's steps, and checks what they expect.
//
// [Scenario] makes a new world, plays the steps, and returns an [Outcome] with the first [Failure].
// Watchers in [Options] see every beat, which is how goldens, coverage and the viewer record a run.
// Go tests, which move a world themselves, share the [Clock] and the checks of [Seen].
package run

import (
	"fmt"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// Options change how a scenario is run.
type Options struct {
	Programs []shape.Program // mutants, by role; nil for a tree's own
	// Watchers see the world after each tick and each reset.
	Watchers []func(w *sim.World)
	// VerdictOnly says that the caller reads neither the log nor the nodes of a world that passed. That is faster.
	VerdictOnly bool
	// KeepsWrites has the world say who wrote each variable.
	KeepsWrites bool
}

// Outcome is how a run ended.
type Outcome struct {
	World   *sim.World // as it was at the end, or at the failure
	Failure *Failure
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
		File:        sc.File,
		Setup:       sc.Setup,
		Invariants:  sc.File.Invariants,
		Programs:    options.Programs,
		LeavesOnly:  leavesOnly,
		KeepsWrites: options.KeepsWrites,
	})
	r := runner{Options: options, world: world, clock: NewClock(sc.File.Dt)}
	if start := sc.Setup.Start; start != nil {
		r.clock.ResumeAfter(start.After)
	}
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
	for i := range s.Do {
		w.Do(&s.Do[i])
	}
	for _, rescript := range s.Leaves {
		w.Rescript(rescript)
	}
	w.Force(s.Force)
	r.tally.begin(w, s.Checks)

	var failure *Failure
	if s.Reset != nil {
		r.reset(s)
		failure = r.endBeat(s)
	} else {
		failure = r.ticks(s)
	}
	if failure != nil {
		return failure
	}
	return r.check(s)
}

func (r *runner) reset(s *scenario.Step) {
	for _, agents := range s.Reset {
		if s.OnlyHalts {
			r.world.Halt(agents)
		} else {
			r.world.Reset(agents)
		}
	}
}

// ticks makes a step's ticks. With an 'until', it stops as soon as that is true for every agent.
func (r *runner) ticks(s *scenario.Step) *Failure {
	w := r.world
	if s.At != nil {
		err := r.clock.NextAt(*s.At)
		if err != nil {
			message := fmt.Sprintf("time cannot go backwards: %v is before the last tick, at %v", *s.At, w.Now)
			return &Failure{Misses: []Miss{{Pos: s.AtPos, Message: message}}}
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
		message := fmt.Sprintf("%s is still false after %v%s", s.Until.Quoted(), s.Within, s.Until.With(waiting.Env))
		return r.failureOf(waiting, []Miss{{Pos: s.Until.Pos, Message: message, exprs: []*expr.Expr{s.Until}}})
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
		return r.breachFailure(w.Breaches[0])
	}
	if failure := r.faultFailure(s); failure != nil {
		return failure
	}
	return r.checkActs(s)
}
