package shape

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// The parts of mutation that are the same for every kind of tree.

// ChildEdit drops one child, or swaps it with the next.
type ChildEdit struct {
	Change string
	nth    int
	drop   bool
}

// Apply returns a changed copy of a list of children.
func Apply[T any](edit ChildEdit, children []T) []T {
	children = slices.Clone(children)
	if edit.drop {
		return slices.Delete(children, edit.nth, edit.nth+1)
	}
	children[edit.nth], children[edit.nth+1] = children[edit.nth+1], children[edit.nth]
	return children
}

// ChildEdits lists the drops and swaps among a node's children. It leaves out those that
// change nothing, and those that give the same tree as another.
func (t *Tree) ChildEdits(i int) []ChildEdit {
	var edits []ChildEdit
	children := t.Nodes[i].Children
	for nth, child := range children {
		if len(children) > 1 && t.Nodes[child].Can != 0 && (nth == 0 || !t.alike(children[nth-1], child)) {
			edits = append(edits, ChildEdit{"drop " + t.childName(nth, child), nth, true})
		}
		if nth+1 < len(children) && t.Nodes[child].Can != 0 && !t.commute(child, children[nth+1]) {
			change := fmt.Sprintf("swap %s and %s", t.childName(nth, child), t.childName(nth+1, children[nth+1]))
			edits = append(edits, ChildEdit{change, nth, false})
		}
	}
	return edits
}

func (t *Tree) childName(nth, child int) string {
	return fmt.Sprintf("child %d (%s)", nth+1, t.Nodes[child].Label)
}

// commute reports whether two siblings do the same in either order.
func (t *Tree) commute(i, j int) bool {
	parent := &t.Nodes[t.Nodes[i].Parent]
	acts := func(n *Node) bool {
		return n.Kind != Condition && n.Kind != Invert && n.GoesOn() == 0 && (n.Kind != Wait || parent.Kind != Parallel)
	}
	switch {
	case t.alike(i, j):
		return true
	case parent.GoesOn() == 0 && parent.Kind != Parallel:
		return false
	}
	return !t.Contains(i, acts) && !t.Contains(j, acts)
}

// Contains reports whether a node, or any below it, passes a test.
func (t *Tree) Contains(i int, test func(*Node) bool) bool {
	for below := i; below < t.Nodes[i].End; below++ {
		if test(&t.Nodes[below]) {
			return true
		}
	}
	return false
}

func (t *Tree) alike(i, j int) bool {
	a, b := &t.Nodes[i], &t.Nodes[j]
	return a.Type == b.Type && a.Label == b.Label && slices.Equal(a.Ports, b.Ports) && slices.EqualFunc(a.Children, b.Children, t.alike)
}

// ResumesPastFirst reports whether a child after the first can run. If none
// can, a sequence or selector is the same as its reactive twin.
func (t *Tree) ResumesPastFirst(i int) bool {
	return slices.ContainsFunc(t.Nodes[i].Children[1:], func(child int) bool { return t.Nodes[child].Can.Has(CanRun) })
}

// OtherTimes gives the wrong times to try in place of d.
func OtherTimes(d time.Duration) []time.Duration {
	if d == 0 {
		return []time.Duration{time.Second}
	}
	return []time.Duration{d / 2, d + min(d, math.MaxInt64-d)}
}

// Neighbours gives the counts one away from n that lie between 1 and most.
func Neighbours(n, most int) []int {
	return slices.DeleteFunc([]int{n - 1, n + 1}, func(to int) bool { return to < 1 || to > most })
}
