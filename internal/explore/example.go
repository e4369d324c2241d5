package explore

import (
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// Example is an input that breaks an invariant, stops a tick or gets a tree stuck.
type Example struct {
	Shortest   bool // no input with fewer ticks does
	file       *scenario.File
	invariant  *scenario.Invariant
	moves      []move
	hangs      bool
	replays    bool // as a scenario, it fails on its last tick in the way that was found
	fault      source.Pos
	targets    map[int]target // by node
	effort     int
	mayShorten bool
}

// target is how a 'force' names a node, and all that the name means.
type target struct {
	name  string
	nodes []int
}

// newExample makes the most of a trail, given the parts that looked for one.
func newExample(inv *scenario.Invariant, found *trail, parts []*part) *Example {
	e := &Example{file: parts[0].file, invariant: inv, moves: found.moves, fault: found.fault}
	// Only a free leaf's own script, which the search does not ask, could bring on a fault sooner than it found.
	e.mayShorten = inv != nil || !found.exhaustive
	if e.replays = e.try(e.moves); e.replays {
		e.shrink(!found.exhaustive)
	}
	e.Shortest = !slices.ContainsFunc(parts, func(p *part) bool { return !p.closed && p.Depth < e.Ticks()-1 })
	return e
}

// Ticks is the example's length.
func (e *Example) Ticks() int { return ticksOf(e.moves) }

// Scenario returns the example as a scenario that checks only its own invariant.
func (e *Example) Scenario() *scenario.Scenario { return e.scenario(e.moves) }

func (e *Example) scenario(moves []move) *scenario.Scenario {
	file := *e.file
	sc := &scenario.Scenario{File: &file, Name: "every tick can be run", Setup: playable(e.file), Ticks: int64(ticksOf(moves))}
	if file.Invariants = nil; e.invariant != nil {
		file.Invariants, sc.Name, sc.Pos = []*scenario.Invariant{e.invariant}, e.invariant.Name, e.invariant.Pos
	} else if e.hangs {
		sc.Name = "the tree gets stuck"
	}
	sc.Steps = e.steps(moves)
	return sc
}

func (e *Example) steps(moves []move) (steps []*scenario.Step) {
	var now time.Duration
	ticked := false
	for _, m := range moves {
		step := &scenario.Step{Set: m.sets, Force: e.forces(m.answers)}
		if m.isReset {
			step.Reset = []int{m.agent}
		} else {
			step.Ticks = 1
			if ticked {
				now += m.dt
			}
			if ticked && m.dt != e.file.Dt {
				step.At = new(now)
			}
			ticked = true
		}
		if len(steps) == 0 || !join(steps[len(steps)-1], step) {
			steps = append(steps, step)
		}
	}
	return steps
}

// join adds a step that changes nothing to the one before it, if both tick or both reset.
// It leaves alone a step with forced answers, which that might not use up.
func join(last, next *scenario.Step) (joined bool) {
	plain := len(next.Set) == 0 && len(next.Force) == 0 && len(last.Force) == 0 && next.At == nil && last.At == nil
	if !plain || (last.Reset == nil) != (next.Reset == nil) {
		return false
	}
	last.Ticks += next.Ticks
	last.Reset = append(last.Reset, next.Reset...)
	return true
}

func (e *Example) forces(answers []answer) (forces []scenario.Force) {
	for _, a := range answers {
		nodes := e.target(a.node).nodes
		i := slices.IndexFunc(forces, func(f scenario.Force) bool { return f.Agent == a.agent && slices.Equal(f.Nodes, nodes) })
		if i < 0 {
			i, forces = len(forces), append(forces, scenario.Force{Agent: a.agent, Nodes: nodes})
		}
		forces[i].Answers = append(forces[i].Answers, a.status)
	}
	return forces
}

// target prefers a name to a path, as a name still means the node once the tree
// is mended. A name will do if all it means are alike, and go by it.
func (e *Example) target(node int) target {
	if t, known := e.targets[node]; known {
		return t
	}
	tree, setup := e.file.Tree, e.file.Setup
	t := target{name: tree.Nodes[node].Label}
	if key := setup.ScriptOf[node]; key >= 0 {
		t.name = setup.ScriptNames[key]
	}
	t.nodes, _ = scenario.ForceTargets(tree, t.name)
	if !slices.Contains(t.nodes, node) || slices.ContainsFunc(t.nodes, func(other int) bool {
		return setup.ScriptOf[other] != setup.ScriptOf[node] || tree.Nodes[other].CanAnswerRunning() != tree.Nodes[node].CanAnswerRunning() ||
			other != node && tree.Nodes[other].Kind == shape.Chance
	}) {
		t = target{tree.Path(node), []int{node}}
	}
	if e.targets == nil {
		e.targets = map[int]target{}
	}
	e.targets[node] = t
	return t
}

// Replayed is an example's scenario, and how that failed when it was run.
type Replayed struct {
	Scenario *scenario.Scenario
	Step     int // from 1, or 0 if it did not fail
	Agent    string
	Message  string
}

// Replay runs the example as a scenario.
func (e *Example) Replay(watchers ...func(*sim.World)) run.Outcome {
	return run.Scenario(e.Scenario(), run.Options{Watchers: watchers})
}
