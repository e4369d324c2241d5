package engine_test

import (
	"encoding/json"
	"flag"
	"os"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/engine"
)

// TestMain makes the properties repeatable. The command line still wins: -rapid.seed=0 picks a random seed.
func TestMain(m *testing.M) {
	defaults := map[string]string{"rapid.seed": "1681", "rapid.checks": "500", "rapid.nofailfile": "true"}
	for name, value := range defaults {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// palette is the types that a random tree is made of. A type given twice is drawn more often.
type palette struct{ leaves, inner []string }

var (
	builtIns = palette{
		[]string{"action", "condition", "action", "wait", "waitFor"},
		[]string{
			"reactiveSelector", "reactiveSequence", "sequence", "selector", "parallel", "invert", "succeed", "finally",
			"timeout", "cooldown", "repeat", "retry", "chance", "reactiveSelector", "reactiveSequence", "sequence",
			"randomSelector",
		},
	}
	everything = palette{
		append([]string{"action", "count"}, builtIns.leaves...),
		append([]string{"reactiveSelector", "race", "shuffle", "twice", "try"}, builtIns.inner...),
	}
	// junctions compile to jumps, where most can go wrong.
	junctions = palette{
		[]string{"action", "condition"},
		[]string{"reactiveSelector", "reactiveSequence", "sequence", "selector", "invert", "succeed", "try"},
	}
	stateless = palette{[]string{"action", "condition"}, []string{"reactiveSequence", "reactiveSelector", "invert"}}
)

// evenly draws without rapid's lean towards the first few values.
func evenly[T any](t *rapid.T, label string, values ...T) T {
	return values[rapid.Uint32().Draw(t, label)*2654435761>>16%uint32(len(values))]
}

func (p palette) draw(t *rapid.T, depth int) *engine.Spec {
	types := p.inner
	if depth == 0 || evenly(t, "leaf", true, false, false, false, false) {
		types = p.leaves
	}
	return p.drawOfType(t, evenly(t, "type", types...), depth)
}

func (p palette) drawOfType(t *rapid.T, nodeType string, depth int) *engine.Spec {
	s := &engine.Spec{Type: nodeType}
	drawValues(t, s)
	switch s.Type {
	case "action", "condition", "wait", "waitFor", "count":
	case "sequence", "selector", "reactiveSequence", "reactiveSelector", "parallel", "race", "shuffle",
		"randomSelector":
		for range evenly(t, "children", 1, 2, 2, 3, 3) {
			s.Children = append(s.Children, p.draw(t, depth-1))
		}
	default:
		s.Child = p.draw(t, depth-1)
	}
	if s.Type == "randomSelector" && rapid.Bool().Draw(t, "weighted") {
		drawWeights(t, s)
	}
	return s
}

func drawWeights(t *rapid.T, s *engine.Spec) {
	var weights []int
	for range s.Children {
		weights = append(weights, evenly(t, "weight", 1, 0, 2, 5))
	}
	list, err := json.Marshal(weights)
	must(t, err)
	s.Params = map[string]json.RawMessage{"weights": list}
}

func drawValues(t *rapid.T, s *engine.Spec) {
	switch s.Type {
	case "action", "condition", "waitFor":
		s.Name = evenly(t, "name", leafNames...)
	case "wait", "timeout":
		s.Duration = evenly(t, "duration", durations...)
	case "cooldown":
		s.Duration = evenly(t, "duration", durations...)
		s.From = evenly(t, "from", "", engine.FromEnd, engine.FromStart, engine.FromSuccess)
	case "repeat", "retry":
		s.Times = evenly(t, "times", 1, 2, 3, engine.Forever)
	case "parallel":
		s.Succeed = evenly(t, "succeed", nil, nil, new(0), new(1), new(2), new(9))
		s.Fail = evenly(t, "fail", nil, nil, new(0), new(2), new(engine.All))
	case "reactiveSequence", "reactiveSelector":
		s.HaltFirst = rapid.Bool().Draw(t, "haltFirst")
	case "finally":
		s.Cleanup = evenly(t, "cleanup", leafNames...)
	case "chance":
		s.P = evenly(t, "p", 1, 0, 0.5, 0.8)
	}
}

// treeSource draws a random tree.
type treeSource func(*rapid.T) *engine.Spec

func (p palette) tree(t *rapid.T) *engine.Spec {
	return logged(t, p.draw(t, evenly(t, "depth", 1, 2, 3, 3, 4, 4, 5)))
}

// treesWith draws small trees with a node of the type: at the root, or after a guard that can halt it.
func (p palette) treesWith(nodeType string) treeSource {
	return func(t *rapid.T) *engine.Spec {
		root := p.drawOfType(t, nodeType, 1)
		if rapid.Bool().Draw(t, "guarded") {
			guard := p.drawOfType(t, "condition", 0)
			root = &engine.Spec{Type: "reactiveSequence", Children: []*engine.Spec{guard, root}}
		}
		return logged(t, root)
	}
}

func logged(t *rapid.T, spec *engine.Spec) *engine.Spec {
	text, _ := json.Marshal(spec)
	t.Logf("tree: %s", text)
	return spec
}

func drawScripts(t *rapid.T) map[string][]engine.Status {
	scripts := map[string][]engine.Status{}
	for _, name := range leafNames {
		for range evenly(t, "answers", 1, 2, 3, 5) {
			scripts[name] = append(scripts[name], evenly(t, "answer", success, failure, running))
		}
	}
	t.Logf("scripts: %v", scripts)
	return scripts
}

// drawSteps draws ticks whose times differ by the given jumps, with resets and mishaps among them.
func drawSteps(t *rapid.T, jumps ...time.Duration) []step {
	var steps []step
	var now time.Duration
	for range evenly(t, "steps", 1, 2, 3, 8, 16, 24) {
		now += evenly(t, "jump", jumps...)
		s := step{Now: now, Mishaps: map[int]mishap{}}
		switch evenly(t, "accident", 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 2) {
		case 1:
			s.Reset = true
			s.Mishaps[evenly(t, "call", 9, 0, 1)] = evenly(t, "mishap", panics, resets)
		case 2:
			for range evenly(t, "mishaps", 1, 2, 3) {
				call := evenly(t, "call", 0, 1, 2, 3, 4)
				s.Mishaps[call] = evenly(t, "mishap", panics, panics, resets, resetsAndPanics)
			}
		}
		steps = append(steps, s)
	}
	t.Logf("steps: %v", steps)
	return steps
}

var (
	durations = []time.Duration{0, ms / 2, ms, 2 * ms, 3 * ms, 5 * ms}
	forwards  = []time.Duration{ms, ms, 0, ms / 2, 2 * ms}
	anyWay    = append([]time.Duration{ms, ms, -3 * ms}, forwards...)
)

func build(t *rapid.T, spec *engine.Spec) *engine.Tree[*world] {
	tree, err := worldRegistry().Build(spec)
	if err != nil {
		t.Fatalf("the tree does not build: %v", err)
	}
	return tree
}
