package native

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
)

var kinds = map[string]shape.Kind{
	"condition": shape.Condition, "action": shape.Action, "wait": shape.Wait,
	"sequence": shape.Sequence, "reactiveSequence": shape.Sequence,
	"selector": shape.Selector, "reactiveSelector": shape.Selector,
	"parallel": shape.Parallel, "invert": shape.Invert, "succeed": shape.Other,
	"repeat": shape.Loop, "retry": shape.Loop, "timeout": shape.Timeout,
	"cooldown": shape.Cooldown, "chance": shape.Chance, "finally": shape.Finally,
}

var afterLastPass = map[string]shape.Status{"repeat": shape.Success, "retry": shape.Failure}

func describeNode(spec *engine.Spec) shape.Node {
	kind, builtIn := kinds[spec.Type]
	n := shape.Node{
		Kind: kind, Type: spec.Type, Name: spec.Name, ID: leafOf(spec).name, NoLint: spec.NoLint,
		Decorates: spec.Child != nil, Reactive: builtIn && strings.HasPrefix(spec.Type, "reactive"),
		Duration: spec.Duration, P: spec.P, Succeed: shape.Unset, Fail: shape.Unset,
		Never: neverAnswered(spec), HaltFirst: spec.HaltFirst, AfterLastPass: afterLastPass[spec.Type],
	}
	port := func(name, value string) { n.Ports = append(n.Ports, shape.Port{Name: name, Value: value}) }
	switch kind {
	case shape.Wait, shape.Timeout, shape.Cooldown:
		n.HasDuration = true
		port("ms", expr.OfNumber(expr.Milliseconds(spec.Duration)).String())
	case shape.Loop:
		port("times", count(spec.Times))
	case shape.Chance:
		port("p", expr.OfNumber(spec.P).String())
	case shape.Finally:
		port("cleanup", spec.Cleanup)
	}
	if spec.Succeed != nil {
		n.Succeed = *spec.Succeed
		port("succeed", count(n.Succeed))
	}
	if spec.Fail != nil {
		n.Fail = *spec.Fail
		port("fail", count(n.Fail))
	}
	if spec.HaltFirst {
		port("haltFirst", "true")
	}
	for _, key := range slices.Sorted(maps.Keys(spec.Params)) {
		port(key, string(spec.Params[key]))
	}
	if !builtIn && len(childrenOf(spec)) == 0 {
		n.Kind, n.ID = shape.Action, spec.Name
		if n.ID == "" {
			n.ID = spec.Type
		}
	}
	return n
}

// neverAnswered returns the answer that a node's type and settings rule out, or 0.
func neverAnswered(spec *engine.Spec) shape.Status {
	endless := spec.Times == engine.Forever
	switch {
	case spec.Type == "wait", spec.Type == "succeed", spec.Type == "retry" && endless:
		return shape.Failure
	case spec.Type == "repeat" && endless:
		return shape.Success
	}
	return 0
}

func count(n int) string {
	if n == engine.Forever {
		return "Infinity"
	}
	return strconv.Itoa(n)
}
