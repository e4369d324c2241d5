package scenario_test

import (
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

var _ = Describe("a sharing loader", func() {
	// loadBoth loads a/x.scenario.yaml and b/x.scenario.yaml or, with no folders, x and y.
	loadBoth := func(first, second string, folders ...string) (files [2]*scenario.File, errs [2]error) {
		paths := []string{"x.scenario.yaml", "y.scenario.yaml"}
		for i, folder := range folders {
			paths[i] = folder + "/x.scenario.yaml"
		}
		disk := fstest.MapFS{}
		for path, text := range map[string]string{
			"t.json":          `{"type": "action", "name": "go"}`,
			"outer.yaml":      "{type: tree, name: s}",
			"a/s.yaml":        "{type: action, name: left}",
			"b/s.yaml":        "{type: action, name: right}",
			"bad.yaml":        "{type: wait}",
			"t.xml":           `<root BTCPP_format="4"><BehaviorTree><go/></BehaviorTree></root>`,
			"z.scenario.yaml": "tree: {type: action, name: go}",
			paths[0]:          "default_leaf: success\n" + first,
			paths[1]:          "default_leaf: success\n" + second,
		} {
			disk[path] = &fstest.MapFile{Data: []byte(text)}
		}
		loader := scenario.Loader{Disk: source.Disk{FS: disk}}.Sharing()
		for i, path := range paths {
			files[i], errs[i] = loader.Load(path)
		}
		return files, errs
	}

	DescribeTable("builds a tree once", func(text string, sources int) {
		files, errs := loadBoth(text, text)
		Expect(errs).To(HaveEach(BeNil()))
		Expect(files[1].Roles[0].Tree).To(BeIdenticalTo(files[0].Roles[0].Tree))
		Expect(files[1].Sources).To(HaveLen(sources))
	},
		Entry("from a file", "tree: t.json", 2),
		Entry("with subtrees in files", "tree: outer.yaml\ntrees: {s: t.json}", 3),
		Entry("with the same options", "tree: t.xml\nbtcpp: {tick: exactly_once}", 2),
		Entry("that is borrowed", "tree: z.scenario.yaml", 2),
	)

	It("builds it again for other options", func() {
		files, _ := loadBoth("tree: t.xml", "tree: t.xml\nbtcpp: {tick: exactly_once}")
		Expect(files[1].Roles[0].Tree).NotTo(BeIdenticalTo(files[0].Roles[0].Tree))
	})

	It("reads the same paths in options from each file's own folder", func() {
		const text = "tree: ../outer.yaml\ntrees: {s: s.yaml}"
		files, _ := loadBoth(text, text, "a", "b")
		Expect(files[0].Roles[0].Tree.Nodes[0].Name).To(Equal("left"))
		Expect(files[1].Roles[0].Tree.Nodes[0].Name).To(Equal("right"))
	})

	It("gives each file the positions of its own inline subtrees", func() {
		const text = "tree: outer.yaml\ntrees: {s: {type: action, name: go}}"
		files, _ := loadBoth(text, text)
		Expect(files[1].Roles[0].Tree.Nodes[0].Pos.Name()).To(Equal("y.scenario.yaml"))
	})

	DescribeTable("gives each file its errors", func(text, second string) {
		_, errs := loadBoth(text, text)
		Expect(errs[0]).To(HaveOccurred())
		Expect(errs[1]).To(MatchError(HavePrefix(second)))
	},
		Entry("in the tree", "tree: bad.yaml", "bad.yaml:1:1: wait needs"),
		Entry("in naming it", "tree: missing.json", "y.scenario.yaml:2:7: there is no missing.json"),
	)
})
