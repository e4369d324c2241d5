package explore

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/treediff"
)

// roleMatch matches the two trees of some agents. Its likenesses include the nodes' scripts.
type roleMatch struct {
	*treediff.Match
	roles    [2]*scenario.Role
	isEdited []bool         // by node, in a mutant
	mostOfID map[string]int // the most nodes that one tree has of each ID
}

func (p *pair) matchRoles() {
	known := map[[2]*scenario.Role]*roleMatch{}
	for agent := range p.parts[oldSide].file.Agents {
		roles := [2]*scenario.Role{p.parts[oldSide].file.RoleOf(agent), p.parts[newSide].file.RoleOf(agent)}
		if known[roles] == nil {
			known[roles] = p.newRoleMatch(roles)
			p.roleMatches = append(p.roleMatches, known[roles])
		}
		p.matches = append(p.matches, known[roles])
	}
}

func (p *pair) newRoleMatch(roles [2]*scenario.Role) *roleMatch {
	old, changed := roles[oldSide], roles[newSide]
	m := &roleMatch{roles: roles, isEdited: make([]bool, len(changed.Tree.Nodes)), mostOfID: map[string]int{}}
	ofOld := p.parts[oldSide].likenessesOf(old)
	if mutant := p.versions[newSide]; mutant.Programs != nil {
		m.Match = treediff.Itself(old.Tree, ofOld)
		for _, node := range mutant.Edited[changed.Number] {
			m.isEdited[node] = true
		}
	} else {
		m.Match = treediff.New(old.Tree, changed.Tree, ofOld, p.parts[newSide].likenessesOf(changed))
	}
	for _, role := range roles {
		counts := map[string]int{}
		for _, n := range role.Tree.Nodes {
			counts[n.ID]++
			m.mostOfID[n.ID] = max(m.mostOfID[n.ID], counts[n.ID])
		}
	}
	return m
}

// likenessesOf adds to each node's likeness what answers for it.
func (p *part) likenessesOf(role *scenario.Role) []string {
	texts := role.Tree.Likenesses()
	scripting := p.setup.Roles[role.Number]
	for node := range texts {
		texts[node] += fmt.Sprint(" free ", p.file.Explore.Free[role.Number][node])
		if script := p.scriptOf(role, node); script != nil && !p.isSimplyFree(role, node) {
			texts[node] += fmt.Sprintf(" %q %q", scripting.KeyOf(scripting.ScriptOf[node]), script.Text)
		}
		if n := &role.Tree.Nodes[node]; n.Unwritten != (shape.Unwritten{}) { // no text says what its Go code does
			texts[node] += fmt.Sprintf(" %p", n)
		}
	}
	return texts
}

// isSimplyFree reports whether the search answers for a node, and its script makes no difference.
func (p *part) isSimplyFree(role *scenario.Role, node int) bool {
	script := p.scriptOf(role, node)
	isIdle := script == nil || len(script.Answers) < 2 && !script.HasEffects()
	return p.file.Explore.Free[role.Number][node] != 0 && isIdle
}

func (m *roleMatch) side(number int) *treediff.Side {
	if number == oldSide {
		return &m.Old
	}
	return &m.New
}

// numberOf is the same for partners, and for no other two nodes.
func (m *roleMatch) numberOf(side, node int) int {
	switch partner := m.New.Partners; {
	case side == oldSide:
		return node
	case partner[node] != treediff.None:
		return partner[node]
	default:
		return len(m.Old.Nodes) + node
	}
}

// isUnchanged reports whether a branch of the new tree is just like its partner's.
func (m *roleMatch) isUnchanged(node int) bool {
	partner := m.New.Partners[node]
	isLike := partner != treediff.None && m.Old.Branches[partner] == m.New.Branches[node]
	return isLike && !slices.Contains(m.isEdited[node:m.New.Nodes[node].End], true)
}

// isAskedOnce reports whether neither tree can ask a condition of some ID twice in a tick.
func (m *roleMatch) isAskedOnce(id string) bool {
	return m.mostOfID[id] == 1 && m.Old.GoesForward && m.New.GoesForward
}

// hasOtherOdds reports whether a node that rolls or picks may do so with other odds than a like one would.
func (m *roleMatch) hasOtherOdds(side, node int) bool {
	own := m.side(side)
	partner := own.Partners[node]
	if partner == treediff.None || own.Nodes[node].Kind == shape.Choice {
		return false
	}
	isEdited := side == newSide && m.isEdited[node] || side == oldSide && m.isEdited[partner]
	return isEdited || !slices.Equal(own.Nodes[node].Weights, m.side(1 - side).Nodes[partner].Weights)
}

// probabilities returns the lower and the higher of those of a chance and its partner.
func (m *roleMatch) probabilities(side, node int) (low, high float64) {
	own := m.side(side).Nodes[node].P
	other := own
	if partner := m.side(side).Partners[node]; partner != treediff.None {
		other = m.side(1 - side).Nodes[partner].P
	}
	return min(own, other), max(own, other)
}

// areIdentical reports whether the two worlds differ at most in names.
func (p *pair) areIdentical() bool {
	isChanged := func(m *roleMatch) bool { return m.New.Partners[0] != 0 || !m.isUnchanged(0) }
	return p.uses(Stubs) && p.haveSameSurroundings() && !slices.ContainsFunc(p.roleMatches, isChanged)
}

// haveSameSurroundings reports whether equal scripts, run in the same order, leave both worlds with equal variables.
func (p *pair) haveSameSurroundings() bool {
	old, changed := p.parts[oldSide].file, p.parts[newSide].file
	differs := func(v *expr.Var) bool {
		other := varNamed(changed, v.Name)
		return other != nil && (v.First != other.First || v.IsReal != other.IsReal || v.Shared != other.Shared)
	}
	sameValue := func(a, b scenario.Assignment) bool {
		return a.Var.Name == b.Var.Name && a.Agents == b.Agents && a.Value == b.Value
	}
	sameEffect := func(a, b *expr.Effect) bool {
		return a.Target.Name == b.Target.Name && a.Agent == b.Agent && a.Text == b.Text && len(a.Queries) == 0
	}
	return !slices.ContainsFunc(old.Vars, differs) && !p.hasOwnLocalValue() &&
		slices.EqualFunc(old.Setup.Values, changed.Setup.Values, sameValue) &&
		slices.EqualFunc(old.World, changed.World, sameEffect)
}

// hasOwnLocalValue reports whether a variable that a file uses stands for entries of different names in the two trees.
// A subtree's own entry has its variable from the subtree's name, which a likeness leaves out.
func (p *pair) hasOwnLocalValue() bool {
	for side, part := range p.parts {
		for _, v := range part.file.Vars {
			other := varNamed(p.parts[1-side].file, v.Name)
			if v.OnBoard && (!v.Undeclared || part.file.Assigned[v]) && other != nil && !other.OnBoard {
				return true
			}
		}
	}
	return false
}
