package engine

import "errors"

// MoveReport says what became of an agent's nodes on an edited tree. It lists those that were running, and those
// with a cooldown's time or [Lasting] memory, in the order of the old tree.
type MoveReport struct {
	Kept    []MovedNode // they go on as they were
	Dropped []MovedNode // they were halted, or their memory is lost
}

// MovedNode is one node of a [MoveReport].
type MovedNode struct {
	From    int    // its index in the old tree
	To      int    // its index in the edited tree, or -1 if it has gone
	Path    string // in the old tree, such as "$.children[1].child"
	Label   string // its name, or else its type
	Running bool   // whether it was running before the move
}

// MoveTo puts the agent on an edited tree. Nodes are matched by name, or else
// by place and type. Those that remain keep running, with their timers, counts,
// cooldowns and memory, and follow the new code and values from the next tick.
// The others are halted, deepest first, with the old tree's hooks. The agent
// keeps its generator, observer and interceptor. docs/tuning.md has the rules.
//
// An observer hears the halts, by the old tree's indexes. Then it hears, by
// the edited tree's, the start of each node that is now above a running one.
//
// If a hook panics, all that is running is halted, the agent stays on the old
// tree, and the panic goes on. MoveTo itself panics inside a tick, and for a nil
// or zero tree. It has then changed nothing.
func (a *Agent[C]) MoveTo(ctx C, tree *Tree[C]) MoveReport {
	a.mustBeIdle("moved its own agent")
	if a.tree == nil {
		panic(errors.New("engine: move an agent made by Tree.NewAgent"))
	}
	if tree == nil || tree.Len() == 0 {
		panic(errors.New("engine: move an agent to a tree made by New or Registry.Build"))
	}
	m := a.planMove(tree, tree.matchingFrom(a.tree.outline()))
	remembered := m.rememberingNodes()
	wasReset := a.whileBusy(ctx, func() { m.haltDropped(ctx, 0) })
	if wasReset {
		m.dropRunning()
	}
	report := m.report(remembered)
	m.carryMemory()
	a.adopt(m.moved)
	if a.flags.has(observed) {
		a.whileBusy(ctx, m.reportStarts)
	}
	return report
}

// whileBusy calls f, which calls the user's code, as a tick would: the agent cannot be ticked meanwhile, and a
// panic halts everything. A reset or a halt that the code asks for follows f, and whileBusy then returns true.
func (a *Agent[C]) whileBusy(ctx C, f func()) (wasReset bool) {
	a.flags |= busy
	defer func() {
		if a.flags.has(busy) {
			a.haltAfterPanic(ctx)
		}
	}()
	f()
	if a.flags.has(resetWanted) {
		a.resetNow(ctx)
		return true
	}
	a.flags &^= busy
	return false
}

// haltDropped halts the nodes that do not go on, at and below an old node.
func (m *move[C]) haltDropped(ctx C, i int32) {
	if !m.ran[i] {
		return
	}
	a := m.agent
	n := &a.tree.nodes[i]
	for _, child := range n.children {
		m.haltDropped(ctx, child)
	}
	why := haltReason{cause: CauseMoved, by: noNode}
	switch {
	case m.goesOn[i]:
	case !n.junction:
		a.haltStop(ctx, i, why)
		a.mem[n.cursor] = cursorIdle
	case a.flags.has(observed):
		a.haltJunction(i, why)
	}
}

// dropRunning changes the plan after a hook has reset or halted the agent.
func (m *move[C]) dropRunning() {
	clear(m.goesOn)
	clear(m.moved.mem)
	m.moved.stamp = m.agent.stamp
}

// rememberingNodes says, by old node, which have memory that outlasts their runs.
func (m *move[C]) rememberingNodes() []bool {
	nodes := m.agent.tree.nodes
	remembering := make([]bool, len(nodes))
	for i := range nodes {
		remembering[i] = m.agent.remembers(&nodes[i])
	}
	return remembering
}

// report takes the nodes that had lasting memory before any hook was called.
func (m *move[C]) report(remembered []bool) MoveReport {
	var report MoveReport
	tree := m.agent.tree
	for i := range int32(len(tree.nodes)) {
		if !m.ran[i] && !remembered[i] {
			continue
		}
		n := &tree.nodes[i]
		line := MovedNode{
			From:    int(i),
			To:      int(m.to[i]),
			Path:    tree.Path(int(i)),
			Label:   n.def.label(),
			Running: m.ran[i],
		}
		if m.goesOn[i] || (!m.ran[i] && m.keepsMemory(i) && m.agent.remembers(n)) {
			report.Kept = append(report.Kept, line)
		} else {
			report.Dropped = append(report.Dropped, line)
		}
	}
	return report
}

// adopt takes another agent's tree and memory. The agent keeps its observer and interceptor.
func (a *Agent[C]) adopt(other *Agent[C]) {
	a.tree = other.tree
	a.mem = other.mem
	a.now = other.now
	a.stamp = other.stamp
	a.at = 0
	if a.extra != nil {
		a.extra.memories = nil
		a.extra.open = nil // its length is the tree's
	}
	if other.tree.rolls {
		a.ensureExtra().memories = other.extra.memories
	}
	a.takeGenerator(other)
	a.recomputeOpenJunctions()
	a.noteReplaced()
}

// reportStarts tells the observer of the nodes that the move has started, outermost first.
func (m *move[C]) reportStarts() {
	for i := range int32(len(m.from)) {
		if m.moved.runs(i) && !m.wentOn(i) {
			m.agent.at = i
			m.agent.reportStart(i)
		}
	}
}
