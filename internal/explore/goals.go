package explore

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// goal knows which of a part's aims a move hits. The walk and the random runs know nothing else about them.
type goal interface {
	// eachHit looks at the last move, which may have been cut short or have a fault.
	eachHit(s *stepper, hit func(aim int))
}

// invariantTargets is the targets of one invariant. Those that do not apply to it are nil.
type invariantTargets struct {
	broken *target // it is false or, for any kind, cannot be evaluated

	deadlineSet    *target // its 'while' holds
	deadlineTested *target // its deadline is met or reached

	met    map[int]*target // by agent: its 'possibly' is true
	doomed *target         // after this run, none can make its 'always_possibly' true
}

func newInvariantTargets(inv *scenario.Invariant) *invariantTargets {
	t := new(invariantTargets)
	if inv.Possibly == nil || inv.Possibly.MayFail {
		t.broken = new(target)
	}
	switch {
	case inv.While != nil:
		t.deadlineSet = &target{anyRunWillDo: true}
		t.deadlineTested = &target{anyRunWillDo: true}
	case inv.FromEveryState:
		t.doomed = &target{isQuestion: true}
	case inv.Possibly != nil:
		t.met = map[int]*target{}
	}
	return t
}

// setGoals gives a new part its aims.
func (p *part) setGoals() {
	p.addFaultAim()
	p.goals = append(p.goals, faultGoal{})
	for i, inv := range p.invariants {
		p.addGoalsOf(i, inv, p.targets[inv])
	}
	if len(p.invariants) == 0 {
		p.addNodeGoal()
		for place := range p.agentIndexes() {
			p.questions = append(p.questions, stuckQuestion{aim: p.addAim(p.stuck), place: place})
		}
		p.addFinishGoals()
	}
}

// addFaultAim shares one aim among the parts that have the same agents, as every cone has all the faults.
func (p *part) addFaultAim() {
	agents := fmt.Sprint(p.agents)
	if shared := p.faultAims[agents]; shared != nil {
		p.aims = append(p.aims, shared)
		return
	}
	p.addAim(p.fault)
	p.faultAims[agents] = p.aims[faultAim]
}

func (p *part) addGoalsOf(i int, inv *scenario.Invariant, targets *invariantTargets) {
	if targets.broken != nil {
		p.goals = append(p.goals, breachGoal{invariant: i, aim: p.addAim(targets.broken)})
	}
	if inv.While != nil {
		g := deadlineGoal{invariant: i, set: p.addAim(targets.deadlineSet), tested: p.addAim(targets.deadlineTested)}
		p.aims[g.set].unless = targets.broken
		p.aims[g.tested].unless = targets.broken
		p.goals = append(p.goals, g)
	}
	if inv.Possibly == nil {
		return
	}
	agents := p.agentIndexes()
	if !inv.ReadsSelf() {
		agents = agents[:1]
	}
	for place, agent := range agents {
		meeting := meeting{invariant: i, place: place}
		if inv.FromEveryState {
			p.questions = append(p.questions, possiblyQuestion{meeting: meeting, aim: p.addAim(targets.doomed)})
		} else {
			targets.met[agent] = new(target)
			p.goals = append(p.goals, possiblyGoal{meeting: meeting, aim: p.addAim(targets.met[agent])})
		}
	}
}

// faultGoal is hit by a move that cannot be run, or of which the cone cannot tell.
type faultGoal struct{}

func (faultGoal) eachHit(s *stepper, hit func(int)) {
	if s.hasFault() || s.mayHaveOverflowed() {
		hit(faultAim)
	}
}

type breachGoal struct{ invariant, aim int }

func (g breachGoal) eachHit(s *stepper, hit func(int)) {
	for _, breach := range s.world.Breaches {
		if breach.Invariant == g.invariant {
			hit(g.aim)
		}
	}
}

// deadlineGoal shows that an invariant with a 'within' has been put to the test.
type deadlineGoal struct{ invariant, set, tested int }

func (g deadlineGoal) eachHit(s *stepper, hit func(int)) {
	deadline := s.world.Deadlines[g.invariant]
	if deadline >= sim.NeverDue {
		hit(g.set)
	}
	if deadline == sim.Tested {
		hit(g.tested)
	}
}

// meeting is a 'possibly' or an 'always_possibly' being true for one agent.
type meeting struct{ invariant, place int }

func (m meeting) isIn(w *sim.World) bool {
	return slices.Contains(w.Met, sim.Meeting{Invariant: m.invariant, Agent: w.Agents[m.place]})
}

type possiblyGoal struct {
	meeting
	aim int
}

func (g possiblyGoal) eachHit(s *stepper, hit func(int)) {
	if g.isIn(s.world) {
		hit(g.aim)
	}
}

// nodeGoal has an aim for each node, which is hit when the node runs or a condition answers for it.
type nodeGoal struct {
	rootAims map[*shape.Tree]int // the aims of a tree's other nodes follow its root's
}

func (p *part) addNodeGoal() {
	g := nodeGoal{rootAims: map[*shape.Tree]int{}}
	for _, agent := range p.agentIndexes() {
		tree := p.file.RoleOf(agent).Tree
		if _, known := g.rootAims[tree]; known {
			continue
		}
		g.rootAims[tree] = len(p.aims)
		for _, t := range p.nodeTargets(tree) {
			p.addAim(t)
		}
	}
	p.goals = append(p.goals, g)
}

func (g nodeGoal) eachHit(s *stepper, hit func(int)) {
	var tree *shape.Tree
	var rootAim int
	for _, e := range s.world.Log {
		if e.Kind != sim.Started && e.Kind != sim.Ended {
			continue
		}
		if own := s.world.Agents[e.Agent].Tree; own != tree {
			tree = own
			rootAim = g.rootAims[tree]
		}
		hit(rootAim + int(e.Node))
	}
}
