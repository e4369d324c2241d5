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
	e.Shortest = !slices.ContainsFunc(parts, func(p *part) bool { return !p.closed && p.Depth < len(e.moves)-1 })
	return e
}

// Ticks is the example's length.
func (e *Example) Ticks() int { return len(e.moves) }

// Scenario returns the example as a scenario that checks only its own invariant.
func (e *Example) Scenario() *scenario.Scenario { return e.scenario(e.moves) }

func (e *Example) scenario(moves []move) *scenario.Scenario {
	file := *e.file
	sc := &scenario.Scenario{File: &file, Name: "every tick can be run", Setup: playable(e.file), Ticks: int64(len(moves))}
	if file.Invariants = nil; e.invariant != nil {
		file.Invariants, sc.Name, sc.Pos = []*scenario.Invariant{e.invariant}, e.invariant.Name, e.invariant.Pos
	} else if e.hangs {
		sc.Name = "the tree gets stuck"
	}
	var now time.Duration
	for i, m := range moves {
		if len(m.resets) > 0 {
			sc.Steps = append(sc.Steps, &scenario.Step{Reset: m.resets, Force: e.forces(m.resetAnswers)})
		}
		step := &scenario.Step{Ticks: 1, Set: m.sets, Force: e.forces(m.answers)}
		if i > 0 {
			if now += m.dt; m.dt != file.Dt {
				step.At = new(now)
			}
		}
		// A tick with no change joins the step before it, unless that has answers it might not use up.
		if last := len(sc.Steps) - 1; last >= 0 && len(step.Set)+len(step.Force) == 0 && step.At == nil &&
			sc.Steps[last].At == nil && sc.Steps[last].Reset == nil && sc.Steps[last].Force == nil {
			sc.Steps[last].Ticks++
			continue
		}
		sc.Steps = append(sc.Steps, step)
	}
	return sc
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
	if key := setup.KeyOf[node]; key >= 0 {
		t.name = setup.Keys[key]
	}
	t.nodes, _ = scenario.ForceTargets(tree, t.name)
	if !slices.Contains(t.nodes, node) || slices.ContainsFunc(t.nodes, func(other int) bool {
		return setup.KeyOf[other] != setup.KeyOf[node] || tree.Nodes[other].CanAnswerRunning() != tree.Nodes[node].CanAnswerRunning() ||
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

// Replay runs the example as a scenario.
func (e *Example) Replay(watchers ...func(*sim.World)) run.Outcome {
	return run.Scenario(e.Scenario(), run.Options{Watchers: watchers})
}
