package explore

import (
	"cmp"
	"fmt"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/treediff"
)

// ownNamesOf has, by side and node, a text that tells a condition's question from others of its ID and ports.
func (p *pair) ownNamesOf(roles [2]*scenario.Role) (names [2][]string) {
	for side, role := range roles {
		names[side] = make([]string, len(role.Tree.Nodes))
		for node := range role.Tree.Nodes {
			if n := &role.Tree.Nodes[node]; n.Scripted() && !n.Acts() {
				names[side][node] = p.parts[side].ownScriptName(role, node)
			}
		}
	}
	if p.AreBare {
		undoRenamings(roles, names)
	}
	return names
}

// ownScriptName is the name of a node's script, if that is not the name of its calls.
func (p *part) ownScriptName(role *scenario.Role, node int) string {
	n := &role.Tree.Nodes[node]
	scripting := p.setup.Roles[role.Number]
	if name := scripting.ScriptNames[scripting.ScriptOf[node]]; name != n.ID && name != n.CallName() {
		return fmt.Sprintf(" as %q", name)
	}
	return ""
}

// undoRenamings makes the names of like partners equal, if one was only added, dropped or replaced by a new one.
// In bare trees no script says that it means another question. Two names never become one, unless both are dropped.
func undoRenamings(roles [2]*scenario.Role, names [2][]string) {
	isOnlyOld := namesLackedBy(names[newSide], names[oldSide])
	isOnlyNew := namesLackedBy(names[oldSide], names[newSide])
	if len(isOnlyOld)+len(isOnlyNew) == 0 {
		return
	}
	old, changed := roles[oldSide].Tree, roles[newSide].Tree
	m := treediff.New(old, changed, old.Likenesses(), changed.Likenesses())
	formerNames := map[string]string{}
	for node, partner := range m.New.Partners {
		if partner == treediff.None || m.New.Likenesses[node] != m.Old.Likenesses[partner] {
			continue
		}
		switch was, is := names[oldSide][partner], names[newSide][node]; {
		case was == "" && isOnlyNew[is]:
			names[newSide][node] = ""
		case is == "" && isOnlyOld[was]:
			names[oldSide][partner] = ""
		case isOnlyOld[was] && isOnlyNew[is]:
			formerNames[is] = was
			delete(isOnlyOld, was)
			delete(isOnlyNew, is)
		}
	}
	for node, name := range names[newSide] {
		names[newSide][node] = cmp.Or(formerNames[name], name)
	}
}

func namesLackedBy(others, names []string) map[string]bool {
	lacked := map[string]bool{}
	for _, name := range names {
		lacked[name] = true
	}
	for _, name := range others {
		delete(lacked, name)
	}
	delete(lacked, "")
	return lacked
}
