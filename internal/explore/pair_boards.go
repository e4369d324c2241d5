package explore

import (
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// A node's likeness covers the entries that the node names. But a scenario's scripts, a model's defaults and
// computed keys reach entries too, so a proof that runs none of them must check that those entries are alike.

// haveSameBoards reports whether the entries of both worlds begin with equal values, and take the same writes.
func (p *pair) haveSameBoards() bool {
	old, changed := p.parts[oldSide].file, p.parts[newSide].file
	hasBoard := func(tree *shape.Tree) bool { return tree.Blackboard != nil }
	if p.parts[oldSide] == p.parts[newSide] || !old.AnyTree(hasBoard) && !changed.AnyTree(hasBoard) {
		return true
	}
	return !lacksReachableVariable(old, changed) && !lacksReachableVariable(changed, old) &&
		!slices.ContainsFunc(p.roleMatches, p.takesOtherWrites) && p.beginAlike()
}

func computesKeys(tree *shape.Tree) bool {
	return tree.Blackboard != nil && tree.Blackboard.ComputesKeys
}

// lacksReachableVariable reports whether a computed key could lead to a variable that only the other file declares.
func lacksReachableVariable(own, other *scenario.File) bool {
	isLacking := func(v *expr.Var) bool { return !v.Undeclared && varNamed(own, v.Name) == nil }
	return own.AnyTree(computesKeys) && slices.ContainsFunc(other.Vars, isLacking)
}

// takesOtherWrites reports whether one tree's board may refuse or convert a value that the other's keeps as it is.
// The worlds of bare trees have no script that writes.
func (p *pair) takesOtherWrites(m *roleMatch) bool {
	old, changed := p.parts[oldSide].file, p.parts[newSide].file
	return !p.AreBare && slices.ContainsFunc(old.Vars, func(v *expr.Var) bool {
		other := varNamed(changed, v.Name)
		if other == nil || !old.Assigned[v] && !changed.Assigned[other] {
			return false
		}
		return m.roles[oldSide].HasOnBoard(v) != m.roles[newSide].HasOnBoard(other) ||
			v.Undeclared && !m.hasSameType(v.Name)
	})
}

// hasSameType is for an entry that has its type from the ports which name it.
// The likeness of any node with such a port has that type, so one that both trees have is enough.
func (m *roleMatch) hasSameType(variable string) bool {
	var uses [2][]string
	for side := range uses {
		for node, n := range m.side(side).Nodes {
			for _, port := range n.Ports {
				if port.Variable == variable {
					uses[side] = append(uses[side], port.Name+" "+m.side(side).Likenesses[node])
				}
			}
		}
	}
	isInBoth := func(use string) bool { return slices.Contains(uses[newSide], use) }
	return len(uses[oldSide])+len(uses[newSide]) == 0 || slices.ContainsFunc(uses[oldSide], isInBoth)
}

// agentEntry is one agent's entry, by its variable or else by its lasting name.
type agentEntry struct {
	agent                 int
	variable, lastingName string
}

// beginAlike compares the values that loading the trees gives to entries.
func (p *pair) beginAlike() bool {
	old, isOldMade := p.firstEntries(oldSide)
	changed, isNewMade := p.firstEntries(newSide)
	for entry, value := range old {
		if other, is := changed[entry]; is && other != value {
			return false
		}
	}
	return isOldMade == isNewMade
}

// firstEntries leaves out those of a subtree that only its nodes name.
func (p *pair) firstEntries(side int) (values map[agentEntry]expr.Value, isMade bool) {
	part := p.parts[side]
	w := sim.New(sim.Config{File: part.file, Setup: part.setup, Programs: p.versions[side].Programs})
	if w.Fault != nil {
		return nil, false
	}
	values = map[agentEntry]expr.Value{}
	isImplied := impliedIn(part.file)
	for _, v := range part.file.Vars {
		isRead := len(viewsOf(v, part.ofScripts)) > 0
		for _, a := range w.Agents {
			entry := a.Role.Entry(v)
			if isRead || entry != nil && !entry.IsLocal {
				values[agentEntry{agent: a.Index, variable: v.Name}] = *a.Env.Slot(v)
			}
			if entry != nil && isImplied[v.Name] {
				values[agentEntry{agent: a.Index, lastingName: entry.LastingName}] = *a.Env.Slot(v)
			}
		}
	}
	return values, true
}

// impliedIn returns the variables of the [shape.Node.ImpliedKeys] in a file's trees.
func impliedIn(file *scenario.File) map[string]bool {
	names := map[string]bool{}
	for _, role := range file.Roles {
		for _, n := range role.Tree.Nodes {
			for _, port := range n.ImpliedKeys {
				names[port.Variable] = true
			}
		}
	}
	return names
}
