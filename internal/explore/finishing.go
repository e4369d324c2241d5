package explore

import (
	"context"
	"slices"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// In a file with no invariants, a search also asks whether what is built to finish can do so.
// That gives only warnings, so these targets are optional: see [target.isOptional].

// Finishing is what a search has found out about that.
type Finishing struct {
	// Endless is the lowest nodes that start and can never finish.
	Endless []Endless
	// Doomed leads to a state after which an agent's tree can never finish. It is nil if another finding explains that.
	Doomed *Example
	// Unsettled is the nodes that never finished, though they may be able to.
	Unsettled []Node
	// MayBeDoomed says that it is not settled whether there is such a state.
	MayBeDoomed bool
}

// Endless is a node that starts and can never finish.
type Endless struct {
	Node
	Halt *Example // ends with a tick that halts it; nil if none was found
}

// finishTargets is those of one node that is built to finish.
type finishTargets struct {
	finishes *target
	isHalted *target // moot, unless it is known that the node never finishes
}

// builtToFinish marks the nodes that their scripts would let finish, and in which nothing is meant to run for ever.
func (d *division) builtToFinish(role *scenario.Role) []bool {
	nodes := role.Tree.Nodes
	outcomes := role.Tree.Program.Outcomes(func(leaf int) shape.Outcomes {
		if nodes[leaf].HasCode || d.scriptOf(role, leaf) == nil {
			return shape.AnyAnswer
		}
		return d.answersOf(role, leaf)
	})
	isBuilt := make([]bool, len(nodes))
	for node := range slices.Backward(nodes) {
		n := &nodes[node]
		onlyRuns := outcomes[node].Has(shape.CanRun) && !outcomes[node].Has(shape.CanSucceed|shape.CanFail)
		isEndless := n.RepeatsForEver || n.Kind == shape.Action && onlyRuns
		isBuilt[node] = !isEndless && !slices.ContainsFunc(n.Children, func(child int) bool { return !isBuilt[child] })
	}
	return isBuilt
}

// finishGoal has two aims for each node that is built to finish, one after the other.
type finishGoal struct {
	firstAims map[*shape.Tree][]int // by node; faultAim for a node that has none
}

func (p *part) addFinishGoals() {
	g := finishGoal{firstAims: map[*shape.Tree][]int{}}
	isBuilt := map[*scenario.Role][]bool{}
	for place, agent := range p.agentIndexes() {
		role := p.file.RoleOf(agent)
		if isBuilt[role] == nil {
			isBuilt[role] = p.builtToFinish(role)
			p.addFinishAims(g, role.Tree, isBuilt[role])
		}
		if isBuilt[role][0] {
			p.questions = append(p.questions, finishQuestion{aim: p.addAim(p.doomed), place: place})
		}
	}
	p.goals = append(p.goals, g)
}

func (p *part) addFinishAims(g finishGoal, tree *shape.Tree, isBuilt []bool) {
	if g.firstAims[tree] == nil {
		g.firstAims[tree] = make([]int, len(tree.Nodes))
	}
	for index := range tree.Nodes {
		node := Node{tree, index}
		if !isBuilt[index] || !tree.Nodes[index].Can.Has(shape.CanRun) || g.firstAims[tree][index] != faultAim {
			continue
		}
		if p.finishing[node] == nil {
			p.finishing[node] = &finishTargets{
				finishes: &target{anyRunWillDo: true, isOptional: true},
				isHalted: &target{isMoot: true, isOptional: true},
			}
		}
		g.firstAims[tree][index] = p.addAim(p.finishing[node].finishes)
		p.addAim(p.finishing[node].isHalted)
	}
}

func (g finishGoal) eachHit(s *stepper, hit func(int)) {
	var tree *shape.Tree
	var firstAims []int
	for _, e := range s.world.Log {
		finishes := e.Kind == sim.Ended && e.Status != shape.Running
		if !finishes && (e.Kind != sim.Halted || s.move.IsReset) {
			continue
		}
		if own := s.world.Agents[e.Agent].Tree; own != tree {
			tree = own
			firstAims = g.firstAims[tree]
		}
		switch first := firstAims[e.Node]; {
		case first == faultAim:
		case finishes:
			hit(first)
		default:
			hit(first + 1)
		}
	}
}

// finishQuestion asks whether an agent's tree can still finish, from every state.
type finishQuestion struct{ aim, place int }

func (q finishQuestion) aimIndex() int    { return q.aim }
func (q finishQuestion) agentPlace() int  { return q.place }
func (finishQuestion) countsResets() bool { return false }

func (q finishQuestion) isWayOut(w *sim.World, _ []sim.Entry, isLast bool) bool {
	return isLast && w.Agents[q.place].Status != shape.Running
}

func (q finishQuestion) mayBeDoomed(w *sim.World) bool {
	return !w.IsReset && w.Agents[q.place].Status == shape.Running
}

// concludeFinishing passes over what follows from a node that never runs, or from a tree that gets stuck.
func (d *division) concludeFinishing(result *Result) (f Finishing) {
	if result.Stuck != nil {
		return f
	}
	for _, tree := range d.trees() {
		d.listEndless(tree, &f)
	}
	switch found := d.doomed.found; {
	case len(f.Endless) > 0 || len(result.Unreachable) > 0 || len(d.doomed.aims) == 0:
	case found != nil:
		f.Doomed = d.newExample(d.doomed, purpose{kind: cannotFinish, agent: found.agent})
	default:
		f.MayBeDoomed = !d.doomed.isImpossible()
	}
	return f
}

// trees lists each tree once, as roles may share one.
func (d *division) trees() (trees []*shape.Tree) {
	for _, role := range d.file.Roles {
		if !slices.Contains(trees, role.Tree) {
			trees = append(trees, role.Tree)
		}
	}
	return trees
}

func (d *division) listEndless(tree *shape.Tree, f *Finishing) {
	firstEndless := len(f.Endless)
	firstUnsettled := len(f.Unsettled)
	isExplained := make([]bool, len(tree.Nodes)) // a node below it is listed
	for index, n := range slices.Backward(tree.Nodes) {
		node := Node{tree, index}
		targets := d.finishing[node]
		neverDid := targets != nil && targets.finishes.found == nil && d.nodes[tree][index].found != nil
		switch {
		case !neverDid || isExplained[index]:
		case targets.finishes.isImpossible():
			f.Endless = append(f.Endless, Endless{Node: node})
		default:
			f.Unsettled = append(f.Unsettled, node)
		}
		if n.Parent >= 0 && (neverDid || isExplained[index]) {
			isExplained[n.Parent] = true
		}
	}
	slices.Reverse(f.Endless[firstEndless:])
	slices.Reverse(f.Unsettled[firstUnsettled:])
}

// findHalts searches again, for a run that halts each node which can never finish.
func (s *search) findHalts(ctx context.Context, file *scenario.File, endless []Endless) {
	again := divide(file, s.Without, agentsApart)
	again.askOnlyAbout(nil)
	again.fault.isMoot = true
	for _, e := range endless {
		again.finishing[e.Node].isHalted.isMoot = false
	}
	s.run(ctx, again)
	for i, e := range endless {
		if t := again.finishing[e.Node].isHalted; t.found != nil {
			if example := again.newExample(t, purpose{kind: halts}); example.replays {
				endless[i].Halt = example
			}
		}
	}
}
