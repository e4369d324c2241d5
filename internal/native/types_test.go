package native_test

// These tests take every type that the engine knows through each place outside the engine
// that must know it too. A failure says where the type is missing.

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness/prop"
	"github.com/rehearse/rehearse/internal/mutate"
	"github.com/rehearse/rehearse/internal/native"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/schema"
	"github.com/rehearse/rehearse/internal/source"
)

const (
	inTable     = "builtInTypes in internal/native/types.go"
	inSchema    = "nodeForms in internal/schema/tree.go"
	inGenerator = "harness/prop/trees.go"
)

// Leaves for the samples. The action may give any answer, and each of the others lacks one.
const (
	anAction   = `{"type": "action", "name": "a"}`
	aCondition = `{"type": "condition", "name": "c"}`
	aWait      = `{"type": "wait", "ms": 100}`
)

// keySample is how the tests fill in a key.
type keySample struct {
	value    string // as JSON; LEAF stands for a leaf
	mutation string // the start of a mutation that the key must bring, if any
	port     string // the port that shows it, if that has another name
}

var keySamples = map[string]keySample{
	"child":     {value: "LEAF", mutation: "drop it"},
	"children":  {value: "[LEAF, LEAF, LEAF]", mutation: "drop child"},
	"ms":        {value: "250", mutation: "change 250ms"},
	"times":     {value: "2", mutation: "change times"},
	"succeed":   {value: "2", mutation: "change succeed"},
	"fail":      {value: "2", mutation: "change fail"},
	"p":         {value: "0.5", mutation: "change p"},
	"haltFirst": {value: "true", mutation: "drop haltFirst"},
	"from":      {value: `"start"`, mutation: "change from"},
	"weights":   {value: "[2, 1, 0]", mutation: "drop weights"},
	"ports":     {value: `{"speed": 2}`, mutation: "change speed", port: "speed"},
	"cleanup":   {value: `"tidy"`},
}

// knownInstead returns what the engine offers in place of a word that it does not know.
func knownInstead(err error, unknown string) []string {
	all, _ := errors.AsType[engine.BuildErrors](err)
	for _, e := range all {
		if e.Unknown == unknown {
			return slices.Clone(e.Known)
		}
	}
	panic(fmt.Sprintf("the engine offers nothing in place of '%s': %v", unknown, err))
}

// engineTypes lists the engine's node types. A reference to a subtree is not a node.
func engineTypes() []string {
	var registry engine.Registry[struct{}]
	_, err := registry.Build(&engine.Spec{Type: "unheard of"})
	return slices.DeleteFunc(knownInstead(err, "unheard of"), func(typ string) bool { return typ == "tree" })
}

// ownKeys lists the keys that the engine reads for a type, without those that every node has.
func ownKeys(typ string) []string {
	spec := new(engine.Spec)
	err := spec.UnmarshalJSON(fmt.Appendf(nil, `{"type": %q, "unheard of": 1}`, typ))
	if err == nil { // a custom type may have this name, so only a registry can tell
		_, err = engine.Registry[struct{}]{}.Build(spec)
	}
	common := []string{"type", "name", "nolint", "$schema"}
	return slices.DeleteFunc(knownInstead(err, "unheard of"), func(key string) bool {
		return slices.Contains(common, key)
	})
}

// sample returns, as JSON, a node that has all the keys of its type, and some leaf as each child.
func sample(typ, leaf string) string {
	GinkgoHelper()
	fields := []string{fmt.Sprintf(`"type": %q, "name": "x"`, typ)}
	for _, key := range ownKeys(typ) {
		filled, has := keySamples[key]
		Expect(has).To(BeTrue(), "add the key '%s' to keySamples in internal/native/types_test.go", key)
		fields = append(fields, fmt.Sprintf("%q: %s", key, strings.ReplaceAll(filled.value, "LEAF", leaf)))
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

// rootMutations returns the mutations of a tree's root, and fails if one of them cannot run.
func rootMutations(tree string) []string {
	GinkgoHelper()
	file := fileOfTree(Default, tree+"\nscenarios: {name: s, steps: {ticks: 3}}")
	result := mutate.Files([]*scenario.File{file}, func(int, int) {})
	var changes []string
	for _, mutant := range result.Mutants {
		if mutant.Pos != file.Roles[0].Tree.Nodes[0].Pos {
			continue
		}
		Expect(mutant.Outcome).NotTo(Equal(mutate.CannotRun),
			"the mutant '%s' cannot run: fix the type's edits in %s", mutant.Change, inTable)
		changes = append(changes, mutant.Change)
	}
	return changes
}

func validateTree(tree string) error {
	GinkgoHelper()
	rules, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema.Tree()))
	Expect(err).NotTo(HaveOccurred())
	compiler := jsonschema.NewCompiler()
	Expect(compiler.AddResource("tree.json", rules)).To(Succeed())
	instance, err := jsonschema.UnmarshalJSON(strings.NewReader(tree))
	Expect(err).NotTo(HaveOccurred())
	return compiler.MustCompile("tree.json").Validate(instance)
}

// generatedNodes returns the nodes of a type in a fixed set of random trees, each as its keys and their JSON.
func generatedNodes(typ string) []map[string]json.RawMessage {
	GinkgoHelper()
	trees := prop.Trees(prop.Grammar{})
	var pending []*engine.Spec
	for seed := range 200 {
		pending = append(pending, trees.Example(seed))
	}
	var nodes []map[string]json.RawMessage
	for len(pending) > 0 {
		spec := pending[0]
		pending = append(pending[1:], spec.Children...)
		if spec.Child != nil {
			pending = append(pending, spec.Child)
		}
		if spec.Type == typ {
			var node map[string]json.RawMessage
			Expect(json.Unmarshal([]byte(asJSON(spec)), &node)).To(Succeed())
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// documentedKeys returns the "Keys" cell of a type's row in docs/nodes.md, or "" if it has no row.
func documentedKeys(typ string) string {
	GinkgoHelper()
	page, err := os.ReadFile("../../docs/nodes.md")
	Expect(err).NotTo(HaveOccurred())
	_, section, _ := strings.Cut(string(page), "## The built-in nodes")
	section, _, _ = strings.Cut(section, "\n#")
	for line := range strings.Lines(section) {
		types, rest, isRow := strings.Cut(line, " | ")
		if isRow && strings.Contains(types, "`"+typ+"`") {
			keys, _, _ := strings.Cut(rest, " | ")
			return keys
		}
	}
	return ""
}

func hasRow(typ string) {
	Expect(native.Rows()).To(ContainElement(typ), "add a row for '%s' to %s", typ, inTable)
	Expect(native.HasOutcomes(typ)).To(BeTrue(), "give '%s' its outcomes in %s", typ, inTable)
	for _, key := range ownKeys(typ) {
		Expect(native.NodeKeys).To(ContainElement(source.Fold(key)),
			"add the key '%s' to nodeKeys in internal/native/types.go", key)
	}
}

func showsItsSettings(typ string) {
	root := fileOfTree(Default, sample(typ, anAction)).Roles[0].Tree.Nodes[0]
	for _, key := range ownKeys(typ) {
		if key != "child" && key != "children" {
			shownAs := cmp.Or(keySamples[key].port, key)
			Expect(root.Ports).To(ContainElement(HaveField("Name", shownAs)),
				"'%s' does not show its '%s': give it a show that adds the port, in %s", typ, key, inTable)
		}
	}
}

func hasExactOutcomes(typ string) {
	for _, leaf := range []string{anAction, aCondition, aWait} {
		tree := sample(typ, leaf)
		file := fileOfTree(Default, tree)
		shown := outcomesShown(file, 2000)
		for node, n := range file.Roles[0].Tree.Nodes {
			Expect(n.Can.Words()).To(Equal(shown[node].Words()),
				"runs of %s show other outcomes at %s than predicted: fix the outcomes of '%s' in %s",
				tree, file.Roles[0].Tree.Path(node), typ, inTable)
		}
	}
}

func isMutated(typ string) {
	changes := rootMutations(sample(typ, anAction))
	if typ != "action" { // an action is only dropped or moved, which is a mutation of its parent
		Expect(changes).NotTo(BeEmpty(), "'%s' has no mutations: give it edits in %s", typ, inTable)
	}
	for _, key := range ownKeys(typ) {
		if want := keySamples[key].mutation; want != "" {
			Expect(changes).To(ContainElement(HavePrefix(want)),
				"nothing mutates the '%s' of '%s': add that to its edits in %s", key, typ, inTable)
		}
	}
}

func isInSchema(typ string) {
	tree := sample(typ, anAction)
	Expect(validateTree(tree)).To(Succeed(), "add '%s', with all its keys, to %s", typ, inSchema)
}

func isGenerated(typ string) {
	nodes := generatedNodes(typ)
	Expect(nodes).NotTo(BeEmpty(), "add '%s' to a list of types in %s", typ, inGenerator)
	for _, key := range ownKeys(typ) {
		if key == "ports" { // users build random trees with plain leaves, which refuse them
			continue
		}
		differs := func(node map[string]json.RawMessage) bool { return !bytes.Equal(node[key], nodes[0][key]) }
		Expect(slices.ContainsFunc(nodes, differs)).To(BeTrue(),
			"the '%s' of '%s' never varies: draw it in drawSettings in %s", key, typ, inGenerator)
	}
}

func isDocumented(typ string) {
	keys := documentedKeys(typ)
	Expect(keys).NotTo(BeEmpty(), "add a row for '%s' to the table of built-in nodes in docs/nodes.md", typ)
	for _, key := range ownKeys(typ) {
		Expect(keys).To(ContainSubstring("`"+key+"`"), "add the key '%s' to the row of '%s' in docs/nodes.md", key, typ)
	}
}

var _ = Describe("the built-in type", func() {
	for _, typ := range engineTypes() {
		Describe(typ, func() {
			It("has a row in the table", func() { hasRow(typ) })
			It("shows its settings", func() { showsItsSettings(typ) })
			It("has just the outcomes that runs show", func() { hasExactOutcomes(typ) })
			It("is mutated", func() { isMutated(typ) })
			It("is in the schema", func() { isInSchema(typ) })
			It("is in random trees", func() { isGenerated(typ) })
			It("is in the docs", func() { isDocumented(typ) })
		})
	}
})

var _ = It("the table has only types that the engine knows", func() {
	Expect(engineTypes()).To(ContainElements(native.Rows()), "remove the missing type's row from %s", inTable)
})
