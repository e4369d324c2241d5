package native

import (
	"strings"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// nodeType is what the harness knows about one type of node.
type nodeType struct {
	// kind is the family by which explanations and lint treat it.
	kind shape.Kind
	// calls returns the condition or action that the node calls. It is nil if the type calls none.
	calls func(*engine.Spec) leaf
	// show fills in the node's settings and ports. It is nil if the type has none.
	show func(*shape.Node, *engine.Spec)
	// outcomes works out how soon the node can give each answer. Every type has one.
	outcomes func(a analysis, node int, within limits) earliest
	// edits adds the type's own mutations to those that every node has. It is nil if there are none.
	edits func(*editor)
}

// builtInTypes has a row for each of the engine's node types, under the engine's spelling.
// The tests in types_test.go fail for a type that has no row, or an incomplete one.
var builtInTypes = map[string]nodeType{
	"condition": {
		kind:     shape.Condition,
		calls:    func(s *engine.Spec) leaf { return leaf{name: s.Name, condition: true} },
		outcomes: analysis.leaf,
		edits:    conditionEdits,
	},
	"action": {
		kind:     shape.Action,
		calls:    func(s *engine.Spec) leaf { return leaf{name: s.Name} },
		outcomes: analysis.leaf,
	},
	"wait": {
		kind:     shape.Wait,
		show:     showWait,
		outcomes: analysis.wait,
		edits:    durationEdits,
	},
	"sequence": {
		kind:     shape.Sequence,
		outcomes: analysis.sequence,
		edits:    retypeEdits(retypes{opposite: "selector", twin: "reactiveSequence"}),
	},
	"selector": {
		kind:     shape.Selector,
		outcomes: analysis.selector,
		edits:    retypeEdits(retypes{opposite: "sequence", twin: "reactiveSelector"}),
	},
	"reactiveSequence": {
		kind:     shape.Sequence,
		show:     showReactive,
		outcomes: analysis.sequence,
		edits:    retypeEdits(retypes{opposite: "reactiveSelector", twin: "sequence"}),
	},
	"reactiveSelector": {
		kind:     shape.Selector,
		show:     showReactive,
		outcomes: analysis.selector,
		edits:    retypeEdits(retypes{opposite: "reactiveSequence", twin: "selector"}),
	},
	"randomSelector": {
		kind:     shape.RandomSelector,
		show:     showWeights,
		outcomes: analysis.randomSelector,
		edits:    randomSelectorEdits,
	},
	"parallel": {
		kind:     shape.Parallel,
		show:     showThresholds,
		outcomes: analysis.parallel,
		edits:    parallelEdits,
	},
	"invert": {
		kind:     shape.Invert,
		outcomes: analysis.invert,
		edits:    invertEdits,
	},
	"succeed": {
		kind:     shape.Other,
		show:     showSucceed,
		outcomes: analysis.succeed,
		edits:    succeedEdits,
	},
	"repeat": {
		kind:     shape.Loop,
		show:     showLoop(shape.Success),
		outcomes: analysis.repeat,
		edits:    loopEdits(shape.CanSucceed),
	},
	"retry": {
		kind:     shape.Loop,
		show:     showLoop(shape.Failure),
		outcomes: analysis.retry,
		edits:    loopEdits(shape.CanFail),
	},
	"timeout": {
		kind:     shape.Timeout,
		show:     showDuration,
		outcomes: analysis.timeout,
		edits:    timeoutEdits,
	},
	"cooldown": {
		kind:     shape.Cooldown,
		show:     showCooldown,
		outcomes: analysis.cooldown,
		edits:    cooldownEdits,
	},
	"finally": {
		kind:     shape.Finally,
		calls:    func(s *engine.Spec) leaf { return leaf{name: s.Cleanup} },
		show:     showCleanup,
		outcomes: analysis.child,
		edits:    actsAloneEdits,
	},
	"chance": {
		kind:     shape.Chance,
		show:     showChance,
		outcomes: analysis.chance,
		edits:    chanceEdits,
	},
}

// customType is the row for every type that the user defines.
var customType = nodeType{
	kind:     shape.Other,
	show:     showCustom,
	outcomes: analysis.custom,
	edits:    actsAloneEdits,
}

// customConditionType is the row for a custom leaf that says it is a condition.
var customConditionType = nodeType{
	kind:     shape.Condition,
	show:     showCustomLeaf,
	outcomes: analysis.leaf,
	edits:    conditionEdits,
}

// subtreeType marks a reference to a subtree. That is not a node, so it has no row.
const subtreeType = "tree"

// nodeKeys is every key that a built-in node can have, folded.
var nodeKeys = strings.Fields(
	"type name nolint child children ms times p cleanup succeed fail haltfirst from weights ports $schema")

// foldedTypes is builtInTypes by folded name, for specs that may spell a type in any way.
var foldedTypes = foldNames(builtInTypes)

func foldNames(types map[string]nodeType) map[string]nodeType {
	folded := make(map[string]nodeType, len(types))
	for name, row := range types {
		folded[source.Fold(name)] = row
	}
	return folded
}

// typeOf returns the row for a spec whose type has the engine's spelling.
func typeOf(spec *engine.Spec) nodeType {
	if row, builtIn := builtInTypes[spec.Type]; builtIn {
		return row
	}
	if row, isStandIn := standInRows[spec.Type]; isStandIn {
		return row
	}
	return customType
}

// rowOf returns the row for a compiled node. A custom type may have the name of a built-in one.
func rowOf(info engine.NodeInfo, spec *engine.Spec) nodeType {
	_, isStandIn := standInRows[spec.Type]
	switch {
	case !info.Custom && spec.Type == waitForName:
		return waitForType
	case !info.Custom || isStandIn:
		return typeOf(spec)
	case info.Condition:
		return customConditionType
	default:
		return customType
	}
}

// leaf names a condition or an action in a registry.
type leaf struct {
	name      string
	condition bool
}

// leafOf returns the condition or action that a node calls, or the zero leaf.
func leafOf(spec *engine.Spec) leaf {
	calls := foldedTypes[source.Fold(spec.Type)].calls
	if calls == nil {
		return leaf{}
	}
	return calls(spec)
}

func isSubtree(spec *engine.Spec) bool { return source.Fold(spec.Type) == subtreeType }
