package explore

import (
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
)

func readsOthers(exprs []*expr.Expr) bool {
	return slices.ContainsFunc(exprs, func(e *expr.Expr) bool { return e.ReadsOthers })
}

func readsName(exprs []*expr.Expr) bool {
	return slices.ContainsFunc(exprs, func(e *expr.Expr) bool { return e.UsesAgent })
}

// groupAgents returns the agents of each part. A nil group stands for all of them.
//
// If no expression reads another agent, an invariant speaks of one agent at a time. So agents that cannot affect
// each other can be searched one at a time. Of those that nothing tells apart, the first stands for all.
func groupAgents(file *scenario.File, exprs []*expr.Expr, together bool) [][]int {
	if together || readsOthers(exprs) {
		return [][]int{nil}
	}
	allDiffer := readsName(exprs)
	differs := firstsOfTheirSort(file)
	var groups [][]int
	for agent := range file.Agents {
		if allDiffer || differs[agent] {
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
