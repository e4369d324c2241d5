package explore_test

import (
	"context"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
)

// loadWithXML loads a file that has some trees beside it, by their file names. Each tree is the nodes of Main.
func loadWithXML(trees map[string]string, text string) (file *scenario.File, dir string) {
	GinkgoHelper()
	dir = GinkgoT().TempDir()
	for name, nodes := range trees {
		tree := `<root BTCPP_format="4" main_tree_to_execute="Main"><BehaviorTree ID="Main">` + nodes +
			`</BehaviorTree><BehaviorTree ID="Part"><ScriptCondition code="n > 0"/></BehaviorTree></root>`
		Expect(os.WriteFile(filepath.Join(dir, name), []byte(tree), 0o600)).To(Succeed())
	}
	file, err := scenario.Loader{}.LoadText(filepath.Join(dir, "world.scenario.yaml"), text)
	Expect(err).NotTo(HaveOccurred())
	return file, dir
}

func loadVersion4(nodes, rest string) (file *scenario.File, dir string) {
	GinkgoHelper()
	return loadWithXML(map[string]string{"tree.xml": nodes}, "tree: tree.xml\nbtcpp: {version: 4}\n"+rest)
}

// expectFailureIsFound is for a file whose one scenario fails within the declared inputs.
func expectFailureIsFound(file *scenario.File, dir string) {
	GinkgoHelper()
	Expect(run.Scenario(file.Scenarios[0], run.Options{}).Failure).NotTo(BeNil())
	findings := explore.File(context.Background(), file, bounded(50, 50_000)).Findings
	Expect(findings).To(HaveEach(HaveField("Proved", BeFalse())))
	last := findings[len(findings)-1]
	Expect(last.Example).NotTo(BeNil())
	expectReplay(Default, dir, last)
}

var _ = It("keeps an undeclared entry in the states if a tree without a blackboard reads its variable", func() {
	expectFailureIsFound(loadWithXML(map[string]string{
		"ada.xml": `<Script code="mode := 1"/>`,
		"bo.xml":  `<Switch2 variable="{mode}" case_1="a" case_2="b"><A/><B/><C/></Switch2>`,
	}, `
agents: [{name: ada, tree: ada.xml, btcpp: {version: 4}}, {name: bo, tree: bo.xml}]
leaves:
  C: {answers: success, on_success: mode = "a"}
  A: {answers: success, on_success: mode = "b"}
  B: success
invariants: [{name: a, never: called("B")}]
explore: {}
scenarios: [{name: s, steps: [{ticks: 3}]}]`))
})

var _ = DescribeTable("a value that an entry refuses is not taken for one that it accepts", func(nodes, rest string) {
	expectFailureIsFound(loadVersion4(nodes, "invariants: [{name: a, never: running(\"$\")}]\n"+rest))
},
	Entry("if both are as large as the least int", `<ScriptCondition code="n != 0"/>`, `
vars: {n: 0}
explore: {vary: {n: [-2147483648, 3000000000]}}
scenarios: [{name: s, steps: [{set: {n: 3000000000}}]}]`),

	Entry("if a subtree's literal gives the entry its type", `<SubTree ID="Part" n="5"/>`, `
vars: {Part_n: 1}
explore: {vary: {Part_n: [1, 2.5]}}
scenarios: [{name: s, steps: [{set: {Part_n: 2.5}}]}]`),
)

var _ = DescribeTable("an entry may be set before a reset", func(nodes, rest string) {
	expectFailureIsFound(loadVersion4(nodes, rest))
},
	Entry("and again after it, which a watcher counts",
		`<Sequence><ForceSuccess><Sequence><WasEntryUpdated entry="n"/><Greet/></Sequence></ForceSuccess>`+
			`<UnsetBlackboard key="n"/></Sequence>`, `
leaves: {Greet: success}
invariants: [{name: a, always: starts("Greet") <= 1}]
explore: {vary: {n: [1]}, reset: true}
scenarios: [{name: s, steps: [{set: {n: 1}}, {set: {n: 1}, reset: true}, {set: {n: 1}}]}]`),

	Entry("before the first tick, which fixes its type", `<UnsetBlackboard key="n"/>`, `
invariants: [{name: a, never: running("$")}]
explore: {vary: {n: [1, far]}, reset: true}
scenarios: [{name: s, steps: [{set: {n: 1}, reset: true}, {set: {n: far}}]}]`),

	Entry("whose halt hook writes to it", `<ReactiveSequence><UnsetBlackboard key="n"/><Wait/></ReactiveSequence>`, `
leaves: {Wait: {answers: running, on_halt: n = "far"}}
invariants: [{name: a, always: running("Wait")}]
explore: {vary: {n: [1]}, reset: true}
scenarios: [{name: s, steps: [{ticks: 1}, {set: {n: 1}, reset: true}]}]`),

	Entry("of another agent, which is searched apart",
		`<ReactiveSequence><ForceSuccess><Sequence><WasEntryUpdated entry="n"/><Greet/></Sequence>`+
			`</ForceSuccess><UnsetBlackboard key="n"/><Wait/></ReactiveSequence>`, `
agents: [ada, bo]
leaves: {Greet: success, Wait: running}
invariants: [{name: a, never: starts("Greet") > 2 and starts("Wait") == 1}]
explore: {vary: {ada.n: [1]}, reset: true}
scenarios:
  - name: s
    steps: [{set: {ada.n: 1}}, {set: {ada.n: 1}, reset: [bo]}, {set: {ada.n: 1}}, {set: {ada.n: 1}}]`),
)

var _ = DescribeTable("a node of a native tree that only a reset reaches is not unreachable", func(rest string) {
	result := searchText(`
tree:
  type: selector
  children:
    - {type: sequence, children: [{type: condition, name: late}, {type: action, name: hurry}]}
    - {type: action, name: work}
vars: {behind: false}
default_leaf: running
explore: {}
`+rest, bounded(1, plenty))
	Expect(result.Unreachable).To(BeEmpty())
	Expect(result.NeedResets).To(HaveExactElements(HaveField("Index", 3)))
},
	Entry("by a halt hook", "leaves: {late: behind, work: {takes: 200ms, on_halt: behind = true}}"),
	Entry("by a place in a list", "leaves: {late: [failure, success]}"),
	Entry("by the clock", "leaves: {late: now > 0}"),
	Entry("by the clock's step", "leaves: {late: dt > 0}"),
	Entry("by the world", "leaves: {late: behind}\nworld: [behind = starts(\"work\") > 0]"),
)

var _ = It("tries the values of both lists, if a group of one agent is varied under both of its names", func() {
	expectFailureIsFound(loadWithXML(map[string]string{"tree.xml": "<Fit/>"}, `
tree: tree.xml
agents: [{name: hen, count: 1}]
vars: {hp: 0}
leaves: {Fit: hp != 2}
invariants: [{name: a, always: status("Fit") == "success"}]
explore: {vary: {hen_0.hp: [1, 2], hen.hp: [5, 6]}}
scenarios: [{name: s, steps: [{set: {hen_0.hp: 2}}]}]`))
})

var _ = DescribeTable("a saved example has the doubles that only 'vary' made", func(rest string) {
	file, dir := loadVersion4(`<Sequence><Read level="{n}"/><Script code="label := n .. 'm'"/></Sequence>`,
		"invariants: [{name: a, always: label == \"1m\"}]\n"+rest)
	expectReplay(Default, dir, explore.File(context.Background(), file, bounded(1, plenty)).Findings[0])
},
	Entry("of a variable that an effect copies to an entry", `
vars: {charge: 1}
leaves: {Read: {answers: success, on_success: port.level = charge}}
explore: {vary: {charge: [2.5]}}`),

	Entry("of an entry that the file does not declare", `
leaves: {Read: {answers: success, on_success: port.level = 1}}
explore: {vary: {n: [2.5]}}`),
)

var _ = It("orders a leaf that a pre-condition answers for among the others of its name", func() {
	expectFailureIsFound(loadVersion4(`<Sequence><A/><A _failureIf="n > 0" _onSuccess="n += 1"/></Sequence>`, `
vars: {n: 0}
leaves: {A: success}
invariants: [{name: a, always: status("A") == "success"}]
explore: {}
scenarios: [{name: s, steps: [{ticks: 2}]}]`))
})

var _ = It("compares two trees on the writes that add up before a reset", func() {
	watching := func(greeting string) explore.Version {
		file, _ := loadVersion4(`<Sequence><ForceSuccess><Sequence><WasEntryUpdated entry="n"/>`+greeting+
			`</Sequence></ForceSuccess><UnsetBlackboard key="n"/></Sequence>`, `
leaves: {Greet: success}
explore: {vary: {n: [1]}, reset: true}`)
		return explore.Version{File: file}
	}
	options := explore.PairOptions{Work: 100_000, Accept: func(*explore.Parting) bool { return true }}
	always := watching(`<Greet/>`)
	once := watching(`<RunOnce><Greet/></RunOnce>`)
	compared := explore.Compare(context.Background(), always, once, options)
	Expect(compared.Parting).NotTo(BeNil())
})
