package sim

import (
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
)

// Ask answers an expression's question about some nodes, such as running("flee").
// If the agent's tree lacks them, none is running, and none has ever run.
func (a *Agent) Ask(q expr.Query) expr.Value {
	nodes := q.Nodes.In(a.Role.Number)
	if q.Question == expr.AskStatus {
		return expr.OfString(a.lastAnswer(nodes).Word())
	}
	if q.Question == expr.AskCalled {
		return expr.OfBool(slices.ContainsFunc(nodes, a.wasCalled))
	}
	a.checkAnswerable(nodes)
	var running, halted bool
	var starts int64
	var longest time.Duration
	for _, node := range nodes {
		n := &a.Nodes[node]
		starts += n.Starts
		if a.wasHalted(node) {
			halted = true
		}
		if n.Running {
			running = true
			longest = max(longest, a.world.Now-n.Since)
		}
	}
	switch q.Question {
	case expr.AskRunning:
		return expr.OfBool(running)
	case expr.AskHalted:
		return expr.OfBool(halted)
	case expr.AskStarts:
		return expr.OfNumber(float64(starts))
	default:
		return expr.OfNumber(expr.Milliseconds(longest))
	}
}

// wasCalled reports whether the last tick reached a node, and no condition answered in its place.
func (a *Agent) wasCalled(node int) bool {
	if a.Tree.Blackboard != nil {
		return a.board().RanRule(node)
	}
	return a.Statuses()[node] != 0
}

// lastAnswer returns the status of whichever of some nodes answered last in the last tick, or 0 if none did.
// The nodes are in tree order.
func (a *Agent) lastAnswer(nodes []int) shape.Status {
	const root = 0
	if len(nodes) == 1 && nodes[0] == root {
		return a.Status
	}
	statuses := a.Statuses()
	last := -1
	for _, node := range nodes {
		if statuses[node] == 0 {
			continue
		}
		if last < 0 || a.answeredAfter(node, last) {
			last = node
		}
	}
	if last < 0 {
		return 0
	}
	return statuses[last]
}

// answeredAfter reports whether a node answered after one that comes earlier in the tree.
// A node answers before its ancestors do, and leaves answer in the order of their calls.
func (a *Agent) answeredAfter(node, earlier int) bool {
	isDescendant := node < a.Tree.Nodes[earlier].End
	return !isDescendant && a.Nodes[node].lastCall >= a.Nodes[earlier].lastCall
}
