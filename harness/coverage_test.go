package harness_test

import (
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/harness"
)

var _ = Describe("Cover", func() {
	answering := func(answer string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte("{tree: t.json, default_leaf: " + answer + ", scenarios: {name: s, steps: {ticks: 1}}}")}
	}
	files := harness.WithFS(fstest.MapFS{
		"t.json": {Data: []byte(`{"type": "action", "name": "go"}`)}, "a.scenario.yaml": answering("success"), "b.scenario.yaml": answering("running"),
	})

	It("merges the outcomes of files that share a tree, and lists what is missing", func() {
		coverage := harness.Cover(harness.Run([]string{"."}, files, harness.WithCoverage()).Results)
		Expect(coverage.Percent).To(Equal(50.0))
		Expect(coverage.Nodes).To(Equal([]harness.NodeCoverage{{
			Position: harness.Position{File: "t.json", Line: 1, Column: 1}, Label: "go", Path: "$",
			Seen: []string{"success", "running"}, Missing: []string{"failure", "halted"},
		}}))
	})

	It("gives 0%, and not 100%, for results that noted no outcomes", func() {
		Expect(harness.Cover(harness.Run([]string{"."}, files).Results).Percent).To(BeZero())
		Expect(harness.Cover([]harness.Result{{}}).Percent).To(BeZero())
	})
})
