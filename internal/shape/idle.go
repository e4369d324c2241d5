package shape

// IsLarge reports whether a line for each node would fill a screen, so that output about the tree is folded.
func (t *Tree) IsLarge() bool {
	const screenful = 24
	return len(t.Nodes) > screenful
}

// IdleRun returns the neighbouring branches, from a node on, in which no node is busy, and the index after them.
// It returns none if the node's own branch has a busy node.
func (t *Tree) IdleRun(node int, isBusy func(node int) bool) (branches []int, end int) {
	end = node
	for end < len(t.Nodes) && t.Nodes[end].Parent == t.Nodes[node].Parent && t.isIdle(end, isBusy) {
		branches = append(branches, end)
		end = t.Nodes[end].End
	}
	return branches, end
}

func (t *Tree) isIdle(branch int, isBusy func(node int) bool) bool {
	for node := branch; node < t.Nodes[branch].End; node++ {
		if isBusy(node) {
			return false
		}
	}
	return true
}
