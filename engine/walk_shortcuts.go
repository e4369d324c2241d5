package engine

// rootCursor is where the root's cursor is in every agent's memory, so that a tick can read it before any node.
const rootCursor = 0

// shortcuts is what the walk could work out from a stop's other fields, kept ready for its fastest paths.
type shortcuts[C any] struct {
	index int32

	// Of a condition: the condition that each answer leads to, if it leads to one.
	askOnSuccess *node[C]
	askOnFailure *node[C]

	// Of a wait or a plain action that has no gate above it, or one gate whose walk begins at a condition.
	hasShortPath bool
	gateEntry    int32    // the first stop below the gate: a walk that jumps there has arrived
	firstGuard   *node[C] // that condition; nil if there is no gate
}

// linkShortcuts follows the linking of the jumps and gates.
func (t *Tree[C]) linkShortcuts() {
	for i := range t.nodes {
		n := &t.nodes[i]
		n.index = int32(i)
		switch {
		case n.kind == kindCondition:
			n.askOnSuccess = t.conditionAt(n.next[Success])
			n.askOnFailure = t.conditionAt(n.next[Failure])
		case n.kind != kindWait && !n.isPlainAction():
		case n.gate == noGate:
			n.hasShortPath = true
		case n.gate == n.outerGate:
			n.firstGuard = t.conditionAt(n.resume)
			n.gateEntry = t.nodes[n.gate].first
			n.hasShortPath = n.firstGuard != nil
		}
	}
}

// conditionAt returns the target of a jump, or nil if that is an exit or another kind of stop.
func (t *Tree[C]) conditionAt(target int32) *node[C] {
	if target >= exitSuccess || t.nodes[target].kind != kindCondition {
		return nil
	}
	return &t.nodes[target]
}
