package explore

import (
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// Example is a run that hits a target.
type Example struct {
	Shortest bool // no input with fewer ticks does

	purpose
	file     *scenario.File
	moves    []Move
	faultPos source.Pos // of the fault that it leads to
	replays  bool       // as a scenario, it does what was found

	targets    map[roleNode]forceTarget // filled in on demand
	effort     int                      // spent on shrinking
	mayShorten bool                     // shrinking may accept moves that fail before their last tick
}

// purpose is what an example shows.
type purpose struct {
	kind      exampleKind
	invariant *scenario.Invariant // nil for faults and getsStuck
	agent     int                 // for those that do not fail
}

type exampleKind uint8

const (
	// As scenarios, these fail.
	breaks exampleKind = iota // the invariant
	faults

	// These pass.
	meets // a 'possibly'
	dooms // an 'always_possibly'
	getsStuck
	cannotFinish
	halts // a node that can never finish
)

// newExample replays a target's trail, shrinks it, and records whether a shorter one can exist.
func (d *division) newExample(t *target, shown purpose) *Example {
	e := &Example{purpose: shown, file: d.file, moves: t.found.moves, faultPos: t.found.faultPos}
	if t.isQuestion || shown.kind == halts { // no run can show that a state is doomed, so none can be shrunk
		e.replays = e.Replay().Failure == nil
		e.Shortest = t.hasShortest()
		return e
	}
	// A walk finds the soonest fault. If dropping a forced answer brings it on sooner,
	// that is from the free leaf's own script, which is no part of what was searched.
	e.mayShorten = e.kind != faults || !t.hasShortest()
	e.replays = e.adoptIfFails(e.moves)
	if e.replays {
		e.shrink(!t.hasShortest())
	}
	t.found = &trail{moves: e.moves, ticks: e.Ticks()}
	e.Shortest = t.hasShortest()
	return e
}

// Fails reports whether the example fails as a scenario.
func (e *Example) Fails() bool { return e.kind == breaks || e.kind == faults }

// Agent is whom an example that does not fail is about.
func (e *Example) Agent() int { return e.agent }

// Ticks is the example's length.
func (e *Example) Ticks() int { return ticksOf(e.moves) }

// Replayed is an example's scenario, and how that failed when it was run.
type Replayed struct {
	Scenario *scenario.Scenario
	Step     int // from 1, or 0 if it did not fail
	Agent    string
	Message  string
}

// Fault is the node that a fault of a tree is about. Run leads to it, and is nil for a node that never runs.
type Fault struct {
	Node
	Run *Example
}

// Replay runs the example as a scenario.
func (e *Example) Replay(watchers ...func(*sim.World)) run.Outcome {
	return run.Scenario(e.Scenario(), run.Options{Watchers: watchers})
}

// Scenario returns the example as a scenario that checks only its own invariant.
func (e *Example) Scenario() *scenario.Scenario { return e.scenarioOf(e.moves) }

func (e *Example) scenarioOf(moves []Move) *scenario.Scenario {
	file := *e.file
	file.Invariants = nil
	sc := &scenario.Scenario{
		File:  &file,
		Setup: PlayableSetup(e.file),
		Steps: e.stepsOf(moves),
		Ticks: int64(ticksOf(moves)),
	}
	switch {
	case e.invariant != nil:
		file.Invariants = []*scenario.Invariant{e.invariant}
		sc.Name = e.invariant.Name
		sc.Pos = e.invariant.Pos
	case e.kind == getsStuck:
		sc.Name = "the tree gets stuck"
	default:
		sc.Name = "every tick can be run"
	}
	return sc
}

func (e *Example) stepsOf(moves []Move) []*scenario.Step {
	var steps []*scenario.Step
	var now time.Duration
	ticked := false
	for _, m := range moves {
		step := &scenario.Step{Set: m.Sets, Do: m.Calls, Force: e.forcesOf(m.Answers)}
		switch {
		case m.IsReset:
			step.Reset = []scenario.Agents{scenario.One(m.Agent)}
		case !ticked: // the first tick is at 0
			step.Ticks = 1
			ticked = true
		default:
			step.Ticks = 1
			now += m.Dt
			if m.Dt != e.file.Dt {
				step.At = new(now)
			}
		}
		steps = appendStep(steps, step)
	}
	return steps
}

// appendStep appends a step, or makes it part of the last one if that means the same.
func appendStep(steps []*scenario.Step, next *scenario.Step) []*scenario.Step {
	if len(steps) == 0 {
		return append(steps, next)
	}
	last := steps[len(steps)-1]
	if !canJoin(last, next) {
		return append(steps, next)
	}
	last.Ticks += next.Ticks
	last.Reset = append(last.Reset, next.Reset...)
	return steps
}

// canJoin reports whether two steps both tick or both reset, with no change between them.
// A step with forced answers joins none, as answers that it does not use up would carry over.
func canJoin(last, next *scenario.Step) bool {
	sameKind := (last.Reset == nil) == (next.Reset == nil)
	forces := len(last.Force) > 0 || len(next.Force) > 0
	setsTime := last.At != nil || next.At != nil
	return sameKind && len(next.Set) == 0 && len(next.Do) == 0 && !forces && !setsTime
}

// forcesOf groups a move's answers by agent and target, each group in the order of the calls.
func (e *Example) forcesOf(answers []Answer) []scenario.Force {
	var forces []scenario.Force
	for _, a := range answers {
		agent := scenario.One(a.Agent)
		role := e.file.RoleOf(a.Agent).Number
		nodes := e.targetOf(role, a.Node).nodes
		i := slices.IndexFunc(forces, func(f scenario.Force) bool {
			return f.Agents == agent && slices.Equal(f.Nodes, nodes)
		})
		if i < 0 {
			i = len(forces)
			forces = append(forces, scenario.Force{Agents: agent, Role: role, Nodes: nodes})
		}
		if a.Status == 0 {
			forces[i].Picks = append(forces[i].Picks, a.Child)
		} else {
			forces[i].Answers = append(forces[i].Answers, a.Status)
		}
	}
	return forces
}
