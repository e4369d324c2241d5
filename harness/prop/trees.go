package prop

import (
	"fmt"
	"slices"
	"time"

	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/engine"
)

// Grammar names the custom node types that random trees may have.
type Grammar struct {
	Decorators []string // each has one child
	Composites []string // each has one to three
}

const (
	leafNames = 3
	treeDepth = 4
)

var (
	leafTypes      = []string{"action", "action", "condition", "wait"}
	compositeTypes = []string{"sequence", "selector", "reactiveSequence", "reactiveSelector", "parallel"}
	decoratorTypes = []string{"invert", "succeed", "repeat", "retry", "cooldown", "timeout", "finally", "chance"}
	durations      = rapid.SampledFrom([]time.Duration{100 * time.Millisecond, 0, 250 * time.Millisecond, time.Second})
)

// Trees generates valid trees of every built-in node and the grammar's, at most
// five levels deep. The conditions are named c0, c1 and c2, and the actions a0, a1 and a2.
func Trees(grammar Grammar) *rapid.Generator[*engine.Spec] {
	custom := slices.Concat(grammar.Decorators, grammar.Composites)
	types := rapid.SampledFrom(slices.Concat(leafTypes, compositeTypes, compositeTypes, decoratorTypes, custom, custom, custom))
	trees := nodes(rapid.SampledFrom(leafTypes), nil, grammar)
	for range treeDepth {
		trees = nodes(types, trees, grammar)
	}
	return trees
}

func nodes(types *rapid.Generator[string], below *rapid.Generator[*engine.Spec], grammar Grammar) *rapid.Generator[*engine.Spec] {
	return rapid.Custom(func(t *rapid.T) *engine.Spec {
		s := &engine.Spec{Type: types.Draw(t, "type")}
		switch {
		case slices.Contains(compositeTypes, s.Type) || slices.Contains(grammar.Composites, s.Type):
			s.Children = rapid.SliceOfN(below, 1, 3).Draw(t, "children")
		case !slices.Contains(leafTypes, s.Type):
			s.Child = below.Draw(t, "child")
		}
		name := func(prefix string) string { return fmt.Sprint(prefix, rapid.IntRange(0, leafNames-1).Draw(t, "name")) }
		switch s.Type {
		case "action", "condition":
			s.Name = name(s.Type[:1])
		case "finally":
			s.Cleanup = name("a")
		case "wait", "timeout", "cooldown":
			s.Duration = durations.Draw(t, "ms")
		case "repeat", "retry":
			s.Times = rapid.SampledFrom([]int{1, 2, 3, engine.Forever}).Draw(t, "times")
		case "chance":
			s.P = rapid.SampledFrom([]float64{1, 0.5, 0}).Draw(t, "p")
		case "reactiveSequence", "reactiveSelector":
			s.HaltFirst = rapid.Bool().Draw(t, "haltFirst")
		case "parallel":
			threshold := rapid.Ptr(rapid.IntRange(0, 4), true)
			s.Succeed, s.Fail = threshold.Draw(t, "succeed"), threshold.Draw(t, "fail")
		}
		return s
	})
}

// Answers generates a short list of an action's answers. For a condition, pass
// the statuses to choose from: engine.Success and engine.Failure.
func Answers(from ...engine.Status) *rapid.Generator[[]engine.Status] {
	if len(from) == 0 {
		from = []engine.Status{engine.Running, engine.Success, engine.Failure}
	}
	return rapid.SliceOfN(rapid.SampledFrom(from), 1, 6)
}
