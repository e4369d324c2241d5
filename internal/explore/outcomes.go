package explore

import (
	"context"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// Reached is what a search has found out about some outcomes of nodes.
type Reached struct {
	Runs       [][]Move // between them, they have the outcomes that were found
	Impossible run.Outcomes
}

// outcomeTarget is one node's having one outcome.
type outcomeTarget struct {
	*target
	roleNode
	outcome shape.Outcomes
}

var allOutcomes = append((shape.AnyAnswer | shape.CanHalt).Counted(), shape.Interrupted)

func someOf(outcomes shape.Outcomes) []shape.Outcomes {
	return slices.DeleteFunc(slices.Clone(allOutcomes), func(one shape.Outcomes) bool { return !outcomes.Has(one) })
}

// Reach looks for a run that has each of some outcomes, or a proof that none does. It passes over invariants.
func Reach(ctx context.Context, file *scenario.File, wanted run.Outcomes, options Options) Reached {
	p := wholePart(file, options.Without, nil)
	p.parts = []*part{p}
	p.addFaultAim()
	g := outcomeGoal{aims: map[roleNode][]int{}}
	p.goals = []goal{faultGoal{}, g}
	var targets []outcomeTarget
	for role := range wanted {
		for node, outcomes := range wanted[role] {
			for _, outcome := range someOf(outcomes) {
				t := outcomeTarget{&target{anyRunWillDo: true}, roleNode{role, node}, outcome}
				targets = append(targets, t)
				g.add(t, p.addAim(t.target))
			}
		}
	}
	s := search{Options: options, start: time.Now()}
	reached := Reached{Impossible: run.NewOutcomes(file)}
	if len(targets) == 0 || s.settle(ctx, p.division).falseClaim != nil {
		return reached
	}
	for _, t := range targets {
		if t.found != nil {
			reached.Runs = append(reached.Runs, t.found.moves)
		} else if t.isImpossible() {
			reached.Impossible[t.role][t.node] |= t.outcome
		}
	}
	return reached
}

// outcomeGoal has an aim for each outcome that is wanted.
type outcomeGoal struct {
	aims map[roleNode][]int // by the outcome's place in allOutcomes; faultAim for none
}

func (g outcomeGoal) add(t outcomeTarget, aim int) {
	if g.aims[t.roleNode] == nil {
		g.aims[t.roleNode] = make([]int, len(allOutcomes))
	}
	g.aims[t.roleNode][slices.Index(allOutcomes, t.outcome)] = aim
}

// eachHit passes over a move with a fault, which no passing scenario has.
func (g outcomeGoal) eachHit(s *stepper, hit func(int)) {
	w := s.world
	if s.hasFault() {
		return
	}
	for _, e := range w.Log {
		outcomes := run.OutcomesOf(w, e)
		if outcomes != 0 && e.Kind != sim.Started {
			g.hitEach(roleNode{w.Agents[e.Agent].Role.Number, int(e.Node)}, outcomes, hit)
		}
	}
	if w.IsCutShort() { // a node that has started may yet finish within the tick
		return
	}
	for _, a := range w.Agents {
		for node := range a.Nodes {
			if a.Nodes[node].Running {
				g.hitEach(roleNode{a.Role.Number, node}, shape.CanRun, hit)
			}
		}
	}
}

func (g outcomeGoal) hitEach(node roleNode, outcomes shape.Outcomes, hit func(int)) {
	for place, aim := range g.aims[node] {
		if aim != faultAim && outcomes.Has(allOutcomes[place]) {
			hit(aim)
		}
	}
}
