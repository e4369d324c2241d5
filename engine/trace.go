package engine

import (
	"slices"
	"strings"
)

// Trace lists every node, depth first, with what it answered on the last tick.
type Trace []TraceLine

// TraceLine is one node of a [Trace].
type TraceLine struct {
	Label   string // the node's name, or else its type
	Depth   int    // 0 for the root
	Status  Status // zero if it was not ticked; still Running if it was halted later in the tick
	Running bool   // whether it is running now
}

// Trace returns the last tick's trace. After a reset no node shows as ticked.
func (a *Agent[C]) Trace() Trace { return a.AppendTrace(nil) }

// AppendTrace appends the last tick's trace to dst, so that an overlay can reuse one buffer.
func (a *Agent[C]) AppendTrace(dst Trace) Trace {
	from := len(dst)
	count := len(a.tree.nodes)
	dst = slices.Grow(dst, count)[:from+count]
	a.fillTrace(dst[from:], 0, 0)
	return dst
}

// fillTrace writes the lines of a node and its descendants, and returns the node's
// answer. A junction stores none: its answer follows from the first child that ended its walk.
func (a *Agent[C]) fillTrace(lines Trace, i int32, depth int) Status {
	n := &a.tree.nodes[i]
	status := notTicked
	for _, child := range n.children {
		answer := a.fillTrace(lines, child, depth+1)
		if n.junction && status == notTicked && a.tree.endsParent(child, answer) {
			status = n.kind.traits().junctionAnswer(answer)
		}
	}
	if !n.junction {
		status = a.lastAnswer(n)
	}
	lines[i] = TraceLine{Label: n.def.label(), Depth: depth, Status: status, Running: a.runs(i)}
	return status
}

// String gives one node a line, indented two spaces a level, with no final newline.
func (t Trace) String() string {
	lines := make([]string, len(t))
	for i, line := range t {
		lines[i] = strings.Repeat("  ", line.Depth) + line.Label + " " + line.Status.String()
	}
	return strings.Join(lines, "\n")
}
