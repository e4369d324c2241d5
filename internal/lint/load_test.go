package lint_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/lint"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

const (
	leaf    = `{"type": "action", "name": "a"}`
	xmlTree = `<root BTCPP_format="4"><BehaviorTree ID="a"><A/></BehaviorTree></root>`
	palette = `<root BTCPP_format="4"><TreeNodesModel><Action ID="A"/></TreeNodesModel></root>`
)

func loadFolder(files map[string]string) (lint.Loaded, error) {
	folder := fstest.MapFS{}
	for name, text := range files {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return lint.Load(scenario.Loader{Disk: source.Disk{FS: folder}}, []string{"."})
}

var _ = DescribeTable("In a folder, lint checks", func(name, text string) {
	Expect(loadFolder(map[string]string{name: text})).To(HaveField("Files", ConsistOf(HaveField("Path", name))))
},
	Entry("a single leaf", "a.json", leaf),
	Entry("an upper-case extension", "A.YML", leaf),
	Entry("a .tree file", "a.Tree", xmlTree),
	Entry("a Groot project that holds a tree", "a.btproj", xmlTree),
	Entry("a scenario file of another name", "a_test.yaml", "default_leaf: success\ntree: "+leaf),
	Entry("the tree inside a file that needs Go code", "a.scenario.yaml",
		"go: true\ninvariants: [{name: i, always: inGo > 0}]\ntree: {type: tree, name: s}\ntrees: {s: "+leaf+"}"),
)

var _ = DescribeTable("In a folder, lint reports", func(name, text, want string) {
	_, err := loadFolder(map[string]string{name: text})
	Expect(err).To(MatchError(And(ContainSubstring(name), ContainSubstring(want))))
},
	Entry("a trailing comma", "a.json", `{"type": "sequence", "children": [`+leaf+`,]}`, "no comma after"),
	Entry("a broken leaf", "a.json", `{'type': 'action', 'name': 'a'}`, "double quotes"),
	Entry("a broken tree with a key of its own first", "a.json",
		`{"about": 1, "type": "invert", "child": `+leaf, "not valid JSON"),
	Entry("a Markdown fence", "a.json", "```json\n"+leaf+"\n```", "fence"),
	Entry("comments", "a.jsonc", "// mine\n{ /* b */ "+leaf[1:], "a.jsonc:"),
	Entry("broken YAML", "a.yaml", "# mine\n---\ntype: wait\n\tms: 1", "not valid YAML"),
	Entry("Latin-1", "a.json", "{\"type\": \"action\", \"name\": \"caf\xe9\"}", "not UTF-8"),
	Entry("UTF-16 without a mark", "a.xml", strings.Join(strings.Split(xmlTree, ""), "\x00"), "not UTF-8"),
	Entry("a file that is too large", "a.json", leaf+strings.Repeat(" ", source.MaxFileSize), "larger than"),
	Entry("broken XML", "a.xml", xmlTree[:40], "not valid XML"),
	Entry("a misspelt <BehaviorTree>", "a.xml", strings.ReplaceAll(xmlTree, "ior", "iour"), "did you mean"),
	Entry("an empty .tree file", "a.tree", "", "no XML element"),
	Entry("a misspelt 'children'", "a.json", `{"type": "sequence", "chidlren": [`+leaf+`]}`, "did you mean"),
	Entry("a misspelt 'type'", "a.json", `{"tpye": "sequence", "children": [`+leaf+`]}`, "needs a 'type'"),
	Entry("a leaf of a misspelt type", "a.json", `{"type": "aciton", "name": "a"}`, "did you mean 'action'"),
	Entry("a broken scenario file of another name", "a_test.yaml", "tree: a.json\nscenarios: [", "not valid YAML"),
	Entry("the missing tree of a file that needs Go code", "a.scenario.yaml", "{go: true, tree: b.json}", "no b.json"),
)

var _ = DescribeTable("In a folder, lint passes over", func(name, text string) {
	loaded, err := loadFolder(map[string]string{name: text})
	Expect(err).To(MatchError("no tree or scenario file in ."))
	Expect(loaded).To(BeZero())
},
	Entry(nil, "package.json", `{"name": "game", "type": "module"}`),
	Entry(nil, "deploy.yaml", "name: deploy\nsteps:\n - type: wait\n---\nname: other\n"),
	Entry(nil, "tsconfig.json", "// mine\n{\"compilerOptions\": {\"types\": [\"tree\"],}}"),
	Entry(nil, "tasks.jsonc", `{"tasks": [{"type": "shell", "dependsOrder": "sequence"},]}`),
	Entry(nil, "schema.json", `{"type": "object", "properties": {"type": {"const": "action"}, "children": {}}}`),
	Entry(nil, "launch.xml", `<launch><include file="a"/><!-- <BehaviorTree> --></launch>`),
	Entry(nil, "package.xml", "<package><depend>behaviortree_cpp</depend></package>"),
	Entry(nil, "palette.xml", palette),
	Entry(nil, "project.btproj", `<root BTCPP_format="4"><include path="a.xml"/><TreeNodesModel/></root>`),
	Entry(nil, "species.tree", "((a,b),c);"),
	Entry(nil, "Chart.yaml", "name: game\ntype: application"),
	Entry(nil, "template.yaml", "{{- if .Values.on }}\nspec:\n  type: {{ .Values.type }}\n{{- end }}"),
	Entry(nil, "cluster.yaml", "kind: Job\nspec: {type: Parallel}\n---\nkind: Service"),
	Entry(nil, "workflow.yml", "name: ci\non: {workflow_dispatch: {inputs: {a: {type: choice}}}}"),
	Entry(nil, "load.yaml", "config: {}\nscenarios: [{flow: []}]"),
	Entry(nil, "empty.json", ""),
)

var _ = DescribeTable("The tree of a file that needs Go code is at fault for", func(name, text, want string) {
	_, err := loadFolder(map[string]string{"a.scenario.yaml": "{go: true, tree: " + name + "}", name: text})
	Expect(err).To(HaveExactElements(MatchError(ContainSubstring(want))))
},
	Entry("its syntax", "a.json", `{"type": "shuffle",}`, "a.json:1:20: this is not valid JSON"),
	Entry("a value below a custom node", "a.yaml", "{type: shuffle, child: {type: wait, ms: x}}", "a.yaml:1:41: ms:"),
	Entry("a subtree that XML lacks", "a.xml", strings.Replace(xmlTree, "<A/>", `<SubTree ID="b"/>`, 1), "no subtree"),
)

var _ = Describe("Lint", func() {
	It("names a file that it cannot look into", func() {
		folder := fstest.MapFS{"a.json": {Data: []byte(leaf)}, "b.json": {Data: []byte("gone"), Mode: fs.ModeSymlink}}
		Expect(lint.Load(scenario.Loader{Disk: source.Disk{FS: folder}}, []string{"."})).To(
			HaveField("Unchecked", ConsistOf(MatchError(HavePrefix("there is no b.json")))))
	})

	It("does not call a tree unchecked if a file with 'types' has it too", func() {
		files := map[string]string{"t.yaml": "{type: shuffle}", "code.scenario.yaml": "{go: true, tree: t.yaml}"}
		files["other.json"] = leaf
		Expect(loadFolder(files)).To(HaveField("Unchecked", HaveLen(1)))

		files["design.scenario.yaml"] = "{tree: t.yaml, types: {shuffle: action}, default_leaf: success}"
		Expect(loadFolder(files)).To(HaveField("Unchecked", BeEmpty()))
	})

	It("names every file that does not load, however many errors come before it", func() {
		files := map[string]string{
			"a.json": `{"type": "sequence", "children": [` + strings.Repeat("1, ", source.MaxErrors) + "1]}",
		}
		for i := range 150 {
			files[fmt.Sprintf("b%d.json", i)] = leaf + ","
		}
		_, err := loadFolder(files)
		Expect(err).To(HaveLen(source.MaxErrors + 1 + 150))
		Expect(err).To(MatchError(ContainSubstring("a.json: too many errors")))
	})
})
