package lint

import (
	"slices"

	"github.com/rehearse/rehearse/internal/shape"
)

// A subtree's ports can make a node needless in one use and needed in another. It cannot then be removed.

// usesOf returns the nodes that are written at the same place as a node, itself included.
func (l *linter) usesOf(node int) []int {
	if l.uses == nil {
		l.origins = l.tree.Origins()
		l.uses = map[shape.Origin][]int{}
		for other, origin := range l.origins {
			l.uses[origin] = append(l.uses[origin], other)
		}
	}
	return l.uses[l.origins[node]]
}

// isReachedWithOtherPorts reports whether a use of the node's parent with other ports reaches the same child.
func (l *linter) isReachedWithOtherPorts(node int) bool {
	parent := l.tree.Nodes[node].Parent
	nth := slices.Index(l.tree.Nodes[parent].Children, node)
	samePorts := func(a, b shape.Node) bool { return slices.Equal(a.Ports, b.Ports) }
	return slices.ContainsFunc(l.usesOf(parent), func(other int) bool {
		children := l.tree.Nodes[other].Children
		isReached := nth < len(children) && l.isReachable(children[nth])
		return isReached && !slices.EqualFunc(l.branch(parent), l.branch(other), samePorts)
	})
}

// alwaysHits reports whether a chance has a p of 1 in every use.
func (l *linter) alwaysHits(chance int) bool {
	canMiss := func(node int) bool { return l.tree.Nodes[node].P != 1 }
	return !canMiss(chance) && !slices.ContainsFunc(l.usesOf(chance), canMiss)
}
