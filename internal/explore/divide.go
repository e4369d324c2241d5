package explore

import (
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

// divide splits a file into parts, by invariant and then by agent. In its part, an agent
// can do at least what it can in the whole file, so a proof in every part is a proof of the whole.
func divide(file *scenario.File, grouping agentGrouping) []*part {
	setup := playableSetup(file)
	ofScripts := scriptExprs(setup.Scripts)
	scriptInputs := sync.OnceValue(func() []input { return newInputs(file, setup, ofScripts) })
	var parts []*part
	for _, invariants := range groupInvariants(file.Invariants) {
		var ofInvariants []*expr.Expr
		for _, inv := range invariants {
			ofInvariants = append(ofInvariants, inv.Exprs()...)
		}
		exprs := slices.Concat(ofScripts, ofInvariants)
		inputs := sync.OnceValue(func() []input { return refineInputs(file, scriptInputs(), ofInvariants, exprs) })
		soonest := make([]int, len(invariants))
		for _, agents := range groupAgents(file, setup, exprs, grouping) {
			parts = append(parts, &part{
				file:       file,
				setup:      setup,
				agents:     agents,
				invariants: invariants,
				exprs:      exprs,
				inputs:     inputs,
				broken:     make([]*trail, len(invariants)),
				deadlines:  make([]sim.Deadline, len(invariants)),
				outcomes:   make([]shape.Outcomes, len(file.Tree.Nodes)),
				soonest:    soonest,
			})
		}
	}
	return parts
}

// groupInvariants gives each invariant that reads the clock or a counter a group of its own, and puts the rest
// in one. Such reads can make the states endless, which should not cost the other invariants their proof.
// Any grouping is sound, as invariants only watch. With no invariants, there is one empty group.
func groupInvariants(all []*scenario.Invariant) [][]*scenario.Invariant {
	var rest []*scenario.Invariant
	var alone [][]*scenario.Invariant
	for _, inv := range all {
		if slices.ContainsFunc(inv.Exprs(), readsClockOrCounter) {
			alone = append(alone, []*scenario.Invariant{inv})
		} else {
			rest = append(rest, inv)
		}
	}
	if len(rest) == 0 && len(alone) > 0 {
		return alone
	}
	return append([][]*scenario.Invariant{rest}, alone...)
}

func readsClockOrCounter(e *expr.Expr) bool {
	return e.UsesNow || asks(e, expr.AskStarts) || asks(e, expr.AskRunningFor)
}

// groupAgents returns the agents of each part. A nil group stands for all of them.
//
// An invariant speaks of one agent at a time, so agents that cannot affect each other can be searched
// one at a time. If nothing tells them apart either, they all have the same states, and the first stands for all.
func groupAgents(file *scenario.File, setup *scenario.Setup, exprs []*expr.Expr, grouping agentGrouping) [][]int {
	if grouping == agentsTogether || agentsInteract(file, setup) {
		return [][]int{nil}
	}
	alike := agentsAreAlike(file, exprs)
	var groups [][]int
	for agent := range file.Agents {
		if agent == 0 || !alike {
			groups = append(groups, []int{agent})
		}
	}
	return groups
}

// agentsInteract reports whether one agent may affect another, by Go code or by a write to a shared variable.
func agentsInteract(file *scenario.File, setup *scenario.Setup) bool {
	// Even a 'set' is such a write if the tree can notice one, as it reaches every agent at once.
	isSharedEntry := func(v *expr.Var) bool { return v.Shared && (file.TreeWrites(v) || writesShow(file, v)) }
	if file.Tree.Program.Opaque() || slices.ContainsFunc(file.Vars, isSharedEntry) {
		return true
	}
	effects := effectsOf(setup.Scripts, allHooks...)
	return slices.ContainsFunc(effects, func(e *expr.Effect) bool { return e.Target.Shared })
}

// agentsAreAlike reports whether no expression reads 'agent', and no input is one agent's alone.
func agentsAreAlike(file *scenario.File, exprs []*expr.Expr) bool {
	if slices.ContainsFunc(exprs, func(e *expr.Expr) bool { return e.UsesAgent }) {
		return false
	}
	return !slices.ContainsFunc(file.Explore.Vary, func(v scenario.Vary) bool { return v.Agent != scenario.Every })
}
