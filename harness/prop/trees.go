package prop

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/source"
)

// Grammar names the custom node types and the ports that random trees may have.
type Grammar struct {
	Decorators []string // each has one child
	Composites []string // each has one to three

	// Ports are those that any condition or action may have. Each is left out, or is 0, 1 or 2.
	// Such leaves need [engine.WithPorts], as a registry's plain functions take no ports.
	Ports []string
}

const (
	leafNames = 3 // how many conditions there are, and how many actions
	treeDepth = 4 // levels below the root
)

func conditionName(i int) string { return fmt.Sprint("c", i) }
func actionName(i int) string    { return fmt.Sprint("a", i) }

// The built-in types. One that is listed twice is drawn twice as often.
var (
	leafTypes      = []string{"action", "action", "condition", "wait"}
	compositeTypes = []string{
		"sequence", "selector", "reactiveSequence", "reactiveSelector", "parallel", "randomSelector",
	}
	decoratorTypes = []string{"invert", "succeed", "repeat", "retry", "cooldown", "timeout", "finally", "chance"}
)

// isBuiltIn reports whether the engine has a type of this name, in any spelling.
func isBuiltIn(name string) bool {
	builtIn := slices.Concat(leafTypes, compositeTypes, decoratorTypes, []string{"tree"})
	return slices.ContainsFunc(builtIn, func(typ string) bool { return source.Fold(typ) == source.Fold(name) })
}

// The settings of nodes. Rapid shrinks towards the first value of each.
var (
	leafNumbers    = rapid.IntRange(0, leafNames-1)
	durations      = rapid.SampledFrom([]time.Duration{100 * time.Millisecond, 0, 250 * time.Millisecond, time.Second})
	passCounts     = rapid.SampledFrom([]int{1, 2, 3, engine.Forever})
	probabilities  = rapid.SampledFrom([]float64{1, 0.5, 0})
	cooldownStarts = rapid.SampledFrom([]engine.From{"", engine.FromStart, engine.FromSuccess})
	weights        = rapid.SampledFrom([]int{1, 3, 0})
	thresholds     = rapid.Ptr(rapid.IntRange(0, 4), true)          // or nil, for the default
	portValues     = rapid.SampledFrom([]string{"", "0", "1", "2"}) // "" leaves the port out
)

// Trees generates valid trees of every built-in node and the grammar's, at most
// five levels deep. The conditions are named c0, c1 and c2, and the actions a0, a1 and a2.
func Trees(grammar Grammar) *rapid.Generator[*engine.Spec] {
	custom := slices.Concat(grammar.Decorators, grammar.Composites)
	composites := slices.DeleteFunc(slices.Clone(compositeTypes), grammar.has)
	weighted := slices.Concat(leafTypes, slices.Repeat(composites, 2), decoratorTypes, slices.Repeat(custom, 3))
	types := rapid.SampledFrom(weighted)
	trees := grammar.nodes(rapid.SampledFrom(leafTypes), nil)
	for range treeDepth {
		trees = grammar.nodes(types, trees)
	}
	return trees
}

// has reports whether a type is the grammar's own, which wins over a built-in type of that name.
func (g Grammar) has(typ string) bool {
	return slices.Contains(g.Decorators, typ) || slices.Contains(g.Composites, typ)
}

// nodes generates nodes of some types, with children from below.
func (g Grammar) nodes(
	types *rapid.Generator[string], below *rapid.Generator[*engine.Spec],
) *rapid.Generator[*engine.Spec] {
	return rapid.Custom(func(t *rapid.T) *engine.Spec {
		s := &engine.Spec{Type: types.Draw(t, "type")}
		switch {
		case slices.Contains(compositeTypes, s.Type) && !g.has(s.Type) || slices.Contains(g.Composites, s.Type):
			s.Children = rapid.SliceOfN(below, 1, 3).Draw(t, "children")
		case !slices.Contains(leafTypes, s.Type):
			s.Child = below.Draw(t, "child")
		}
		if !g.has(s.Type) {
			drawSettings(t, s)
		}
		if s.Type == "condition" || s.Type == "action" {
			s.Ports = g.drawPorts(t)
		}
		return s
	})
}

// drawPorts returns nil if it leaves every port out.
func (g Grammar) drawPorts(t *rapid.T) map[string]json.RawMessage {
	ports := map[string]json.RawMessage{}
	for _, port := range g.Ports {
		if value := portValues.Draw(t, port); value != "" {
			ports[port] = json.RawMessage(value)
		}
	}
	if len(ports) == 0 {
		return nil
	}
	return ports
}

// drawSettings fills in the keys that a node's type has, apart from its children.
func drawSettings(t *rapid.T, s *engine.Spec) {
	switch s.Type {
	case "condition":
		s.Name = conditionName(leafNumbers.Draw(t, "name"))
	case "action":
		s.Name = actionName(leafNumbers.Draw(t, "name"))
	case "finally":
		s.Cleanup = actionName(leafNumbers.Draw(t, "name"))
	case "wait", "timeout":
		s.Duration = durations.Draw(t, "ms")
	case "cooldown":
		s.Duration = durations.Draw(t, "ms")
		s.From = cooldownStarts.Draw(t, "from")
	case "randomSelector":
		drawWeights(t, s)
	case "repeat", "retry":
		s.Times = passCounts.Draw(t, "times")
	case "chance":
		s.P = probabilities.Draw(t, "p")
	case "reactiveSequence", "reactiveSelector":
		s.HaltFirst = rapid.Bool().Draw(t, "haltFirst")
	case "parallel":
		s.Succeed = thresholds.Draw(t, "succeed")
		s.Fail = thresholds.Draw(t, "fail")
	}
}

// drawWeights gives a randomSelector weights, unless they come out all 0 or all 1.
func drawWeights(t *rapid.T, s *engine.Spec) {
	drawn := rapid.SliceOfN(weights, len(s.Children), len(s.Children)).Draw(t, "weights")
	if slices.Max(drawn) > 1 || slices.Min(drawn) != slices.Max(drawn) {
		list, _ := json.Marshal(drawn) // a list of numbers cannot fail
		s.Params = map[string]json.RawMessage{"weights": list}
	}
}

// Answers generates a short list of an action's answers. For a condition, pass
// the statuses to choose from: engine.Success and engine.Failure.
func Answers(from ...engine.Status) *rapid.Generator[[]engine.Status] {
	if len(from) == 0 {
		from = []engine.Status{engine.Running, engine.Success, engine.Failure}
	}
	return rapid.SliceOfN(rapid.SampledFrom(from), 1, 6)
}
