package summary

import (
	"slices"

	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Branch is the counts of a node and of all below it, other than the branches that have counts of their own.
type Branch struct {
	Node       int
	Bad, Total int
	Unreached  bool // no scenario ticks any of it
	IsRest     bool // a branch below it has counts of its own
}

// Name calls a branch by its name, or else by its label and the named branch that it is in.
func (b Branch) Name(tree *shape.Tree) string {
	name := source.Brief(tree.BranchName(b.Node))
	if name == "" {
		name = source.Brief(tree.Nodes[b.Node].Label)
		if above := tree.BranchAbove(b.Node); above != "" {
			name += " in " + source.Brief(above)
		}
	}
	if b.IsRest {
		return "the rest of " + name
	}
	return name
}

// ownCounts gives each node the counts of its own items.
// Of the copies of a subtree's node, the first that may have been reached gets them, or else the first.
func ownCounts(tree *shape.Tree, items []placedItem) []Branch {
	own := make([]Branch, len(tree.Nodes))
	for node, isUnreached := range unreachedNodes(tree, items) {
		own[node] = Branch{Node: node, Unreached: isUnreached}
	}
	for _, item := range items {
		nth := slices.IndexFunc(item.nodes, func(node int) bool { return !own[node].Unreached })
		node := item.nodes[max(nth, 0)]
		own[node].Bad += item.Bad
		own[node].Total += item.Total
	}
	return own
}

// unreachedNodes marks each node of which all items say that it is unreached, and all below such a node.
func unreachedNodes(tree *shape.Tree, items []placedItem) []bool {
	unreached := make([]bool, len(tree.Nodes))
	reached := make([]bool, len(tree.Nodes))
	for _, item := range items {
		for _, node := range item.nodes {
			unreached[node] = unreached[node] || item.Unreached
			reached[node] = reached[node] || !item.Unreached
		}
	}
	for node, n := range tree.Nodes {
		isBelowOne := n.Parent >= 0 && unreached[n.Parent]
		unreached[node] = isBelowOne || unreached[node] && !reached[node]
	}
	return unreached
}

// divide adds up the counts from the leaves to the root. A branch with enough that is bad keeps its counts.
func divide(tree *shape.Tree, own []Branch, least int) []Branch {
	sums := slices.Clone(own)
	var branches []Branch
	for node := len(sums) - 1; node > 0; node-- {
		sum := sums[node]
		parent := &sums[tree.Nodes[node].Parent]
		if !parent.Unreached && standsAlone(tree, sum, least) {
			branches = append(branches, sum)
			parent.IsRest = true
			continue
		}
		parent.Bad += sum.Bad
		parent.Total += sum.Total
		parent.IsRest = parent.IsRest || sum.IsRest
	}
	if sums[0].Bad > 0 {
		branches = append(branches, sums[0])
	}
	return branches
}

// standsAlone reports whether a branch deserves a line. One that is reached and has no name must be much worse.
func standsAlone(tree *shape.Tree, sum Branch, least int) bool {
	const unnamedFactor = 3
	n := &tree.Nodes[sum.Node]
	switch {
	case len(n.Children) == 0 || tree.Nodes[n.Parent].IsSubtree:
		return false
	case sum.Unreached || tree.BranchName(sum.Node) != "":
		return sum.Bad >= least
	default:
		return sum.Bad >= unnamedFactor*least
	}
}
