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
	ownNames [2][]string    // see ownNamesOf
	// odds has, by side and node, a text for all that decides which child a node picks.
	odds [2]map[int]string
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
	m.ownNames = p.ownNamesOf(roles)
	ofOld := p.parts[oldSide].likenessesOf(old, m.ownNames[oldSide])
	if mutant := p.versions[newSide]; mutant.Programs != nil {
		m.Match = treediff.Itself(old.Tree, ofOld)
		for _, node := range mutant.Edited[changed.Number] {
			m.isEdited[node] = true
		}
	} else {
		ofNew := p.parts[newSide].likenessesOf(changed, m.ownNames[newSide])
		m.Match = treediff.New(old.Tree, changed.Tree, ofOld, ofNew)
	}
	for side, role := range roles {
		m.odds[side] = p.parts[side].oddsOf(role)
		counts := map[string]int{}
		for _, n := range role.Tree.Nodes {
			counts[n.ID]++
			m.mostOfID[n.ID] = max(m.mostOfID[n.ID], counts[n.ID])
		}
	}
	return m
}

// likenessesOf adds to each node's likeness what answers for it.
func (p *part) likenessesOf(role *scenario.Role, ownNames []string) []string {
	texts := role.Tree.Likenesses()
	scripting := p.setup.Roles[role.Number]
	for node := range texts {
		texts[node] += fmt.Sprint(" free ", p.file.Explore.Free[role.Number][node]) + ownNames[node]
		if script := p.scriptOf(role, node); script != nil && !p.isSimplyFree(role, node) {
			key := scripting.KeyOf(scripting.ScriptOf[node])
			texts[node] += fmt.Sprintf(" %q %q", key, p.scriptText(role, node))
		}
		if n := &role.Tree.Nodes[node]; n.HasOwnRule { // its Go code can read its children's names
			for _, child := range n.Children {
				texts[node] += fmt.Sprintf(" %q", role.Tree.Nodes[child].Label)
			}
		}
		if n := &role.Tree.Nodes[node]; n.Unwritten != (shape.Unwritten{}) { // no text says what its Go code does
			texts[node] += fmt.Sprintf(" %p", n)
		}
	}
	return texts
}

// scriptText is a node's script as written, and the variables that it reads by name.
// A word such as "dt" or "on" means a variable in one file and something else in another.
func (p *part) scriptText(role *scenario.Role, node int) string {
	scripting := p.setup.Roles[role.Number]
	script := scripting.Scripts[scripting.ScriptOf[node]]
	exprs := script.Exprs()
	for _, effect := range slices.Concat(script.Effects[:]...) {
		exprs = append(exprs, effect.Expr)
	}
	return script.Text + variablesIn(exprs...)
}

func variablesIn(exprs ...*expr.Expr) string {
	var names []string
	for _, e := range exprs {
		for _, view := range e.Views {
			names = append(names, view.Var.Name)
		}
	}
	return fmt.Sprint(names)
}

// isSimplyFree reports whether the search answers for a node, and its script makes no difference.
func (p *part) isSimplyFree(role *scenario.Role, node int) bool {
	script := p.scriptOf(role, node)
	isIdle := script == nil || len(script.Answers) < 2 && !script.HasEffects() && !role.Tree.Nodes[node].Picks()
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

// hasOwnBaseline reports whether a node measures from its own past whether its child is due.
func hasOwnBaseline(n *shape.Node) bool {
	return n.Kind == shape.ScriptedDecorator && n.Withholds != ""
}

// amongNamesakes tells a node from the others of its ID. It is "" if neither tree has several.
func (m *roleMatch) amongNamesakes(side, node int) string {
	if m.mostOfID[m.side(side).Nodes[node].ID] == 1 {
		return ""
	}
	return fmt.Sprint(" at ", m.numberOf(side, node))
}

// hasOtherOdds reports whether a node that rolls or picks may do so with other odds than a like one would.
func (m *roleMatch) hasOtherOdds(side, node int) bool {
	own := m.side(side)
	partner := own.Partners[node]
	if partner == treediff.None {
		return false
	}
	isEdited := side == newSide && m.isEdited[node] || side == oldSide && m.isEdited[partner]
	return isEdited && own.Nodes[node].Kind != shape.Choice || m.odds[side][node] != m.odds[1-side][partner]
}

func (p *part) oddsOf(role *scenario.Role) map[int]string {
	odds := map[int]string{}
	for node := range role.Tree.Nodes {
		switch n := &role.Tree.Nodes[node]; n.Kind {
		case shape.RandomSelector:
			odds[node] = fmt.Sprint(sharesOf(n))
		case shape.Choice:
			odds[node] = fmt.Sprintf("%q %q", n.Type, n.Ports)
			if script := p.scriptOf(role, node); script != nil {
				odds[node] += p.scriptText(role, node)
			}
		}
	}
	return odds
}

// sharesOf is a random selector's weights as parts of the largest.
func sharesOf(n *shape.Node) []float64 {
	shares := slices.Repeat([]float64{1}, len(n.Children))
	if n.Weights != nil {
		largest := slices.Max(n.Weights)
		for nth, weight := range n.Weights {
			shares[nth] = weight / largest
		}
	}
	return shares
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
	return p.uses(Stubs) && p.hasSameSurroundings && !slices.ContainsFunc(p.roleMatches, isChanged)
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
	return !slices.ContainsFunc(old.Vars, differs) && !p.bindsOtherwise() &&
		slices.EqualFunc(old.Setup.Values, changed.Setup.Values, sameValue) &&
		haveSameWorldEffects(old, changed) && haveSameContexts(old, changed) && p.haveSameBoards()
}

// haveSameContexts reports whether Go code is told the same of each agent, as it makes that agent's context.
func haveSameContexts(old, changed *scenario.File) bool {
	if old.Code == nil {
		return true
	}
	for agent := range old.Agents {
		if old.GroupOf(agent).Name != changed.GroupOf(agent).Name {
			return false
		}
	}
	return old.Seed == changed.Seed
}

// haveSameWorldEffects goes by the statements as written, since an effect's Text is only its right side.
// An effect that asks about nodes may get other answers from another tree.
func haveSameWorldEffects(old, changed *scenario.File) bool {
	areAlike := func(a, b *expr.Effect) bool {
		return variablesIn(a.Expr) == variablesIn(b.Expr) && len(a.Queries) == 0
	}
	return slices.EqualFunc(old.World, changed.World, areAlike) && worldText(old) == worldText(changed)
}

func worldText(file *scenario.File) string {
	if len(file.World) == 0 {
		return ""
	}
	var statements []string
	for _, item := range file.Doc.Lookup("world").Value.List() {
		statements = append(statements, item.Text)
	}
	return fmt.Sprintf("%q", statements)
}

// bindsOtherwise reports whether a key that is alike in both trees may lead to variables that are not.
func (p *pair) bindsOtherwise() bool {
	for _, m := range p.roleMatches {
		for side, role := range m.roles {
			file, other := p.parts[side].file, m.roles[1-side].Tree
			if p.hasRenamedEntry(file, role, other) || namesUnknownVariable(other, p.parts[1-side].file, file) {
				return true
			}
		}
	}
	return false
}

// hasRenamedEntry reports whether an entry has another variable in the other tree, and a file can tell.
// A subtree's own entry has its variable from the subtree's name, which a likeness leaves out.
func (p *pair) hasRenamedEntry(file *scenario.File, role *scenario.Role, other *shape.Tree) bool {
	if other.Blackboard == nil {
		return false
	}
	variables := map[string]string{} // by lasting name
	isTaken := map[string]bool{}
	for _, entry := range other.Blackboard.Entries {
		variables[entry.LastingName] = entry.Variable
		isTaken[entry.Variable] = true
	}
	return slices.ContainsFunc(file.Vars, func(v *expr.Var) bool {
		entry := role.Entry(v)
		if entry == nil {
			return false
		}
		name, isInBoth := variables[entry.LastingName]
		isGiven := !p.AreBare && (!v.Undeclared || file.Assigned[v])
		return isInBoth && name != v.Name && (isGiven || isTaken[v.Name])
	})
}

// namesUnknownVariable reports whether a tree with no blackboard names a variable that only the other file has.
func namesUnknownVariable(tree *shape.Tree, own, other *scenario.File) bool {
	isUnknown := func(name string) bool {
		return name != "" && varNamed(own, name) == nil && varNamed(other, name) != nil
	}
	hasUnknown := func(n *shape.Node) bool {
		return slices.ContainsFunc(n.Ports, func(port shape.Port) bool { return isUnknown(port.Variable) })
	}
	return tree.Blackboard == nil && (tree.Contains(0, hasUnknown) || slices.ContainsFunc(tree.PortVars(), isUnknown))
}
