package harness_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing/fstest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness"
)

var _ = Describe("Cover", func() {
	answering := func(answer string) *fstest.MapFile {
		text := "{tree: t.json, default_leaf: " + answer + ", scenarios: {name: s, steps: {ticks: 1}}}"
		return &fstest.MapFile{Data: []byte(text)}
	}
	files := harness.WithFS(fstest.MapFS{
		"t.json":          {Data: []byte(`{"type": "action", "name": "go"}`)},
		"a.scenario.yaml": answering("success"),
		"b.scenario.yaml": answering("running"),
	})

	It("merges the outcomes of files that share a tree, and lists what is missing", func() {
		coverage := harness.Cover(harness.Run([]string{"."}, files, harness.WithCoverage()).Results)
		Expect(coverage.Percent).To(Equal(50.0))
		Expect(coverage.Nodes).To(Equal([]harness.NodeCoverage{{
			Position: harness.Position{File: "t.json", Line: 1, Column: 1}, Label: "go", Path: "$",
			Seen: []string{"success", "running"}, Missing: []string{"failure", "halted"},
		}}))
	})

	It("gives the paths of nodes that have one label and position", func() {
		coverage := harness.Coverage{Nodes: []harness.NodeCoverage{
			{Label: "hit", Path: "$.children[0]", Seen: []string{"success"}},
			{Label: "hit", Path: "$.children[1]", Missing: []string{"success"}},
			{Label: "rest", Path: "$.children[2]", Missing: []string{"success"}},
		}}
		Expect(coverage.String()).To(ContainSubstring("hit ($.children[1]) is missing"))
		Expect(coverage.String()).To(ContainSubstring("rest is missing"))
	})

	It("gives 0%, and not 100%, for results that noted no outcomes", func() {
		Expect(harness.Cover(harness.Run([]string{"."}, files).Results).Percent).To(BeZero())
		Expect(harness.Cover([]harness.Result{{}}).Percent).To(BeZero())
	})
})

var _ = Describe("Cover, with Go code", func() {
	type node = engine.Node[*int]
	const goOnce = `{"type": "action", "name": "go"}`
	const goTwice = `{"type": "selector", "children": [` + goOnce + `, ` + goOnce + `]}`
	act := func(*int, time.Duration) engine.Status { return engine.Success }
	run := func(binding harness.Binding[*int], files map[string]string) []harness.Result {
		GinkgoHelper()
		folder := fstest.MapFS{}
		for name, text := range files {
			text += "\ndefault_leaf: success\nscenarios: {name: s, steps: {ticks: 1}}"
			folder[name+".scenario.yaml"] = &fstest.MapFile{Data: []byte(text)}
		}
		binding.New = func() *int { return new(int) }
		report := harness.Run([]string{"."}, harness.WithFS(folder), harness.Bind(binding), harness.WithCoverage())
		Expect(report.Errors).To(BeEmpty())
		return report.Results
	}
	summary := func(results ...[]harness.Result) (lines []string) {
		for _, n := range harness.Cover(slices.Concat(results...)).Nodes {
			lines = append(lines, fmt.Sprintf("%v %s %v", n.Position, n.Label, n.Seen))
		}
		return lines
	}
	specOf := func(text string) *engine.Spec {
		spec := new(engine.Spec)
		Expect(json.Unmarshal([]byte(text), spec)).To(Succeed())
		return spec
	}

	It("merges the runs of one Go tree, and keeps two apart", func() {
		one := harness.Binding[*int]{Tree: engine.Must(engine.New(engine.Action("go", act)))}
		other := harness.Binding[*int]{Tree: engine.Must(engine.New(engine.Action("go", act)))}
		Expect(summary(
			run(one, map[string]string{"a": "", "b": "leaves: {go: failure}"}),
			run(other, map[string]string{"c": ""}),
		)).To(HaveExactElements(
			MatchRegexp(`^coverage_test.go:\d+:3 go \[success failure]$`),
			MatchRegexp(`^coverage_test.go:\d+:3 go \[success]$`),
		))
	})

	It("tells apart the nodes that one line of Go has built, without their paths", func() {
		tree := engine.Must(engine.New(engine.Selector(engine.Action("go", act), engine.Action("go", act))))
		coverage := harness.Cover(run(harness.Binding[*int]{Tree: tree}, map[string]string{"a": ""}))
		Expect(coverage.String()).To(MatchRegexp(`go \(coverage_test.go:\d+, 2 of 2\) is missing`))
	})

	It("keeps apart two files of one name on different file systems", func() {
		const tree = "tree: {type: action, name: go}"
		Expect(summary(
			run(harness.Binding[*int]{}, map[string]string{"a": tree}),
			run(harness.Binding[*int]{}, map[string]string{"a": tree + "\nleaves: {go: failure}"}),
		)).To(Equal([]string{"a.scenario.yaml:1:7 go [success]", "a.scenario.yaml:1:7 go [failure]"}))
	})

	It("counts each node that a custom type makes, at that type's line", func() {
		registry := engine.Registry[*int]{Actions: map[string]func(*int, time.Duration) engine.Status{"go": act}}
		template := specOf(goTwice)
		inner := registry
		registry.Types = map[string]func(*engine.Spec, []node) (node, error){
			"twice": func(*engine.Spec, []node) (node, error) { return inner.BuildNode(template) },
		}
		tree := "tree:\n  type: selector\n  children:\n  - type: twice\n  - type: twice"
		Expect(summary(run(harness.Binding[*int]{Registry: registry}, map[string]string{"a": tree}))).To(Equal([]string{
			"a.scenario.yaml:2:3 selector [success]",
			"a.scenario.yaml:4:5 selector [success]", "a.scenario.yaml:4:5 go [success]", "a.scenario.yaml:4:5 go []",
			"a.scenario.yaml:5:5 selector []", "a.scenario.yaml:5:5 go []", "a.scenario.yaml:5:5 go []",
		}))
	})

	It("counts a subtree of the registry once, at its first use", func() {
		registry := engine.Registry[*int]{Trees: map[string]*engine.Spec{"rest": specOf(goTwice)}}
		Expect(summary(run(harness.Binding[*int]{Registry: registry}, map[string]string{
			"a": "tree:\n  type: invert\n  child: {type: tree, name: rest}",
			"b": "tree: {type: tree, name: rest}\nleaves: {go: failure}",
		}))).To(Equal([]string{
			"a.scenario.yaml:2:3 invert [failure]",
			"a.scenario.yaml:3:10 selector [success failure]",
			"a.scenario.yaml:3:10 go [success failure]",
			"a.scenario.yaml:3:10 go [failure]",
		}))
	})
})
