package engine

import "slices"

// move is one agent's way to an edited tree: which of its running nodes go on, and where.
type move[C any] struct {
	*matching
	agent *Agent[C] // on the old tree
	moved *Agent[C] // on the edited tree; only its memory is used

	ran    []bool // by old node: it was running before the move
	goesOn []bool // by old node: it keeps running
}

// planMove decides which running nodes go on, and points the moved agent's cursors at them. It changes nothing in
// the agent. Where the edited tree cannot run two nodes at once, the one that came first in the old tree goes on.
func (a *Agent[C]) planMove(tree *Tree[C], pairs *matching) *move[C] {
	nodes := a.tree.nodes
	m := &move[C]{
		matching: pairs,
		agent:    a,
		moved:    tree.NewAgent(),
		ran:      make([]bool, len(nodes)),
		goesOn:   make([]bool, len(nodes)),
	}
	m.moved.now = a.now
	m.moved.stamp = a.stamp
	for i := range int32(len(nodes)) {
		m.ran[i] = a.runs(i)
		if !nodes[i].junction && m.mayGoOn(i) && m.canRun(m.to[i]) {
			m.pointCursorsAt(m.to[i])
			m.goesOn[i] = true
		}
	}
	// A junction runs only by having a running stop below it.
	for i := range int32(len(nodes)) {
		if nodes[i].junction && m.mayGoOn(i) {
			partner := m.to[i]
			m.goesOn[i] = tree.isBelow(m.moved.runningStop(&tree.nodes[partner]), partner)
		}
	}
	return m
}

// mayGoOn reports whether an old node is running and has a partner, and no node above it is about to call
// a hook. A hook can rely on all below it being halted.
func (m *move[C]) mayGoOn(i int32) bool {
	if !m.ran[i] || !m.keepsMemory(i) {
		return false
	}
	nodes := m.agent.tree.nodes
	for above := nodes[i].parent; above != noNode; above = nodes[above].parent {
		traits := nodes[above].kind.traits()
		hasHook := traits.haltHook || traits.memory == memoryPendingCleanup
		if hasHook && !m.goesOn[above] {
			return false
		}
	}
	return true
}

// canRun reports whether a stop of the edited tree can run beside those that have been placed already.
func (m *move[C]) canRun(stop int32) bool {
	tree := m.moved.tree
	n := &tree.nodes[stop]
	if running := m.moved.runningStop(n); running >= 0 {
		return running == stop
	}
	if n.junction || n.def.isInstant() {
		return false
	}
	head := tree.regionHead(stop)
	owner := tree.nodes[head].parent
	return owner == noNode || (m.admits(owner, head) && m.canRun(owner))
}

// admits reports whether a stop of the edited tree can be given a running child.
func (m *move[C]) admits(owner, child int32) bool {
	n := &m.moved.tree.nodes[owner]
	switch n.kind {
	case kindParallel:
		return true
	case kindCustom:
		return m.hadStarted(owner, child)
	default:
		return !slices.ContainsFunc(n.children, m.moved.regionRuns)
	}
}

func (a *Agent[C]) regionRuns(head int32) bool { return a.runningStop(&a.tree.nodes[head]) >= 0 }

// hadStarted reports whether a custom node goes on, and was running its child of that number. The engine cannot
// know what the node must remember about a child that it did not start.
func (m *move[C]) hadStarted(owner, child int32) bool {
	old := m.from[owner]
	if old == noNode || !m.goesOn[old] {
		return false
	}
	nth := slices.Index(m.edited.nodes[owner].children, child)
	return m.ran[m.old.nodes[old].children[nth]]
}

// pointCursorsAt makes a stop of the edited tree the running one of its region, and so each stop above it.
func (m *move[C]) pointCursorsAt(stop int32) {
	tree := m.moved.tree
	for stop != noNode {
		m.moved.mem[tree.nodes[stop].cursor] = uint32(stop) + cursorStop
		stop = tree.nodes[tree.regionHead(stop)].parent
	}
}

// regionHead returns the topmost node of a node's region.
func (t *Tree[C]) regionHead(i int32) int32 {
	for t.isJunction(t.nodes[i].parent) {
		i = t.nodes[i].parent
	}
	return i
}

// wentOn reports whether a node of the edited tree runs because its partner did.
func (m *move[C]) wentOn(edited int32) bool {
	return m.from[edited] != noNode && m.goesOn[m.from[edited]]
}
