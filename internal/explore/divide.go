package explore

import (
	"fmt"
	"slices"
	"sync"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// agentGrouping says whether divide may put agents in different parts.
type agentGrouping uint8

const (
	agentsApart agentGrouping = iota // where that is sound
	agentsTogether
)

// division is a file, its parts, and what they share.
type division struct {
	file    *scenario.File
	setup   *scenario.Setup
	without Saving
	parts   []*part

	hasWritesThatAddUp bool // see repeated_writes.go

	ofScripts    []*expr.Expr // all that a move can evaluate, apart from invariants
	scriptInputs func() []input
	outcomes     func() [][]shape.Outcomes // by role and node: what could become of it in this search

	fault     *target
	faultAims map[string]*aim // by the agents of their parts
	targets   map[*scenario.Invariant]*invariantTargets
	// shown is, in a comparison, the variables whose values ports show. Those and all inputs are in every cone.
	shown  map[*expr.Var]bool
	escape *escape // what Go code has done that ruled out a walk, or nil
	// For a file with no invariants.
	stuck     *target
	doomed    *target // after this run, none can finish some tree
	nodes     map[*shape.Tree][]*target
	finishing map[Node]*finishTargets
}

// group is some invariants that need the same of a state, and so lose nothing by being searched together.
type group struct {
	*division
	invariants []*scenario.Invariant
	cone       *cone
	plan       *sim.KeyPlan
	inputs     func() []input // lazy, so that sorting a wide range of values into kinds counts against the budget
}

// divide splits a file into parts, by invariant and then by agent. In its part, an agent
// can do at least what it can in the whole file, so a proof in every part is a proof of the whole.
func divide(file *scenario.File, without Saving, grouping agentGrouping) *division {
	d := newDivision(file, without)
	together := grouping == agentsTogether || agentsInteract(file, d.setup)
	for _, g := range d.groups() {
		ofInvariants := exprsOf(g.invariants)
		exprs := slices.Concat(d.ofScripts, ofInvariants)
		g.inputs = sync.OnceValue(func() []input { return refineInputs(file, d.scriptInputs(), ofInvariants, exprs) })
		g.plan = g.keyPlan()
		for _, agents := range groupAgents(file, exprs, together) {
			p := &part{group: g, agents: agents}
			p.setGoals()
			d.parts = append(d.parts, p)
		}
	}
	return d
}

func newDivision(file *scenario.File, without Saving) *division {
	searched := *file
	searched.IsSearched = true
	// A copy of a variable can be only one input, but a group of one agent has two names to vary it under.
	searched.Explore.Vary = nil
	for _, vary := range file.Explore.Vary {
		searched.Explore.Vary = withVary(searched.Explore.Vary, vary)
	}
	d := &division{
		file:      &searched,
		setup:     PlayableSetup(file),
		without:   without,
		fault:     new(target),
		faultAims: map[string]*aim{},
		targets:   map[*scenario.Invariant]*invariantTargets{},
		stuck:     &target{isQuestion: true},
		doomed:    &target{isQuestion: true, isOptional: true},
		finishing: map[Node]*finishTargets{},
		nodes:     map[*shape.Tree][]*target{},
	}
	if file.Code != nil { // what the code reads, writes and keeps in its local variables is unknown
		d.without |= Merging | LooseTimers | LooseInputs | Cone | StillBranches | Caps
	}
	d.hasWritesThatAddUp = anyWritesAddUp(d.file)
	d.ofScripts = worldExprs(file, d.setup)
	d.scriptInputs = sync.OnceValue(d.newInputs)
	d.outcomes = sync.OnceValue(d.findOutcomes)
	for _, inv := range file.Invariants {
		d.targets[inv] = newInvariantTargets(inv)
	}
	return d
}

func (d *division) uses(saving Saving) bool { return d.without&saving == 0 }

func (d *division) nodeTargets(tree *shape.Tree) []*target {
	if d.nodes[tree] == nil {
		for range tree.Nodes {
			d.nodes[tree] = append(d.nodes[tree], &target{anyRunWillDo: true})
		}
	}
	return d.nodes[tree]
}

// askOnlyAbout is for a file with no invariants, of which only some nodes are in question.
func (d *division) askOnlyAbout(nodes []Node) {
	d.stuck.isMoot = true
	d.doomed.isMoot = true
	for _, targets := range d.finishing {
		targets.finishes.isMoot = true
	}
	for tree, targets := range d.nodes {
		for node, t := range targets {
			t.isMoot = !slices.Contains(nodes, Node{tree, node})
		}
	}
}

// groups puts invariants together only if none of them adds to the states or the moves of another.
// Any grouping is sound, as invariants only watch. With no invariants, there is one empty group.
func (d *division) groups() []*group {
	if len(d.file.Invariants) == 0 {
		return []*group{{division: d, cone: d.coneOf(nil)}}
	}
	var groups []*group
	byNeeds := map[string]*group{}
	for _, inv := range d.file.Invariants {
		alone := []*scenario.Invariant{inv}
		cone := d.coneOf(alone)
		needs := d.needsOf(inv) + cone.String()
		if byNeeds[needs] == nil {
			byNeeds[needs] = &group{division: d, cone: cone}
			groups = append(groups, byNeeds[needs])
		}
		byNeeds[needs].invariants = append(byNeeds[needs].invariants, inv)
	}
	return groups
}

// needsOf writes down what an invariant adds to a search, beside its cone.
func (d *division) needsOf(inv *scenario.Invariant) string {
	exprs := inv.Exprs()
	if inv.While != nil || inv.FromEveryState || slices.ContainsFunc(exprs, readsClockOrCounter) {
		return "only " + inv.Name
	}
	var needs []string
	for _, e := range exprs {
		for _, view := range e.Views {
			if d.isInput(view.Var) {
				needs = append(needs, view.Var.Name)
			}
		}
		for _, query := range e.Queries {
			if query.Question.IsAboutLastTick() {
				needs = append(needs, fmt.Sprint(query))
			}
		}
	}
	slices.Sort(needs)
	return fmt.Sprint(slices.Compact(needs), readsOthers(exprs), readsName(exprs))
}

func (d *division) isInput(v *expr.Var) bool {
	return slices.ContainsFunc(d.file.Explore.Vary, func(vary scenario.Vary) bool { return vary.Var == v })
}

func readsClockOrCounter(e *expr.Expr) bool {
	return e.UsesNow || e.UsesDt || asks(e, expr.AskStarts) || asks(e, expr.AskRunningFor)
}
