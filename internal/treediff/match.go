// Package treediff matches the nodes of two trees, and lists the edits that make one of the other.
//
// A match is a guess at what the author did. All that a verdict takes from it is which rolls are the same input.
package treediff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/internal/shape"
)

// None is the partner of a node that has none.
const None = -1

// Match pairs nodes of an old tree with nodes of a new one.
type Match struct {
	Old, New Side
}

// Side is one tree of a match. Each list is by node.
type Side struct {
	*shape.Tree
	Partners []int
	// Likenesses is equal for nodes that act alike, and Branches for those with all that is below them too.
	Likenesses []string
	Branches   []int
}

// New matches two trees, given the likenesses of their nodes: see [shape.Tree.Likenesses].
func New(old, changed *shape.Tree, ofOld, ofChanged []string) *Match {
	numbers := map[string]int{}
	m := &Match{Old: newSide(old, ofOld, numbers), New: newSide(changed, ofChanged, numbers)}
	m.matchNamedDraws()
	m.matchEqualBranches()
	m.matchOtherDraws()
	m.matchNamesakes()
	if m.areFree(0, 0) && old.Nodes[0].Kind == changed.Nodes[0].Kind {
		m.pair(0, 0)
	}
	m.matchByChildren()
	if m.areFree(0, 0) && m.areOfOneSort(0, 0) {
		m.pair(0, 0)
	}
	for node := range changed.Nodes {
		m.matchChildren(node)
	}
	return m
}

// Itself matches each node of a tree with itself.
func Itself(tree *shape.Tree, likenesses []string) *Match {
	side := newSide(tree, likenesses, map[string]int{})
	for node := range side.Partners {
		side.Partners[node] = node
	}
	return &Match{Old: side, New: side}
}

func newSide(tree *shape.Tree, likenesses []string, numbers map[string]int) Side {
	count := len(tree.Nodes)
	s := Side{Tree: tree, Partners: slices.Repeat([]int{None}, count), Likenesses: likenesses}
	s.Branches = make([]int, count)
	for node, n := range slices.Backward(tree.Nodes) {
		below := make([]int, len(n.Children))
		for nth, child := range n.Children {
			below[nth] = s.Branches[child]
		}
		text := fmt.Sprint(below, likenesses[node])
		if _, known := numbers[text]; !known {
			numbers[text] = len(numbers)
		}
		s.Branches[node] = numbers[text]
	}
	return s
}

func (m *Match) areFree(old, changed int) bool {
	return m.Old.Partners[old] == None && m.New.Partners[changed] == None
}

func (m *Match) pair(old, changed int) {
	m.Old.Partners[old] = changed
	m.New.Partners[changed] = old
}

func (s Side) size(node int) int { return s.Nodes[node].End - node }

// draws lists the free nodes of one kind.
func (s Side) draws(kind shape.Kind) (nodes []int) {
	for node, n := range s.Nodes {
		if n.Kind == kind && s.Partners[node] == None {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// drawKinds is the kinds of node that roll or pick. One without a partner would part the trees by itself.
var drawKinds = []shape.Kind{shape.Chance, shape.RandomSelector, shape.Choice}

// matchNamedDraws pairs those of one name, in order.
func (m *Match) matchNamedDraws() {
	for _, kind := range drawKinds {
		byName := map[string][]int{}
		for _, node := range m.Old.draws(kind) {
			name := m.Old.Nodes[node].Name
			byName[name] = append(byName[name], node)
		}
		for _, node := range m.New.draws(kind) {
			if name := m.New.Nodes[node].Name; name != "" && len(byName[name]) > 0 {
				m.pair(byName[name][0], node)
				byName[name] = byName[name][1:]
			}
		}
	}
}

// matchOtherDraws pairs those that are left in order, if both trees have as many.
func (m *Match) matchOtherDraws() {
	for _, kind := range drawKinds {
		if olds, news := m.Old.draws(kind), m.New.draws(kind); len(olds) == len(news) {
			for i := range olds {
				m.pair(olds[i], news[i])
			}
		}
	}
}

// matchEqualBranches takes the largest first. It pairs copies in order, if both trees have as many left.
func (m *Match) matchEqualBranches() {
	inOld := m.Old.byBranch()
	inNew := m.New.byBranch()
	var branches []int
	for node, branch := range m.New.Branches {
		if inNew[branch][0] == node {
			branches = append(branches, branch)
		}
	}
	slices.SortStableFunc(branches, func(a, b int) int {
		return cmp.Compare(m.New.size(inNew[b][0]), m.New.size(inNew[a][0]))
	})
	for _, branch := range branches {
		olds := m.Old.free(inOld[branch])
		news := m.New.free(inNew[branch])
		if len(olds) != len(news) {
			continue
		}
		for i := range olds {
			for offset := range m.Old.size(olds[i]) {
				if m.areFree(olds[i]+offset, news[i]+offset) {
					m.pair(olds[i]+offset, news[i]+offset)
				}
			}
		}
	}
}

func (s Side) byBranch() map[int][]int {
	nodes := map[int][]int{}
	for node, branch := range s.Branches {
		nodes[branch] = append(nodes[branch], node)
	}
	return nodes
}

// free returns those of some nodes that have no partner.
func (s Side) free(nodes []int) []int {
	return slices.DeleteFunc(slices.Clone(nodes), func(node int) bool { return s.Partners[node] != None })
}

// matchNamesakes pairs the inner nodes whose name just one node of each tree has.
func (m *Match) matchNamesakes() {
	inOld := m.Old.byName()
	for name, news := range m.New.byName() {
		olds := inOld[name]
		if len(olds) == 1 && len(news) == 1 && m.areFree(olds[0], news[0]) && m.areOfOneSort(olds[0], news[0]) {
			m.pair(olds[0], news[0])
		}
	}
}

func (s Side) byName() map[string][]int {
	nodes := map[string][]int{}
	for node, n := range s.Nodes {
		if n.Name != "" {
			nodes[n.Name] = append(nodes[n.Name], node)
		}
	}
	return nodes
}

// matchByChildren pairs each node with the free parent of most of its children's partners.
func (m *Match) matchByChildren() {
	for node, n := range slices.Backward(m.New.Nodes) {
		votes := map[int]int{}
		best := None
		for _, child := range n.Children {
			partner := m.New.Partners[child]
			if partner <= 0 {
				continue
			}
			parent := m.Old.Nodes[partner].Parent
			votes[parent]++
			if m.areFree(parent, node) && m.areOfOneSort(parent, node) && votes[parent] > votes[best] {
				best = parent
			}
		}
		if best != None {
			m.pair(best, node)
		}
	}
}

// areOfOneSort reports whether one inner node could have been edited into another.
func (m *Match) areOfOneSort(old, changed int) bool {
	a := &m.Old.Nodes[old]
	b := &m.New.Nodes[changed]
	isInner := len(a.Children) > 0 && len(b.Children) > 0
	return isInner && (a.Type == b.Type || !a.Decorates && !b.Decorates && !a.Picks() && !b.Picks())
}

// matchChildren pairs the free children of a node and of its partner, the likeliest first.
func (m *Match) matchChildren(node int) {
	const mostToCompare = 1000
	partner := m.New.Partners[node]
	if partner == None {
		return
	}
	for _, areAlike := range []func(old, changed int) bool{
		func(old, changed int) bool { return m.Old.Branches[old] == m.New.Branches[changed] },
		func(old, changed int) bool { return m.Old.Nodes[old].Label == m.New.Nodes[changed].Label },
		func(old, changed int) bool {
			return m.Old.Nodes[old].Type == m.New.Nodes[changed].Type && m.Old.Nodes[old].ID == m.New.Nodes[changed].ID
		},
		m.areOfOneSort,
	} {
		olds := m.Old.free(m.Old.Nodes[partner].Children)
		olds = olds[:min(len(olds), mostToCompare)]
		for _, child := range m.New.free(m.New.Nodes[node].Children) {
			if at := slices.IndexFunc(olds, func(old int) bool { return areAlike(old, child) }); at >= 0 {
				m.pair(olds[at], child)
				olds = slices.Delete(olds, at, at+1)
			}
		}
	}
}
