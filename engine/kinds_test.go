package engine_test

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/engine"
)

// TestEveryKind takes each row of the engine's kinds table through all that
// must know of it, so that a kind left out of any of them fails.
func TestEveryKind(t *testing.T) {
	generated := generatedNodes()
	for _, kind := range engine.Kinds() {
		switch {
		case kind.IsSubtree:
			t.Run(kind.Name, func(t *testing.T) { checkSpec(t, kind) }) // it never becomes a node
		case kind.IsCustomKind:
			t.Run("custom", checkCustomKind)
		default:
			t.Run(kind.Name, func(t *testing.T) { checkBuiltInKind(t, kind, generated[kind.Name]) })
		}
	}
}

func checkBuiltInKind(t *testing.T, kind engine.Kind, generated []*engine.Spec) {
	if kind.Name == "" {
		t.Fatal("a kind has no row in the table")
	}
	trees := builtIns.treesWith(kind.Name)
	t.Run("generators", func(t *testing.T) { checkGenerated(t, kind, generated) })
	t.Run("spec", func(t *testing.T) { checkSpec(t, kind) })
	t.Run("model", rapid.MakeCheck(agreesWithModel(trees)))
	t.Run("state keys", rapid.MakeCheck(stateKeyChangesNothing(trees)))
	t.Run("snapshots", rapid.MakeCheck(copyChangesNothing(trees, savedAndRestored)))
}

// checkCustomKind has no check of state keys, which leave custom memory out.
func checkCustomKind(t *testing.T) {
	trees := func(t *rapid.T) *engine.Spec {
		name := evenly(t, "custom type", slices.Sorted(maps.Keys(customRules))...)
		return everything.treesWith(name)(t)
	}
	t.Run("spec", rapid.MakeCheck(specSurvivesJSON(trees)))
	t.Run("model", rapid.MakeCheck(agreesWithModel(trees)))
	t.Run("snapshots", rapid.MakeCheck(copyChangesNothing(trees, savedAndRestored)))
}

// generatedNodes returns the roots of many trees drawn as the other properties draw them, by type.
func generatedNodes() map[string][]*engine.Spec {
	generator := rapid.Custom(func(t *rapid.T) *engine.Spec { return builtIns.draw(t, 1) })
	byType := map[string][]*engine.Spec{}
	for seed := range 1000 {
		spec := generator.Example(seed)
		byType[spec.Type] = append(byType[spec.Type], spec)
	}
	return byType
}

// checkGenerated checks that random trees have the kind, with more than one value for each of its keys.
func checkGenerated(t *testing.T, kind engine.Kind, generated []*engine.Spec) {
	if len(generated) == 0 {
		t.Fatal("no random tree has this kind: add it to builtIns")
	}
	for _, key := range kind.Keys {
		first := asObject(t, generated[0])[key]
		differs := func(spec *engine.Spec) bool { return !reflect.DeepEqual(asObject(t, spec)[key], first) }
		if !slices.ContainsFunc(generated, differs) {
			t.Errorf("every random node has the same %q: draw it in drawValues", key)
		}
	}
}

// object is a node as generic JSON.
type object = map[string]any

// keySamples has two values for each key, which make different nodes. Neither is a default.
var keySamples = map[string]struct{ one, other any }{
	"name":      {"a", "b"},
	"cleanup":   {"a", "b"},
	"ms":        {1.5, 2.0},
	"times":     {2.0, "Infinity"},
	"p":         {0.25, 0.5},
	"succeed":   {1.0, 0.0},
	"fail":      {2.0, 0.0},
	"haltFirst": {true, false},
	"from":      {"start", "success"},
	"weights":   {[]any{2.0, 1.0, 0.0}, []any{2.0, 1.0, 0.5}},
}

// checkSpec checks that a node with all its keys survives reading, building and
// writing, and that each key is in the fingerprint that snapshots carry.
func checkSpec(t *testing.T, kind engine.Kind) {
	node := sampleNode(t, kind)
	spec, tree := readAndBuild(t, node)
	if written := asObject(t, spec); !reflect.DeepEqual(written, node) {
		t.Errorf("read %v, and wrote %v", node, written)
	}
	want := node
	if kind.IsSubtree {
		want = object{"type": "action", "name": node["name"]}
	}
	if built := asObject(t, tree.Spec()); !reflect.DeepEqual(built, want) {
		t.Errorf("the tree's own spec is %v, want %v", built, want)
	}

	snapshot, err := tree.NewAgent().MarshalBinary()
	must(t, err)
	for _, key := range kind.Keys {
		changed := maps.Clone(node)
		changed[key] = keySamples[key].other
		_, otherTree := readAndBuild(t, changed)
		if err := otherTree.NewAgent().UnmarshalBinary(snapshot); !errors.Is(err, engine.ErrOtherTree) {
			t.Errorf("restoring into a tree with another %q gave %v, want ErrOtherTree", key, err)
		}
	}
}

func sampleNode(t *testing.T, kind engine.Kind) object {
	node := object{"type": kind.Name}
	for _, key := range kind.Keys {
		samples, found := keySamples[key]
		if !found {
			t.Fatalf("add the key %q to keySamples", key)
		}
		node[key] = samples.one
	}
	leaf := object{"type": "action", "name": "c"}
	if kind.HasChild {
		node["child"] = leaf
	}
	if kind.HasChildren {
		node["children"] = []any{leaf, leaf, leaf}
	}
	return node
}

// readAndBuild has a subtree for each leaf name, which is the action of that name.
func readAndBuild(t *testing.T, node object) (*engine.Spec, *engine.Tree[*world]) {
	text, err := json.Marshal(node)
	must(t, err)
	spec := new(engine.Spec)
	must(t, json.Unmarshal(text, spec))

	registry := worldRegistry()
	registry.Trees = map[string]*engine.Spec{}
	for _, name := range leafNames {
		registry.Trees[name] = &engine.Spec{Type: "action", Name: name}
	}
	tree, err := registry.Build(spec)
	must(t, err)
	return spec, tree
}

func asObject(t *testing.T, spec *engine.Spec) object {
	text, err := json.Marshal(spec)
	must(t, err)
	var node object
	must(t, json.Unmarshal(text, &node))
	return node
}
