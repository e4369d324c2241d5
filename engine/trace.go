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
	dst = slices.Grow(dst, len(a.tree.nodes))[:from+len(a.tree.nodes)]
	a.trace(dst[from:], 0, 0)
	return dst
}

// trace fills in a node and its descendants. Junctions store no answer: theirs
// follows from the first child that ended their walk.
func (a *Agent[C]) trace(lines Trace, i int32, depth int) Status {
	n := &a.tree.nodes[i]
	var status Status
	for _, child := range n.children {
		answer := a.trace(lines, child, depth+1)
		if status == 0 && (answer != n.kind.goesOn() || a.tree.nodes[child].end == n.end) {
			status = n.kind.passOn(answer)
		}
	}
	if !n.junction {
		status = a.answer(n)
	}
	lines[i] = TraceLine{n.def.label(), depth, status, a.runs(i)}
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
