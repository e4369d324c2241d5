package explore

import "github.com/rehearse/rehearse/internal/shape"

// chooseStubs returns, by side, the rows of unchanged branches that a stub can stand for.
func (m *roleMatch) chooseStubs(opened map[int]bool) [2][][]int {
	news := m.topmostStubs(func(node int) bool { return !opened[node] })
	// Timeouts fire between ticks, in the order of their deadlines, which an outline does not know inside a stub.
	if hasTimeoutOutside(m.Old.Tree, partnersOf(m, news)) || hasTimeoutOutside(m.New.Tree, news) {
		news = m.topmostStubs(func(node int) bool { return !opened[node] && !m.New.Contains(node, isAsyncTimeout(m)) })
	}
	return m.rowsOf(news)
}

func partnersOf(m *roleMatch, news []int) []int {
	olds := make([]int, len(news))
	for i, node := range news {
		olds[i] = m.New.Partners[node]
	}
	return olds
}

func isAsyncTimeout(m *roleMatch) func(*shape.Node) bool {
	return func(n *shape.Node) bool { return n.Kind == shape.Timeout && !m.New.GoesForward }
}

func hasTimeoutOutside(tree *shape.Tree, stubs []int) bool {
	isStub := setOf(stubs)
	for node := 0; node < len(tree.Nodes); node++ {
		if isStub[node] {
			node = tree.Nodes[node].End - 1
		} else if tree.Nodes[node].Kind == shape.Timeout {
			return true
		}
	}
	return false
}

func setOf(nodes []int) map[int]bool {
	set := make(map[int]bool, len(nodes))
	for _, node := range nodes {
		set[node] = true
	}
	return set
}

func (m *roleMatch) topmostStubs(isAllowed func(node int) bool) (stubs []int) {
	for node := 0; node < len(m.New.Nodes); node++ {
		if m.canBeStub(node) && isAllowed(node) {
			stubs = append(stubs, node)
			node = m.New.Nodes[node].End - 1
		}
	}
	return stubs
}

// canBeStub reports whether a branch affects the rest only as a leaf could, and is worth a stub.
func (m *roleMatch) canBeStub(node int) bool {
	n := &m.New.Nodes[node]
	if !m.isUnchanged(node) || n.IsLeaf() || n.BuiltIn || m.New.TicksInReset || !m.isPairedWhole(node) {
		return false
	}
	hasMemory := func(n *shape.Node) bool {
		return n.Acts() || n.HasTimer || n.UsesEntries || n.Picks() || n.HasOwnRule || n.Assumed != ""
	}
	return m.New.Contains(node, hasMemory) &&
		!isBelowHaltFirst(m.New.Tree, node) && !isBelowHaltFirst(m.Old.Tree, m.New.Partners[node])
}

// isPairedWhole reports whether every node of an unchanged branch has its partner in the partner's branch.
func (m *roleMatch) isPairedWhole(node int) bool {
	for offset := range m.New.Nodes[node].End - node {
		if m.New.Partners[node+offset] != m.New.Partners[node]+offset {
			return false
		}
	}
	return true
}

// isBelowHaltFirst reports whether the tick of any action in a branch halts another branch.
func isBelowHaltFirst(tree *shape.Tree, node int) bool {
	for node >= 0 && (tree.Nodes[node].Parent < 0 || !tree.Nodes[tree.Nodes[node].Parent].HaltFirst) {
		node = tree.Nodes[node].Parent
	}
	return node >= 0
}

// joinsPrevious reports whether the stub of a node can stand for its next sibling too, given that both could be stubs.
//
// A sequence or a selector goes through neighbours as it would through one such node that had them for children.
// So a row of them is ticked and halted as one, and a wide node costs no more than a narrow one.
func (m *roleMatch) joinsPrevious(previous, node int) bool {
	n := &m.New.Nodes[node]
	partner := m.New.Partners[node]
	before := &m.Old.Nodes[m.New.Partners[previous]]
	areNeighbours := m.New.Nodes[previous].Parent == n.Parent && m.New.Nodes[previous].End == node &&
		before.Parent == m.Old.Nodes[partner].Parent && before.End == partner
	if !areNeighbours || m.isEdited[n.Parent] || m.New.Likenesses[n.Parent] != m.Old.Likenesses[before.Parent] {
		return false
	}
	parent := &m.New.Nodes[n.Parent]
	isOdd := func(n *shape.Node) bool { return len(n.Code) > 0 || n.UsesEntries || maySkip(m.New.Tree, n) }
	areBothPlain := !m.New.Contains(previous, isOdd) && !m.New.Contains(node, isOdd)
	return parent.GoesOn() != 0 && !parent.Yields && !parent.KeepsPlace && areBothPlain
}

// maySkip allows for a node that no tick of the unchanged tree reaches.
func maySkip(tree *shape.Tree, n *shape.Node) bool {
	return tree.Skips && (n.Can.Has(shape.CanSkip) || n.Can == 0)
}

// rowsOf sorts the stubs of the new tree into rows, each of which one stub stands for. It gives them for both sides.
func (m *roleMatch) rowsOf(stubs []int) (rows [2][][]int) {
	for i, node := range stubs {
		if i == 0 || !m.joinsPrevious(stubs[i-1], node) {
			rows[newSide] = append(rows[newSide], nil)
		}
		last := &rows[newSide][len(rows[newSide])-1]
		*last = append(*last, node)
	}
	for _, row := range rows[newSide] {
		rows[oldSide] = append(rows[oldSide], partnersOf(m, row))
	}
	return rows
}
