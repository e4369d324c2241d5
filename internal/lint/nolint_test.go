package lint_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/scenario"
)

var _ = DescribeTable("a comment in XML", findsInXML,
	Entry("silences the next node", "\n<!-- nolint: missing-port -- set in code -->\n<!-- Off we go. -->\n<Drive/>"),
	Entry("silences a list, on every line of the tag", "<!--nolint:unknown-port,bad-literal-->"+
		"<Drive route='a>b'\n sped='1'\n laps='x'/>"),
	Entry("at the end of a line is about that line's tag",
		inSequence("<Drive name='a'/> <!-- nolint: missing-port -->\n<Beep tone='1' tune='1'/><Drive/>"),
		"warning unknown-port", "warning missing-port"),
	Entry("at the end of a line is about a tag that is closed there",
		inSequence("\n<Drive></Drive> <!-- nolint: missing-port -->\n")),
	Entry("at the end of a line is about all its tags, and no earlier one",
		inSequence("<Drive/>\n<Drive/><Drive/> <!-- nolint: missing-port -->\n"), "warning missing-port"),
	Entry("reaches no further", "<!-- nolint: missing-port -->"+inSequence("<Drive/>"), "warning missing-port"),
	Entry("silences an assumption", "<!-- nolint: assumption --><Mine><Go/></Mine>"),
	Entry("must name a rule", "<!-- nolint: missing-prot --><Go/>", "warning unknown-rule"),
)

var _ = DescribeTable("a comment in YAML", finds,
	Entry("silences the next line", "\n  # nolint: certain-chance\n\n  {type: chance, p: 1, child: A}"),
	Entry("silences its own line", "{type: chance, p: 1, child: A} # nolint: certain-chance"),
	Entry("above a key silences the node that begins below it",
		"\n  type: invert\n  # nolint: certain-chance\n  child:\n    type: chance\n    p: 1\n    child: A"),
	Entry("after a dash silences the node that begins below it",
		"\n  type: sequence\n  children:\n  - # nolint: certain-chance\n    {type: chance, p: 1, child: A}"),
	Entry("silences only that", "A\nvars:\n  hp: 1 # nolint: unused-variable\n  mp: 1",
		"unused-variable: nothing reads the variable 'mp'"),
	Entry("silences a check", "C\ninvariants: [{name: n, never: running('c')}] # nolint: checks-nothing"),
)

var _ = Describe("a scenario file's nolint", func() {
	const tree = "{type: sequence, children: [" +
		"{type: chance, name: x, p: 1, child: A}, {type: chance, name: y, p: 1, child: A}]}\nnolint: "

	DescribeTable("silences", func(noLint string, want ...string) { finds(tree+noLint, want...) },
		Entry("a list of rules", "[certain-chance]"),
		Entry("a rule on all nodes", "{certain-chance: all}"),
		Entry("a rule on some nodes", "{certain-chance: [x]}", "certain-chance"),
		Entry("no other rule", "unchecked-guard", "certain-chance", "certain-chance"),
	)

	DescribeTable("refuses", func(noLint, want string) {
		text := "default_leaf: success\ntree: " + short.Replace(tree) + noLint
		_, err := scenario.Loader{}.LoadText("a.scenario.yaml", text)
		Expect(err).To(MatchError(ContainSubstring(want)))
	},
		Entry("an unknown rule", "[certain-chanse]", "did you mean 'certain-chance'?"),
		Entry("an unknown node", "{certain-chance: z}", "no node 'z'"),
	)

	It("counts for the other files that use its tree", func() {
		const file = "tree: t.yaml\nexplore: {free: all}\n"
		Expect(linted(map[string]string{
			"t.yaml":          "{type: chance, p: 1, child: {type: action, name: a}}",
			"a.scenario.yaml": file,
			"b.scenario.yaml": file + "nolint: certain-chance",
		})).To(BeEmpty())
	})
})

var _ = It("warns that _nolint keeps version 3 from loading a tree", func() {
	const file = `<root><BehaviorTree ID="T"><Go _nolint="assumption"/></BehaviorTree></root>`
	expectBeginnings(linted(map[string]string{"t.xml": file}),
		[]string{"warning refused-at-load: write <!-- nolint: assumption --> above the node"})
})

var _ = It("takes a comment above YAML's --- to be about the first line of the document", func() {
	const file = "# nolint: certain-chance\n---\n{type: chance, p: 1, child: {type: action, name: a}}"
	Expect(linted(map[string]string{"t.yaml": file})).To(BeEmpty())
})

var _ = Describe("silencing a node reaches what is said of its tag", func() {
	It("for an assumption", func() {
		findsInXML(inSequence(`<Mine _nolint="assumption"><Go/></Mine>`))
	})

	It("for an entry that nothing sets", func() {
		expectBeginnings(linted(map[string]string{
			"t.xml": xmlFile(inSequence(`<ScriptCondition name="first" code="a"/>` +
				`<ScriptCondition code="b" _nolint="unset-entry"/><ScriptCondition code="c"/>`)),
			"a.scenario.yaml": "tree: t.xml\nbtcpp: {version: 4}\nexplore: {free: all}\nnolint: {unset-entry: first}",
		}), []string{"warning unset-entry: the tree reads 'c'"})
	})
})
