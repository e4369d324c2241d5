package schema_test

import (
	"bytes"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/schema"
	"github.com/rehearse/rehearse/internal/source"
)

func TestSchema(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "schema")
}

func validate(against []byte, file *source.File) error {
	GinkgoHelper()
	return check(compile(against), file)
}

func compile(against []byte) *jsonschema.Schema {
	GinkgoHelper()
	rules, err := jsonschema.UnmarshalJSON(bytes.NewReader(against))
	Expect(err).NotTo(HaveOccurred())
	compiler := jsonschema.NewCompiler()
	Expect(compiler.AddResource("schema.json", rules)).To(Succeed())
	return compiler.MustCompile("schema.json")
}

func check(rules *jsonschema.Schema, file *source.File) error {
	GinkgoHelper()
	var errs source.Errors
	root := doc.Parse(file, &errs)
	Expect(errs).To(BeEmpty())
	instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(root.AppendJSON(nil)))
	Expect(err).NotTo(HaveOccurred())
	return rules.Validate(instance)
}

var _ = It("accepts every example", func() {
	found := scenario.Find(source.Disk{}, []string{"../../scenarios", "../../testdata"}, func(name string) bool {
		return slices.Contains([]string{".json", ".yaml"}, filepath.Ext(name))
	})
	Expect(len(found.Files)).To(BeNumerically(">", 15))
	for _, path := range found.Files {
		file, err := source.Disk{}.Read(path)
		Expect(err).NotTo(HaveOccurred())
		against := schema.Tree()
		if scenario.IsScenarioFile(path) {
			against = schema.Scenario()
		}
		Expect(validate(against, file)).To(Succeed(), path)
	}
})

var _ = DescribeTable("the schema of trees agrees with the loader of bare trees",
	func(valid bool, text string) {
		disk := source.Disk{FS: fstest.MapFS{"a.yaml": {Data: []byte(text)}}}
		_, err := scenario.Loader{Disk: disk}.LoadTree("a.yaml")
		Expect(err == nil).To(Equal(valid), "the loader says %v", err)
		err = validate(schema.Tree(), source.NewFile("a.yaml", text))
		Expect(err == nil).To(Equal(valid), "the schema says %v", err)
	},
	Entry("the user's own types, with any keys", true,
		"{type: utility, bias: 2, children: [{type: walk, to: home}, {type: once, child: {type: chase}}]}"),
	Entry("a missing letter", false, "{type: sequnce, children: {type: walk}}"),
	Entry("an extra letter", false, "{type: Reactive_Selectors, children: {type: walk}}"),
	Entry("a wrong letter", false, "{type: akTion, name: a}"),
	Entry("two letters swapped", false, "{type: wiat, ms: 5}"),
	Entry("an empty type", false, `{type: ""}`),
	Entry("a wrong key of a built-in type, in a child", false, "{type: once, child: {type: wait, ms: 5, p: 1}}"),
	Entry("a near miss among the children", false, "{type: utility, children: [{type: conditon, name: a}]}"),
)

var _ = DescribeTable("the schema agrees with the loader",
	func(valid bool, text string) {
		_, err := scenario.Loader{}.LoadText("a.scenario.yaml", text)
		Expect(err == nil).To(Equal(valid), "the loader says %v", err)
		err = validate(schema.Scenario(), source.NewFile("a.scenario.yaml", text))
		Expect(err == nil).To(Equal(valid), "the schema says %v", err)
	},
	Entry("words in any case, and one item for a list", true,
		"{$schema: s.json, tree: {type: Reactive_Selector, children: {type: ACTION, name: a}}, dt: 0.1 s, "+
			"leaves: {a: RUNNING}, scenarios: {name: s, steps: {expect: {status: Running, running: a}}}}"),
	Entry("quoted numbers and no limit", true,
		`{tree: {type: repeat, times: .inf, child: {type: wait, ms: "5"}}, agents: "2"}`),
	Entry("a custom type in a file for Go", true, "{go: true, tree: {type: mine, odds: 3}}"),
	Entry("no tree", false, "{dt: 5}"),
	Entry("an unknown key", false, "{tree: {type: wait, ms: 5}, varz: {}}"),
	Entry("an unknown type", false, "{tree: {type: wiat, ms: 5}}"),
	Entry("a missing value", false, "{tree: {type: wait}}"),
	Entry("another type's key", false, "{tree: {type: invert, ms: 5, child: {type: wait, ms: 5}}}"),
	Entry("no children", false, "{tree: {type: sequence, children: []}}"),
	Entry("a mistake in a subtree", false,
		"{tree: {type: tree, name: t}, trees: {t: {type: retry, times: 0, child: {type: wait, ms: 1}}}}"),
	Entry("a mistake in an agent's tree", false, "{agents: [{name: a, tree: {type: wiat, ms: 5}}]}"),
	Entry("a mistake in a lone agent's tree", false, "{agents: {name: a, tree: {type: wait}}}"),
	Entry("an agent's own types", true,
		"{agents: [{name: a, types: {walk: action}, tree: {type: walk}}], default_leaf: success}"),
	Entry("a bad duration", false, "{tree: {type: wait, ms: 5}, dt: soon}"),
	Entry("an unknown check", false,
		"{tree: {type: wait, ms: 5}, scenarios: [{name: s, steps: [{expect: {halts: []}}]}]}"),
	Entry("an unknown status", false,
		"{tree: {type: wait, ms: 5}, scenarios: [{name: s, steps: [{expect: {status: done}}]}]}"),
	Entry("until without within", false,
		"{tree: {type: wait, ms: 5}, scenarios: [{name: s, steps: [{until: now > 1}]}]}"),
	Entry("an unknown hook", false, "{tree: {type: action, name: a}, leaves: {a: {answers: running, on_stop: x = 1}}}"),
	Entry("half an invariant", false, "{tree: {type: wait, ms: 5}, invariants: [{name: i, while: now > 1}]}"),
)
