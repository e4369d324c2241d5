package prop

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// outline is what an audit needs to know of a tree.
type outline []outlineNode

type outlineNode struct {
	engine.NodeInfo
	title       string
	belowCustom bool // a custom node is above it, and may tick it twice in one tick
}

// namesOf returns as much of a tree as its nodes' titles need.
func namesOf[C any](tree *engine.Tree[C]) *shape.Tree {
	nodes := make([]shape.Node, tree.Len())
	for i := range nodes {
		info := tree.Node(i)
		pos := source.Pos{File: source.NewFile(info.File, ""), Line: info.Line}
		nodes[i] = shape.Node{Parent: info.Parent, Type: info.Type, Name: info.Name, Label: info.Label, Pos: pos}
	}
	return shape.NewTree(nodes)
}

func outlineOf[C any](tree *engine.Tree[C]) outline {
	nodes := make(outline, tree.Len())
	named := namesOf(tree)
	for i := range nodes {
		info := tree.Node(i)
		nodes[i] = outlineNode{NodeInfo: info, title: named.Title(i)}
		if info.Parent >= 0 {
			parent := nodes[info.Parent]
			nodes[i].belowCustom = parent.belowCustom || !isBuiltIn(parent.Type)
		}
	}
	return nodes
}

// isBelow reports whether a node is a descendant of top.
func (o outline) isBelow(node, top int) bool {
	for node > top {
		node = o[node].Parent
		if node == top {
			return true
		}
	}
	return false
}

// auditor follows the beats of one run, and checks the laws that need no second run to compare with.
type auditor struct {
	nodes   outline
	running []bool // by node, according to the events so far
	step    int
	found   *breach
}

// audit returns the first breach in a run, or nil.
func audit(tree outline, run []beat) *breach {
	a := auditor{nodes: tree, running: make([]bool, len(tree))}
	for step, b := range run {
		a.step = step
		for at, e := range b.events {
			if e.Kind == engine.EventStart {
				a.checkStart(b, at)
			} else {
				a.checkEndOrHalt(b, at)
			}
		}
		a.checkLeafCalls(b)
		a.checkHaltHooks(b)
		a.checkTrace(b)
		a.checkProbes(b)
		if a.found != nil {
			return a.found
		}
	}
	return nil
}

// report records that a node broke a law. Only the first breach is kept.
func (a *auditor) report(broken law, node int, how string) {
	if a.found == nil {
		a.found = &breach{law: broken, step: a.step, how: a.nodes[node].title + " " + how}
	}
}

func hasEvent(events []engine.Event, kind engine.EventKind, node int) bool {
	return slices.ContainsFunc(events, func(e engine.Event) bool { return e.Kind == kind && e.Node == node })
}

// checkStart checks the start that is the beat's event at an index.
func (a *auditor) checkStart(b beat, at int) {
	node := b.events[at].Node
	n := a.nodes[node]
	if a.running[node] {
		a.report(lawEndsOnce, node, "started again before it had ended")
	}
	if n.Parent >= 0 && !a.running[n.Parent] {
		a.report(lawParentRuns, node, "started while its parent was not running")
	}
	if !n.belowCustom && hasEvent(b.events[:at], engine.EventEnd, node) {
		a.report(lawOneTick, node, "finished and started again in one tick")
	}
	a.running[node] = true
}

// checkEndOrHalt checks the end or halt that is the beat's event at an index.
func (a *auditor) checkEndOrHalt(b beat, at int) {
	e := b.events[at]
	if !a.running[e.Node] {
		a.report(lawEndsOnce, e.Node, fmt.Sprintf("was not running at its %v", e.Kind))
	}
	for child := range a.nodes {
		if a.nodes[child].Parent == e.Node && a.running[child] {
			a.reportRunningChild(b, at, child)
		}
	}
	a.running[e.Node] = false
	if at > 0 {
		a.checkHaltOrder(b.events[at-1], e)
	}
}

// reportRunningChild says which law is broken by a child that still runs at its parent's end or halt.
func (a *auditor) reportRunningChild(b beat, at, child int) {
	e := b.events[at]
	switch {
	case e.Kind == engine.EventHalt && hasEvent(b.events[at:], engine.EventHalt, child):
		a.report(lawDeepestFirst, e.Node, "was halted before its child "+a.nodes[child].title)
	case b.trace[child].Running:
		a.report(lawCleared, child, "is still running after its parent ended")
	default:
		a.report(lawEndsOnce, child, "stopped running with no end and no halt")
	}
}

// checkHaltOrder checks that two halts in a row, with one cause, go upwards or from left to right.
func (a *auditor) checkHaltOrder(previous, e engine.Event) {
	if previous.Kind != engine.EventHalt || e.Kind != engine.EventHalt {
		return
	}
	if previous.By != e.By || previous.Cause != e.Cause {
		return
	}
	if e.Cause == engine.CausePreempted && !isBuiltIn(a.nodes[e.By].Type) {
		return // a custom node may halt its children one by one in any order
	}
	inOrder := e.Node > previous.Node || a.nodes.isBelow(previous.Node, e.Node)
	if !inOrder {
		a.report(lawDeepestFirst, e.Node, "was halted after "+a.nodes[previous.Node].title+", which is to its right")
	}
}

func (a *auditor) checkLeafCalls(b beat) {
	called := make([]bool, len(a.nodes))
	for _, c := range b.calls {
		if c.kind != engine.CallLeaf {
			continue
		}
		if called[c.node] && !a.nodes[c.node].belowCustom {
			a.report(lawOneTick, c.node, "was called twice in one tick")
		}
		called[c.node] = true
	}
}

func (a *auditor) checkHaltHooks(b beat) {
	hookCalls := make([]int, len(a.nodes))
	for _, c := range b.calls {
		if c.kind == engine.CallHalt {
			hookCalls[c.node]++
		}
	}
	halts := make([]int, len(a.nodes))
	for _, e := range b.events {
		if e.Kind == engine.EventHalt {
			halts[e.Node]++
		}
	}
	for node := range a.nodes {
		if a.nodes[node].Type == "action" && hookCalls[node] != halts[node] {
			a.report(lawEndsOnce, node, "did not have its halt hook called once for each halt")
		}
	}
}

// checkTrace checks which nodes the trace shows to be running after the beat.
func (a *auditor) checkTrace(b beat) {
	for node, line := range b.trace {
		parent := a.nodes[node].Parent
		if line.Running && parent >= 0 && !b.trace[parent].Running {
			a.report(lawParentRuns, node, "is running while its parent is not")
		}
		if line.Running != a.running[node] {
			a.report(lawEndsOnce, node, "is running by one of the trace and the events, and not by the other")
		}
		if line.Running && b.reset {
			a.report(lawReset, node, "is running after a reset")
		}
	}
}

// checkProbes checks that every probe started with its State cleared. A breach names the tree's first probe.
func (a *auditor) checkProbes(b beat) {
	if slices.ContainsFunc(b.freshState, func(ticks int) bool { return ticks != 0 }) {
		firstProbe := slices.IndexFunc(a.nodes, func(n outlineNode) bool { return n.Type == probeType })
		a.report(lawCleared, firstProbe, "started with the State of an earlier run")
	}
}
