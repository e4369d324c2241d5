package explore

import (
	"slices"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// roleNode is a node of one role's tree.
type roleNode struct{ role, node int }

// forceTarget is how a 'force' names a node, and all the nodes that the name means.
type forceTarget struct {
	name  string
	nodes []int
}

func (e *Example) targetOf(role, node int) forceTarget {
	if target, known := e.targets[roleNode{role, node}]; known {
		return target
	}
	if e.targets == nil {
		e.targets = map[roleNode]forceTarget{}
	}
	e.targets[roleNode{role, node}] = forcerOf(e.file, role).targetOf(node)
	return e.targets[roleNode{role, node}]
}

// ForceName returns the name or path by which a step can give a node the answers that a search chose for it.
func ForceName(file *scenario.File, role, node int) string {
	return forcerOf(file, role).targetOf(node).name
}

func forcerOf(file *scenario.File, role int) forcer {
	return forcer{tree: file.Roles[role].Tree, scripting: file.Setup.Roles[role], free: file.Explore.Free[role]}
}

// forcer finds the names by which the nodes of one role can be forced.
type forcer struct {
	tree      *shape.Tree
	scripting *scenario.Scripting
	free      []shape.Outcomes
}

// targetOf prefers a name to a path, as a name still means the node once the tree is mended.
// A name will do if it means the node, and otherwise only nodes that can share its forced answers.
func (f forcer) targetOf(node int) forceTarget {
	name := f.tree.Nodes[node].Label
	if index := f.scripting.ScriptOf[node]; index >= 0 {
		name = f.scripting.ScriptNames[index]
	}
	nodes, _ := scenario.ForceTargets(f.tree, name) // if the name does not mean the node, its path is used
	cannotShare := func(other int) bool { return !f.canShareAnswers(node, other) }
	if slices.Contains(nodes, node) && !slices.ContainsFunc(nodes, cannotShare) {
		return forceTarget{name: name, nodes: nodes}
	}
	return forceTarget{name: f.tree.Path(node), nodes: []int{node}}
}

// canShareAnswers reports whether one list of forced answers can serve two nodes.
// They must have the same script, take the same answers, and both be free.
// A chance, or a node that picks a child, shares with no other node.
func (f forcer) canShareAnswers(node, other int) bool {
	if other == node {
		return true
	}
	nodes := f.tree.Nodes
	sameScript := f.scripting.ScriptOf[other] == f.scripting.ScriptOf[node]
	sameAnswers := nodes[other].CanAnswerRunning() == nodes[node].CanAnswerRunning()
	sameFreedom := f.free[other] == f.free[node]
	standsAlone := nodes[other].Kind == shape.Chance || nodes[other].Picks() || nodes[node].Picks()
	return sameScript && sameAnswers && sameFreedom && !standsAlone
}
