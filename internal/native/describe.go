package native

import (
	"cmp"
	"strconv"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
)

// describeNode returns all of a node that follows from its own spec.
func describeNode(spec *engine.Spec, row nodeType) shape.Node {
	n := shape.Node{
		Kind:      row.kind,
		Type:      spec.Type,
		Name:      spec.Name,
		ID:        leafOf(spec).name,
		NoLint:    spec.NoLint,
		Decorates: spec.Child != nil,
		HaltFirst: spec.HaltFirst,
		Succeed:   shape.Unset,
		Fail:      shape.Unset,
	}
	if row.show != nil {
		row.show(&n, spec)
	}
	if spec.HaltFirst {
		addPort(&n, "haltFirst", "true")
	}
	addPorts(&n, spec.Ports)
	addPorts(&n, spec.Params)
	return n
}

func addPort(n *shape.Node, name, value string) {
	n.Ports = append(n.Ports, shape.Port{Name: name, Value: value})
}

func showDuration(n *shape.Node, spec *engine.Spec) {
	n.Duration = spec.Duration
	n.HasDuration = true
	n.HasTimer = n.Duration > 0
	addPort(n, "ms", expr.OfNumber(expr.Milliseconds(spec.Duration)).String())
}

func showWait(n *shape.Node, spec *engine.Spec) {
	showDuration(n, spec)
	n.Never = shape.Failure
}

func showReactive(n *shape.Node, _ *engine.Spec) { n.Reactive = true }

func showThresholds(n *shape.Node, spec *engine.Spec) {
	if spec.Succeed != nil {
		n.Succeed = *spec.Succeed
		addPort(n, "succeed", countText(n.Succeed))
	}
	if spec.Fail != nil {
		n.Fail = *spec.Fail
		addPort(n, "fail", countText(n.Fail))
	}
}

func showSucceed(n *shape.Node, _ *engine.Spec) { n.Never = shape.Failure }

// showLoop shows a loop that gives some answer after its last pass. An endless loop never gives it.
func showLoop(afterLastPass shape.Status) func(*shape.Node, *engine.Spec) {
	return func(n *shape.Node, spec *engine.Spec) {
		n.AfterLastPass = afterLastPass
		if spec.Times == engine.Forever {
			n.Never = afterLastPass
			n.RepeatsForEver = afterLastPass == shape.Success
		} else if afterLastPass == shape.Success {
			n.Repeats = spec.Times
		}
		addPort(n, "times", countText(spec.Times))
	}
}

func showCleanup(n *shape.Node, spec *engine.Spec) { addPort(n, "cleanup", spec.Cleanup) }

func showChance(n *shape.Node, spec *engine.Spec) {
	n.P = spec.P
	addPort(n, "p", expr.OfNumber(spec.P).String())
}

// showCustom makes a custom node without children an action, so that a script can answer for it.
func showCustom(n *shape.Node, spec *engine.Spec) {
	if len(childrenOf(spec)) == 0 {
		n.Kind = shape.Action
		showCustomLeaf(n, spec)
	}
}

func showCustomLeaf(n *shape.Node, spec *engine.Spec) { n.ID = cmp.Or(spec.Name, spec.Type) }

// countText writes a count as a tree file does.
func countText(n int) string {
	if n == engine.Forever {
		return "Infinity"
	}
	return strconv.Itoa(n)
}
