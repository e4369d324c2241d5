package sim

import (
	"slices"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// A world that is [Config.LeavesOnly] hears of no starts, ends or halts, which take most of a tick's time.
// It works out those of leaves from their calls. Its log has no starts or ends, and its halts have no causes.

// WatchesLeavesOnly is part of shape.LeafWatcher.
func (a *Agent) WatchesLeavesOnly() bool { return a.world.LeavesOnly }

// CallUnwatched is part of shape.LeafWatcher.
func (a *Agent) CallUnwatched(kind engine.CallKind, node int) shape.Status {
	w := a.world
	switch {
	case kind == engine.CallHalt && a.Tree.Nodes[node].IsLeaf():
		a.Halted(node, 0, -1)
		return a.Call(kind, node)
	case kind != engine.CallLeaf:
		return a.Call(kind, node)
	}
	n := &a.Nodes[node]
	if !n.Running {
		n.start(w.Now)
	}
	var status shape.Status
	if script := a.Script(node); len(a.forces()) == 0 && script != nil && script.IsSimple {
		status = a.callSimple(script, node)
	} else {
		status = a.Call(kind, node)
	}
	n.Running = status == shape.Running
	return status
}

// callSimple is Call for a leaf with a simple script, when no answer is imposed and no Go code is bound.
func (a *Agent) callSimple(script *scenario.Script, node int) shape.Status {
	a.culprit = int32(node)
	fresh := a.noteLeafCall(node)
	status := a.scriptedAnswer(script, node, fresh)
	a.log(Called, node).Status = status
	return status
}

// checkAnswerable ends the run if a query needs the starts, ends or halts of a node that is not a leaf.
func (a *Agent) checkAnswerable(nodes []int) {
	w := a.world
	isInner := func(node int) bool { return !a.Tree.Nodes[node].IsLeaf() }
	if w.LeavesOnly && slices.ContainsFunc(nodes, isInner) {
		w.fail(&Fault{Agent: a, Reason: "this world watches only leaves"})
	}
}
