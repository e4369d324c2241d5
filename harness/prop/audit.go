package prop

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/engine"
)

// outline is what an audit needs to know of a tree.
type outline []outlineNode

type outlineNode struct {
	engine.NodeInfo
	title       string
	belowCustom bool
}

func outlineOf[C any](tree *engine.Tree[C]) outline {
	nodes := make(outline, tree.Len())
	for i := range nodes {
		info := tree.Node(i)
		nodes[i] = outlineNode{NodeInfo: info, title: info.Label + " (" + tree.Path(i) + ")"}
		nodes[i].belowCustom = info.Parent >= 0 && (nodes[info.Parent].belowCustom || !isBuiltIn(nodes[info.Parent].Type))
	}
	return nodes
}

func (o outline) below(node, top int) bool {
	for node > top {
		if node = o[node].Parent; node == top {
			return true
		}
	}
	return false
}

// auditor follows one run's events, and checks the laws that a single run can break: 1 to 4, and 7.
type auditor struct {
	outline
	open  []bool
	step  int
	found *breach
}

func audit(tree outline, run []beat) *breach {
	a := auditor{outline: tree, open: make([]bool, len(tree))}
	for ; a.step < len(run) && a.found == nil; a.step++ {
		b := run[a.step]
		for i := range b.events {
			a.event(b, i)
		}
		a.calls(b)
		a.after(b)
	}
	return a.found
}

func (a *auditor) need(holds bool, law, node int, how string) {
	if !holds && a.found == nil {
		a.found = &breach{law, a.step, a.outline[node].title + " " + how}
	}
}

func (a *auditor) event(b beat, at int) {
	e, n := b.events[at], a.outline[b.events[at].Node]
	is := func(kind engine.EventKind, node int) func(engine.Event) bool {
		return func(other engine.Event) bool { return other.Kind == kind && other.Node == node }
	}
	if e.Kind == engine.EventStart {
		a.need(!a.open[e.Node], 3, e.Node, "started again before it had ended")
		a.need(n.Parent < 0 || a.open[n.Parent], 4, e.Node, "started while its parent was not running")
		a.need(n.belowCustom || !slices.ContainsFunc(b.events[:at], is(engine.EventEnd, e.Node)), 7, e.Node, "finished and started again in one tick")
		a.open[e.Node] = true
		return
	}
	a.need(a.open[e.Node], 3, e.Node, fmt.Sprintf("was not running at its %v", e.Kind))
	for child := range a.outline {
		switch {
		case a.outline[child].Parent != e.Node || !a.open[child]:
		case e.Kind == engine.EventHalt && slices.ContainsFunc(b.events[at:], is(engine.EventHalt, child)):
			a.need(false, 1, e.Node, "was halted before its child "+a.outline[child].title)
		default:
			a.need(!b.trace[child].Running, 2, child, "is still running after its parent ended")
			a.need(false, 3, child, "stopped running with no end and no halt")
		}
	}
	a.open[e.Node] = false
	if at == 0 || e.Kind != engine.EventHalt {
		return
	}
	// A custom node may halt its children one by one in any order.
	chosen := e.Cause == engine.CausePreempted && !isBuiltIn(a.outline[e.By].Type)
	if last := b.events[at-1]; last.Kind == engine.EventHalt && last.By == e.By && last.Cause == e.Cause && !chosen {
		a.need(e.Node > last.Node || a.below(last.Node, e.Node), 1, e.Node, "was halted after "+a.outline[last.Node].title+", which is to its right")
	}
}

func (a *auditor) calls(b beat) {
	ticked, hooks := make([]int, len(a.outline)), make([]int, len(a.outline))
	for _, c := range b.calls {
		switch c.kind {
		case engine.CallLeaf:
			ticked[c.node]++
			a.need(ticked[c.node] == 1 || a.outline[c.node].belowCustom, 7, c.node, "was called twice in one tick")
		case engine.CallHalt:
			hooks[c.node]++
		}
	}
	for _, e := range b.events {
		if e.Kind == engine.EventHalt {
			hooks[e.Node]--
		}
	}
	for node, extra := range hooks {
		a.need(extra == 0 || a.outline[node].Type != "action", 3, node, "did not have its halt hook called once for each halt")
	}
}

func (a *auditor) after(b beat) {
	for node, line := range b.trace {
		parent := a.outline[node].Parent
		a.need(!line.Running || parent < 0 || b.trace[parent].Running, 4, node, "is running while its parent is not")
		a.need(line.Running == a.open[node], 3, node, "is running by one of the trace and the events, and not by the other")
		a.need(!b.reset || !line.Running, 5, node, "is running after a reset")
	}
	if slices.ContainsFunc(b.freshState, func(ticks int) bool { return ticks != 0 }) {
		a.need(false, 2, slices.IndexFunc(a.outline, func(n outlineNode) bool { return n.Type == probeType }), "started with the State of an earlier run")
	}
}
