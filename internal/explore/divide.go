package explore

import (
	"slices"
	"sync"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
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
	ofScripts := worldExprs(file, setup)
	scriptInputs := sync.OnceValue(func() []input { return newInputs(file, setup, ofScripts) })
	var parts []*part
	for _, invariants := range groupInvariants(file.Invariants, agentsInteract(file, setup)) {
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
				outcomes:   run.NewOutcomes(file),
				soonest:    soonest,
			})
		}
	}
	return parts
}

// groupInvariants gives each invariant that reads the clock or a counter a group of its own, and puts the rest
// in one. Such reads can make the states endless, which should not cost the other invariants their proof.
// Any grouping is sound, as invariants only watch. With no invariants, there is one empty group.
//
// So it is with one that reads several agents, if they could otherwise be searched apart.
func groupInvariants(all []*scenario.Invariant, together bool) [][]*scenario.Invariant {
	var rest []*scenario.Invariant
	var alone [][]*scenario.Invariant
	for _, inv := range all {
		if slices.ContainsFunc(inv.Exprs(), readsClockOrCounter) || !together && readsOthers(inv.Exprs()) {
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

func readsOthers(exprs []*expr.Expr) bool {
	return slices.ContainsFunc(exprs, func(e *expr.Expr) bool { return e.ReadsOthers })
}

// groupAgents returns the agents of each part. A nil group stands for all of them.
//
// If no expression reads another agent, an invariant speaks of one agent at a time. So agents that cannot affect
// each other can be searched one at a time. Of those that nothing tells apart, the first stands for all.
func groupAgents(file *scenario.File, setup *scenario.Setup, exprs []*expr.Expr, grouping agentGrouping) [][]int {
	if grouping == agentsTogether || agentsInteract(file, setup) || readsOthers(exprs) {
		return [][]int{nil}
	}
	readsName := slices.ContainsFunc(exprs, func(e *expr.Expr) bool { return e.UsesAgent })
	differs := firstsOfTheirSort(file)
	var groups [][]int
	for agent := range file.Agents {
		if readsName || differs[agent] {
			groups = append(groups, []int{agent})
		}
	}
	return groups
}

// agentsInteract reports whether one agent may affect another: by Go code, by a write to a shared variable,
// or by a script or an effect of the world that reads or writes another agent.
// What the world writes to a shared variable is otherwise the same with any agents.
func agentsInteract(file *scenario.File, setup *scenario.Setup) bool {
	// Even a 'set' is such a write if a tree can notice one, as it reaches every agent at once.
	isSharedEntry := func(v *expr.Var) bool { return v.Shared && (file.TreeWrites(v) || writesShow(file, v)) }
	if file.Code != nil || slices.ContainsFunc(file.Vars, isSharedEntry) || readsOthers(worldExprs(file, setup)) {
		return true
	}
	effects := effectsOf(allScripts(setup), allHooks...)
	return slices.ContainsFunc(effects, func(e *expr.Effect) bool { return e.Target.Shared })
}

// firstsOfTheirSort has the first agent, and each that may differ from the one before it in its role,
// its first values or its inputs.
func firstsOfTheirSort(file *scenario.File) map[int]bool {
	firsts := map[int]bool{0: true}
	mark := func(agents scenario.Agents) {
		firsts[agents.From] = true
		firsts[agents.To] = true
	}
	for i, g := range file.Groups[1:] {
		if g.Role != file.Groups[i].Role {
			firsts[g.From] = true
		}
	}
	for _, value := range file.Setup.Values {
		mark(value.Agents)
	}
	for _, vary := range file.Explore.Vary {
		mark(vary.Agents)
	}
	return firsts
}
