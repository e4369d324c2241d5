package engine_test

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/engine/pure"
)

func same[T any](t *rapid.T, step int, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("step %d: %s\n got %+v\nwant %+v", step+1, what, got, want)
	}
}

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func agreesWithModel(trees treeSource) func(*rapid.T) {
	return func(t *rapid.T) {
		spec, scripts, seed := trees(t), drawScripts(t), rapid.Uint64().Draw(t, "seed")
		tree, m := build(t, spec), newModel(spec, newWorld(scripts), seed)
		plain, watched := newPlayer(tree, scripts, seed), newPlayer(tree, scripts, seed).observed()
		intercepted, late := newPlayer(tree, scripts, seed), newPlayer(tree, scripts, seed)
		intercepted.agent.Intercept(engine.Call[*world].Proceed)
		for i, s := range drawSteps(t, anyWay...) {
			switch i % 4 {
			case 0:
				late.agent.Observe(nil)
			case 2:
				late.observed()
			}
			want := m.play(m, s)
			for _, player := range []*player{watched, plain, intercepted, late} {
				same(t, i, "outcome", player.take(s), want)
				sameTrace(t, i, tree, player.agent.Trace(), m)
			}
			same(t, i, "events", watched.events, m.events)
			if i%4 >= 2 {
				same(t, i, "events of a late observer", late.events, m.events)
			}
		}
	}
}

func sameTrace(t *rapid.T, step int, tree *engine.Tree[*world], trace engine.Trace, m *model) {
	for index, line := range trace {
		same(t, step, tree.Path(index)+" runs", line.Running, m.nodes[index].running)
		// What the nodes above a panic show is not specified.
		if !m.panicked {
			same(t, step, tree.Path(index)+" in the trace", line.Status, m.nodes[index].answered)
		}
	}
}

func TestAgreesWithModel(t *testing.T) {
	t.Run("built-in nodes", rapid.MakeCheck(agreesWithModel(builtIns.tree)))
	t.Run("with custom nodes", rapid.MakeCheck(agreesWithModel(everything.tree)))
	t.Run("junctions", rapid.MakeCheck(agreesWithModel(junctions.tree)))
}

// Laws 1 to 4 are read off the events alone, so a mistake shared with the model cannot hide them.
func TestEventsKeepTheLaws(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree := build(t, everything.tree(t))
		p, open := newPlayer(tree, drawScripts(t), 1).observed(), make([]bool, tree.Len())
		for i, s := range drawSteps(t, anyWay...) {
			p.take(s)
			for _, e := range p.events {
				same(t, i, "running before its "+e.Kind.String(), open[e.Node], e.Kind != engine.EventStart)
				open[e.Node] = e.Kind == engine.EventStart
				if orphan, found := runsWithoutParent(tree, open); found {
					t.Fatalf("step %d: %s runs without its parent after %+v", i+1, tree.Path(orphan), e)
				}
			}
			for index, line := range p.agent.Trace() {
				same(t, i, tree.Path(index)+" runs", line.Running, open[index])
			}
		}
	})
}

func runsWithoutParent(tree *engine.Tree[*world], open []bool) (index int, found bool) {
	for index := 1; index < tree.Len(); index++ {
		if open[index] && !open[tree.Node(index).Parent] {
			return index, true
		}
	}
	return 0, false
}

func TestResetAgentBehavesAsNew(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree, scripts := build(t, everything.tree(t)), drawScripts(t)
		used, fresh := newPlayer(tree, scripts, 1), newPlayer(tree, scripts, 2)
		for _, s := range drawSteps(t, anyWay...) {
			used.take(s)
		}
		used.take(step{Reset: true})
		used.agent.Seed(2, 1)
		clear(used.calls)
		for i, s := range drawSteps(t, anyWay...) {
			same(t, i, "outcome", used.take(s), fresh.take(s))
			same(t, i, "trace", used.agent.Trace(), fresh.agent.Trace())
		}
	})
}

func pureTwin(s *engine.Spec) pure.Node[*world] {
	var children []pure.Node[*world]
	for _, child := range s.Children {
		children = append(children, pureTwin(child))
	}
	switch s.Type {
	case "condition":
		return pure.Condition(func(w *world) bool { return w.leaf(s.Name) == success })
	case "action":
		return pure.Action(func(w *world) engine.Status { return w.leaf(s.Name) })
	case "invert":
		return pure.Inverter(pureTwin(s.Child))
	case "reactiveSequence":
		return pure.Sequence(children...)
	default:
		return pure.Selector(children...)
	}
}

func TestPureTreesEqualTheirReactiveTwins(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec, scripts, registry := stateless.tree(t), drawScripts(t), worldRegistry()
		registry.OnHalt = nil
		reactive, twin, w := newPlayer(engine.Must(registry.Build(spec)), scripts, 0), pureTwin(spec), newWorld(scripts)
		for i := range 12 {
			w.log = nil
			status := twin(w)
			same(t, i, "outcome", outcome{Status: status, Log: w.log}, reactive.take(step{}))
		}
	})
}

func behaveAlike(t *rapid.T, one, other *engine.Spec) {
	scripts := drawScripts(t)
	a, b := newPlayer(build(t, one), scripts, 1), newPlayer(build(t, other), scripts, 1)
	for i, s := range drawSteps(t, anyWay...) {
		same(t, i, "outcome", a.take(s), b.take(s))
	}
}

func inverted(s *engine.Spec) *engine.Spec { return &engine.Spec{Type: "invert", Child: s} }

func TestDoubleInversionChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec := everything.tree(t)
		behaveAlike(t, inverted(inverted(spec)), spec)
	})
}

func TestDeMorgan(t *testing.T) {
	duals := map[string]string{
		"sequence": "selector", "selector": "sequence",
		"reactiveSequence": "reactiveSelector", "reactiveSelector": "reactiveSequence",
	}
	rapid.Check(t, func(t *rapid.T) {
		one := &engine.Spec{Type: evenly(t, "type", slices.Sorted(maps.Keys(duals))...)}
		one.HaltFirst = len(one.Type) > len("sequence") && rapid.Bool().Draw(t, "haltFirst")
		dual := &engine.Spec{Type: duals[one.Type], HaltFirst: one.HaltFirst}
		for range evenly(t, "children", 1, 2, 3) {
			child := everything.tree(t)
			one.Children, dual.Children = append(one.Children, child), append(dual.Children, inverted(child))
		}
		behaveAlike(t, inverted(one), dual)
	})
}

func TestSpecSurvivesJSON(t *testing.T) { rapid.Check(t, specSurvivesJSON(everything.tree)) }

func specSurvivesJSON(trees treeSource) func(*rapid.T) {
	return func(t *rapid.T) {
		spec := &engine.Spec{
			Type: "timeout", Name: rapid.String().Draw(t, "name"), Child: trees(t),
			Duration: time.Duration(rapid.Int64Min(0).Draw(t, "duration")),
		}
		text, err := json.Marshal(spec)
		must(t, err)
		var read engine.Spec
		must(t, json.Unmarshal(text, &read))
		same(t, 0, "the spec read back", &read, spec)
		same(t, 0, "the tree's own spec", build(t, &read).Spec(), spec)
	}
}

// copier copies an agent, to one of the given tree if it can.
type copier func(*rapid.T, *engine.Tree[*world], *engine.Agent[*world]) *engine.Agent[*world]

// copyChangesNothing replaces one of two like agents with a copy before every step.
func copyChangesNothing(trees treeSource, copyOf copier) func(*rapid.T) {
	return func(t *rapid.T) {
		spec, scripts, observe := trees(t), drawScripts(t), rapid.Bool().Draw(t, "observe")
		kept, copied := newPlayer(build(t, spec), scripts, 7), newPlayer(build(t, spec), scripts, 7)
		rebuilt := build(t, spec)
		for i, s := range drawSteps(t, anyWay...) {
			original := copied.agent
			copied.agent = copyOf(t, rebuilt, original)
			// What happens to the original must not reach the copy.
			original.Observe(nil)
			original.Tick(newWorld(scripts), s.Now)
			same(t, i, "trace of the copy", copied.agent.Trace(), kept.agent.Trace())
			if observe {
				copied.observed()
				kept.observed()
			}
			same(t, i, "outcome", copied.take(s), kept.take(s))
			if observe {
				same(t, i, "events", copied.events, kept.events)
			}
		}
	}
}

func savedAndRestored(t *rapid.T, tree *engine.Tree[*world], agent *engine.Agent[*world]) *engine.Agent[*world] {
	saved, err := agent.MarshalBinary()
	must(t, err)
	restored := tree.NewAgent()
	must(t, restored.UnmarshalBinary(saved))
	return restored
}

func cloned(t *rapid.T, _ *engine.Tree[*world], agent *engine.Agent[*world]) *engine.Agent[*world] {
	clone, err := agent.Clone()
	must(t, err)
	return clone
}

func TestSavingAndRestoringChangesNothing(t *testing.T) {
	rapid.Check(t, copyChangesNothing(everything.tree, savedAndRestored))
}

func TestCloningChangesNothing(t *testing.T) {
	rapid.Check(t, copyChangesNothing(everything.tree, cloned))
}

func TestKeyRestoredAtAnotherTimeChangesNothing(t *testing.T) {
	rapid.Check(t, stateKeyChangesNothing(builtIns.tree))
}

// stateKeyChangesNothing restores one of two like agents from its state key, at another time, before every step.
func stateKeyChangesNothing(trees treeSource) func(*rapid.T) {
	return func(t *rapid.T) {
		tree, scripts := build(t, trees(t)), drawScripts(t)
		kept, moved := newPlayer(tree, scripts, 7), newPlayer(tree, scripts, 7).observed()
		var last, shift time.Duration
		for i, s := range drawSteps(t, forwards...) {
			key := moved.agent.AppendKey(nil, last+shift)
			same(t, i, "key", key, kept.agent.AppendKey(nil, last))
			shift = evenly(t, "shift", 0, time.Hour, -time.Hour, 3*ms)
			must(t, moved.agent.RestoreKey(key, last+shift))
			want := kept.take(s)
			last, s.Now = s.Now, s.Now+shift
			same(t, i, "outcome", moved.take(s), want)
		}
	}
}
