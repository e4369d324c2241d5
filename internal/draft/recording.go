package draft

import (
	"cmp"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// Recording is a draft, with what a tree did in it.
type Recording struct {
	Draft    Draft
	Steps    []Step
	Outcomes run.Outcomes
	// Faults says that its last beat cannot be run. No step is for that beat.
	Faults bool
}

// Step is some beats in which the same happens, and of which only the first has changes.
type Step struct {
	Beat
	Ticks int64
	Time  time.Duration  // of its first tick, or of the last before its reset
	At    *time.Duration // set if its first tick is not one step of the file's after the last
	Seen
	Unchecked int // how many of its first acts its check passes over
}

// Seen is what the world saw of one beat.
type Seen struct {
	Acts     []sim.Act
	Statuses []shape.Status // by agent; nil after a reset
	Writes   []Write
}

func (s Seen) equals(other Seen) bool {
	sameActs := slices.EqualFunc(s.Acts, other.Acts, sim.Act.Equals)
	return sameActs && slices.Equal(s.Statuses, other.Statuses) && slices.Equal(s.Writes, other.Writes)
}

// seenIn returns what the world saw of its last beat.
func seenIn(w *sim.World) Seen {
	seen := Seen{Acts: w.Acts()}
	for _, a := range w.Agents {
		if !w.IsReset {
			seen.Statuses = append(seen.Statuses, a.Status)
		}
	}
	return seen
}

// Record plays a draft.
func (w *World) Record(d Draft, watchers ...func(*sim.World)) *Recording {
	r := &Recording{Draft: d, Outcomes: run.NewOutcomes(w.File)}
	steps := w.stepsOf(d)
	beats := 0
	watch := func(played *sim.World) {
		if played.Fault == nil {
			r.Outcomes.AddBeat(played)
			step := steps[beats]
			step.Seen = seenIn(played)
			if w.ChecksEntries {
				step.Writes = writesIn(played)
			}
			r.add(step)
		}
		beats++
	}
	options := run.Options{Programs: w.Programs, Watchers: append(watchers, watch)}
	r.Faults = run.Scenario(w.scenarioOf(steps, false), options).Failure != nil
	return r
}

// stepsOf gives each beat a step.
func (w *World) stepsOf(d Draft) []Step {
	steps := make([]Step, len(d))
	var now time.Duration
	hasTicked := false
	for i, beat := range d {
		steps[i].Beat = beat
		steps[i].Time = now
		if beat.IsReset {
			continue
		}
		steps[i].Ticks = 1
		if hasTicked {
			dt := cmp.Or(beat.Dt, w.File.Dt)
			now += dt
			if dt != w.File.Dt {
				steps[i].At = new(now)
			}
		}
		steps[i].Time = now
		hasTicked = true
	}
	return steps
}

func (r *Recording) add(step Step) {
	if len(r.Steps) > 0 {
		if last := &r.Steps[len(r.Steps)-1]; last.canTakeIn(step) {
			last.Ticks++
			return
		}
	}
	r.Steps = append(r.Steps, step)
}

// canTakeIn is false for a step with forced answers, as those that it does not use up would carry over.
func (s *Step) canTakeIn(next Step) bool {
	forces := slices.ContainsFunc(s.Changes, func(c Change) bool { return c.Kind == Force })
	isPlain := !s.IsReset && !next.IsReset && s.At == nil && next.At == nil && !forces
	return isPlain && len(next.Changes) == 0 && s.equals(next.Seen)
}

// Scenario returns a draft as a scenario of this world, with no checks.
func (w *World) Scenario(d Draft) *scenario.Scenario { return w.scenarioOf(w.stepsOf(d), false) }

func (w *World) scenarioOf(steps []Step, hasChecks bool) *scenario.Scenario {
	sc := &scenario.Scenario{File: w.File, Setup: w.setup}
	for _, s := range steps {
		step := &scenario.Step{Ticks: s.Ticks, At: s.At}
		if s.IsReset {
			step.Reset = []scenario.Agents{scenario.One(s.Agent)}
		}
		for _, change := range s.Changes {
			w.addChange(step, change)
		}
		if hasChecks {
			step.Checks = s.checks(len(w.File.Agents))
		}
		sc.Steps = append(sc.Steps, step)
		sc.Ticks += s.Ticks
	}
	return sc
}

func (s Step) checks(agents int) (checks []scenario.Check) {
	for agent := range agents {
		acts := scenario.Check{Kind: scenario.CheckActions, Agents: scenario.One(agent)}
		checked, omitsSome := s.checkedActs(agent)
		acts.AfterAny = omitsSome
		for _, act := range checked {
			wanted := scenario.WantedAct{Call: act.Call, Word: act.Word()}
			if wanted.Call.Ports == nil {
				wanted.Call.Ports = map[string]string{}
			}
			acts.Acts = append(acts.Acts, wanted)
		}
		checks = append(checks, acts)
		if s.Statuses != nil {
			status := scenario.Check{Kind: scenario.CheckStatus, Agents: acts.Agents, Status: s.Statuses[agent]}
			checks = append(checks, status)
		}
	}
	return checks
}

func (s Step) checkedActs(agent int) (acts []sim.Act, omitsSome bool) {
	isOwn := func(act sim.Act) bool { return int(act.Agent) == agent }
	isOthers := func(act sim.Act) bool { return !isOwn(act) }
	acts = slices.DeleteFunc(slices.Clone(s.Acts[s.Unchecked:]), isOthers)
	return acts, slices.ContainsFunc(s.Acts[:s.Unchecked], isOwn)
}

// Verdict is how the checks of a recording fare in another world.
type Verdict uint8

// The verdicts.
const (
	Passes Verdict = iota
	Faults         // a beat cannot be run, before any check fails
	Fails
)

// Check plays a recording's steps, with their checks.
func (w *World) Check(r *Recording) Verdict {
	writes := writesChecker{steps: r.Steps}
	options := run.Options{Programs: w.Programs, Watchers: []func(*sim.World){writes.watch}}
	outcome := run.Scenario(w.scenarioOf(r.Steps, true), options)
	switch {
	case writes.verdict != Passes:
		return writes.verdict
	case outcome.World.Fault != nil:
		return Faults
	case outcome.Failure != nil:
		return Fails
	default:
		return Passes
	}
}
