package btcpp_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/btcpp"
	"github.com/rehearse/rehearse/internal/shape"
)

func root(content string) string { return `<root BTCPP_format="4">` + content + `</root>` }

func labels(tree *shape.Tree) string {
	var all []string
	for _, n := range tree.Nodes {
		all = append(all, n.Label)
	}
	return strings.Join(all, " ")
}

func refuses(f files, message string) {
	GinkgoHelper()
	tree, errs, _ := f.load(once)
	Expect(tree).To(BeNil())
	Expect(errs).To(HaveExactElements(MatchError(HavePrefix(message))))
}

var _ = DescribeTable("a mistake is refused, once, at its position", refuses,
	EntryDescription("%[2]s"),
	Entry(nil, files{"t.xml": "<!-- -->"}, "t.xml:1:1: the file has no XML element"),
	Entry(nil, files{"t.xml": "\n<launch/>"}, "t.xml:2:1: the top element must be <root>, not <launch>"),
	Entry(nil, files{"t.xml": "<root/>\n<root/>"}, "t.xml:2:1: a second top element"),
	Entry(nil, files{"t.xml": root("")}, "t.xml:1:1: the file has no <BehaviorTree>"),
	Entry(nil, files{"t.xml": root(subtree("X", "<A/>") + subtree("Y", "<A/>"))},
		"t.xml:1:1: the file has several trees"),
	Entry(nil, files{"t.xml": root(`<include path="i.xml"/>`), "i.xml": root(subtree("X", "<A/>"))},
		"t.xml:1:1: the file has only included trees"),
	Entry(nil, files{"t.xml": `<root main_tree_to_execute="Mian">` + subtree("Main", "<A/>") + `</root>`},
		"t.xml:1:29: no tree 'Mian'; did you mean 'Main'?"),
	Entry(nil, document(`<Sequence><A></Sequence>`),
		"t.xml:2:24: this is not valid XML: element <A> closed by </Sequence>"),
	Entry(nil, document(`<A x=1/>`), "t.xml:2:6: this is not valid XML"),
	Entry(nil, document(`<A x="1" x="2"/>`), "t.xml:2:13: the attribute 'x' is given twice"),
	Entry(nil, document(`<A/>`, `<Include path="x"/>`),
		"t.xml:3:1: <Include> cannot stand directly in <root>; did you mean 'include'?"),
	Entry(nil, document(`<A/>`, `<TreeNodesModel/>`, `<TreeNodesModel/>`),
		"t.xml:4:1: a file can have only one <TreeNodesModel>"),
	Entry(nil, document(`<A/>`, `<BehaviorTree><A/></BehaviorTree>`), "t.xml:3:1: <BehaviorTree> needs an ID"),
	Entry(nil, document(`<A/>`, subtree("Sequence", "<A/>")), "t.xml:3:1: a tree cannot have the ID 'Sequence'"),
	Entry(nil, document(`<A/>`, subtree("a.b", "<A/>")), "t.xml:3:1: a tree's ID cannot have white space"),
	Entry(nil, document(`<A/>`, subtree("S", "")), "t.xml:3:1: <BehaviorTree> needs exactly one child, and has 0"),
	Entry(nil, document(`<A/>`, subtree("Unused", "<Inverter/>")),
		"t.xml:3:27: Inverter needs exactly one child, and has 0"),
	Entry(nil, document(`<Action/>`), "t.xml:2:1: <Action> needs an ID"),
	Entry(nil, document(`<Spin ID="x"/>`), "t.xml:2:11: <Spin> cannot have an ID"),
	Entry(nil, document(`<Sequense><A/></Sequense>`),
		"t.xml:2:1: the rule of Sequense is not known; did you mean 'Sequence'?"),
	Entry(nil, document(`<Sequence/>`), "t.xml:2:1: Sequence needs at least one child"),
	Entry(nil, document(`<Control ID="Mine"/>`), "t.xml:2:1: Mine is a control, and has no child"),
	Entry(nil, document(`<Inverter><A/><A/></Inverter>`), "t.xml:2:1: Inverter needs exactly one child, and has 2"),
	Entry(nil, document(`<Action ID="Spin"><A/></Action>`), "t.xml:2:1: Spin is a leaf, and cannot have children"),
	Entry(nil, document(`<TryCatch><A/></TryCatch>`), "t.xml:2:1: TryCatch needs at least two children"),
	Entry(nil, document(`<ReactiveSequence><AsyncSequence><A/></AsyncSequence><AsyncSequence><A/>`+
		`</AsyncSequence></ReactiveSequence>`),
		"t.xml:2:54: a ReactiveSequence cannot have two AsyncSequence children"),
	Entry(nil, document(`<Repeat num_cycle="1"><A/></Repeat>`),
		"t.xml:2:20: Repeat has no port 'num_cycle'; did you mean 'num_cycles'?"),
	Entry(nil, document(loop(" 2")), "t.xml:2:21: num_cycles of Repeat: want a whole number"),
	Entry(nil, document(`<Sleep msec="-1"/>`), "t.xml:2:14: msec of Sleep: want a whole number from 0"),
	Entry(nil, document(`<RunOnce then_skip="yes"><A/></RunOnce>`),
		"t.xml:2:21: then_skip of RunOnce: want true or false"),
	Entry(nil, document(`<RateController hz="fast"><A/></RateController>`),
		"t.xml:2:21: hz of RateController: want a number"),
	Entry(nil, document(`<PersistentSequence current_child_idx="0"><A/></PersistentSequence>`),
		"t.xml:2:40: current_child_idx of PersistentSequence must be a {key}"),
	Entry(nil, document(`<SubTree ID="S" n="0"/>`,
		subtree("S", `<PersistentSequence current_child_idx="{n}">`+loop("{n}")+`</PersistentSequence>`)),
		"t.xml:2:20: a PersistentSequence writes this entry and another node reads it"),
	Entry(nil, document(`<Sequence><SubTree ID="S"/><SubTree ID="S"/></Sequence>`,
		subtree("S", `<PersistentSequence current_child_idx="{n}"><A/></PersistentSequence>`)),
		"t.xml:2:28: the variable 'S_n' stands for two blackboard entries"),
	Entry(nil, document(`<SubTree ID="Dok"/>`, subtree("Dock", "<A/>")),
		"t.xml:2:1: no subtree 'Dok'; did you mean 'Dock'?"),
	Entry(nil, document(`<SubTree ID="S"><A/></SubTree>`, subtree("S", "<A/>")),
		"t.xml:2:1: <SubTree> cannot have children"),
	Entry(nil, document(`<SubTree ID="S"/>`, subtree("S", `<SubTree ID="Main"/>`)),
		"t.xml:3:22: subtree 'Main' contains itself"),
	Entry(nil, document(`<SubTree ID="S" n="x"/>`, subtree("S", loop("{n}"))),
		"t.xml:2:20: num_cycles of Repeat: want a whole number"),
	Entry(nil, document(`<SubTree ID="S" _autoremap="on"/>`, subtree("S", "<A/>")),
		"t.xml:2:29: _autoremap: want true or false"),
	Entry(nil, document(`<Sequence><SubTree ID="S" name="s"/><SubTree ID="S" name="s"/></Sequence>`,
		subtree("S", "<A/>")), "t.xml:2:37: two sibling subtrees are named 's'"),
	Entry(nil, document(`<SubTree ID="S"/>`, subtree("S", "<A/>"),
		`<TreeNodesModel><SubTree ID="S"><input_port name="n"/></SubTree></TreeNodesModel>`),
		"t.xml:2:1: subtree 'S' needs the port 'n'"),
	Entry(nil, document(`<A/>`, `<include/>`), "t.xml:3:1: <include> needs a path"),
	Entry(nil, document(`<A/>`, `<include path="gone.xml"/>`), "t.xml:3:16: there is no gone.xml"),
	Entry(nil, document(`<A/>`, `<include ros_pkg="p" path="i.xml"/>`), "t.xml:3:19: ros_pkg needs a version"),
	Entry(nil, files{"t.xml": root(`<include path="d/i.xml"/>` + subtree("M", "<A/>")),
		"d/i.xml": root(`<include path="../t.xml"/>`)}, "d/i.xml:1:39: t.xml includes itself"),
	Entry(nil, document(`<SequenceStar><A/></SequenceStar>`),
		"t.xml:2:1: 'SequenceStar' is version 3's name, and this is a version 4 file: write 'SequenceWithMemory'"),
	Entry(nil, document(`<Parallel success_threshold="1"><A/></Parallel>`),
		"t.xml:2:30: 'success_threshold' is version 3's name"),
)

var _ = Describe("what needs scripts, the blackboard or ROS is refused by name", func() {
	for _, name := range []string{"_skipIf", "_successIf", "_failureIf", "_while", "_onSuccess", "_onFailure",
		"_onHalted", "_post"} {
		It(name+", on any node", func() {
			for _, tag := range []string{`A`, `AlwaysSuccess`, `SubTree ID="S"`} {
				refuses(document("<"+tag+"\n"+name+`="a && b < 2"/>`, subtree("S", "<A/>")),
					fmt.Sprintf("t.xml:3:%d: %s is not supported", len(name)+3, name))
			}
		})
	}
	for _, id := range []string{"Precondition", "LoopInt", "LoopBool", "LoopDouble", "LoopString", "SkipUnlessUpdated",
		"WaitValueUpdate", "PauseResumeController"} {
		It(id+", in either form", func() {
			refuses(document("<"+id+"><A/></"+id+">"), "t.xml:2:1: "+id+" is not supported")
			refuses(document(`<Decorator ID="`+id+`"><A/></Decorator>`), "t.xml:2:1: "+id+" is not supported")
		})
	}
})

// chain is a tree of subtrees, each of which uses the next some number of times.
func chain(length, uses int) files {
	var parts []string
	for i := range length {
		parts = append(parts,
			subtree(fmt.Sprint("S", i),
				"<Sequence>"+strings.Repeat(fmt.Sprintf(`<SubTree ID="S%d"/>`, i+1), uses)+"</Sequence>"))
	}
	return document(`<SubTree ID="S0"/>`, append(parts, subtree(fmt.Sprint("S", length), "<A/>"))...)
}

var _ = DescribeTable("a tree past a limit is refused", func(write func() files, message string) {
	_, errs, _ := write().load(once)
	Expect(errs.Err()).To(MatchError(MatchRegexp(`^\w+.xml:\d+:\d+: .*` + message)))
},
	Entry("of elements, counted over its files", func() files {
		many := "<TreeNodesModel>" + strings.Repeat("<A/>", btcpp.MaxElements/2) + "</TreeNodesModel>"
		f := document("<A/>", `<include path="i.xml"/>`, many)
		f["i.xml"] = root(many)
		return f
	}, "limit of 400000 elements"),
	Entry("of attributes", func() files { return document("<A" + strings.Repeat(` x=""`, 501) + "/>") },
		"limit of 500 attributes"),
	Entry("of includes", func() files {
		f := document("<A/>", strings.Repeat(`<include path="i.xml"/>`, 1001))
		f["i.xml"] = root("")
		return f
	}, "limit of 1000 includes"),
	Entry("of depth", func() files {
		return document(strings.Repeat("<Inverter>", engine.MaxDepth) + "<A/>" + strings.Repeat("</Inverter>",
			engine.MaxDepth))
	}, "more than 1000 levels deep"),
	Entry("of depth, through subtrees", func() files { return chain(engine.MaxDepth/2, 1) },
		"more than 1000 levels deep"),
	Entry("of nodes, once expanded", func() files { return chain(80, 2) }, "more than 1000000 nodes"),
)

var _ = Describe("a document", func() {
	It("may leave out the ID of its only tree", func() {
		Expect(labels(files{"t.xml": root("<BehaviorTree><A/></BehaviorTree>")}.tree(once))).To(Equal("A"))
	})

	It("runs the tree that the scenario chooses, in place of its own main one", func() {
		Expect(labels(document("<A/>",
			subtree("Other", "<B/>")).tree(btcpp.Options{Main: btcpp.Word{Text: "Other"}}))).To(Equal("B"))
	})

	It("includes files from beside the including one, and ignores their main tree", func() {
		tree := files{
			"t.xml": root(`<include path="d/i.xml"/>` + subtree("M", `<SubTree ID="J"/>`)),
			"d/i.xml": `<root BTCPP_format="4" main_tree_to_execute="J"><include path="j.xml"/>` +
				`</root>`, "d/j.xml": root(subtree("J", "\n<A/>")),
		}.tree(once)
		Expect(labels(tree)).To(Equal("J A"))
		Expect(tree.Nodes[1].Pos.String()).To(Equal("d/j.xml:2:1"))
	})

	DescribeTable("lets a later tree replace an earlier one", func(parts, want string) {
		f := document(`<SubTree ID="S"/>`, parts)
		f["a.xml"], f["b.xml"] = root(subtree("S", "<A/>")), root(subtree("S", "<B/>"))
		Expect(labels(f.tree(once))).To(Equal(want))
	},
		Entry("in one file", subtree("S", "<A/>")+subtree("S", "<B/>"), "S B"),
		Entry("with included files first", subtree("S", "<C/>")+`<include path="a.xml"/>`, "S C"),
		Entry("when a file is included again", `<include path="a.xml"/><include path="b.xml"/><include path="a.xml"/>`,
			"S A"),
	)

	It("takes only the model from a model file", func() {
		f := document("<C/>")
		f["m.xml"] = "<root>" + subtree("X", "<Precondition/>") +
			`<TreeNodesModel><Condition ID="C"><bidirectional_port name="p"/></Condition></TreeNodesModel></root>`
		tree, errs, warnings := f.load(btcpp.Options{Models: []btcpp.Word{{Text: "m.xml"}}})
		Expect(append(errs, warnings...)).To(BeEmpty())
		Expect(tree.Nodes[0].Kind).To(Equal(shape.Condition))
	})

	It("reads built-in nodes in the explicit form, whatever the tag", func() {
		tree := document(`<Action ID="Repeat" num_cycles="2.0" _uid="7" _skipIf=""><Script code="a := 1"/>` +
			`</Action>`).tree(once)
		Expect(scripts{}.on(tree).tick(0)).To(Equal("Script success, Script success: success"))
	})

	It("warns of the explicit form in a ReactiveSequence, which the library refuses", func() {
		_, _, warnings := document(`<ReactiveSequence><Action ID="A"/></ReactiveSequence>`).load(once)
		Expect(warnings.Err()).To(MatchError(HavePrefix("t.xml:2:19: BehaviorTree.CPP 4.10 refuses the explicit form")))
	})

	DescribeTable("of version 3 loads as its renamed twin does, with one warning", func(old, renamed string) {
		rest := subtree("S", loop("{n}"))
		was, errs, warnings := files{"t.xml": `<root main_tree_to_execute="Main">` + subtree("Main", old) + rest +
			"</root>"}.load(once)
		Expect(errs).To(BeEmpty())
		Expect(warnings).To(HaveExactElements(MatchError(MatchRegexp("^t.xml:1:1: .*version 4's rules apply"))))
		now := document(renamed, rest).tree(once)
		Expect(labels(was)).To(Equal(labels(now)))
		Expect(was.Nodes[0].Ports).To(Equal(now.Nodes[0].Ports))
		Expect(was.PortVars()).To(Equal(now.PortVars()))
	},
		EntryDescription("%[1]s"),
		Entry(nil, `<SequenceStar><A/></SequenceStar>`, `<SequenceWithMemory><A/></SequenceWithMemory>`),
		Entry(nil, `<RetryUntilSuccesful num_attempts="2"><A/></RetryUntilSuccesful>`,
			`<RetryUntilSuccessful num_attempts="2"><A/></RetryUntilSuccessful>`),
		Entry(nil, `<Parallel success_threshold="1" failure_threshold="1"><A/></Parallel>`,
			`<Parallel success_count="1" failure_count="1"><A/></Parallel>`),
		Entry(nil, `<SubTreePlus ID="S" __autoremap="1" mode="fast"/>`, `<SubTree ID="S" _autoremap="1" mode="fast"/>`),
		Entry(nil, `<SubTree ID="S" __shared_blackboard="true"/>`, `<SubTree ID="S" _autoremap="true"/>`),
		Entry(nil, `<S n="laps"/>`, `<SubTree ID="S" n="{laps}"/>`),
		Entry(nil, `<ReactiveSequence><Action ID="A"/></ReactiveSequence>`,
			`<ReactiveSequence><A/></ReactiveSequence>`),
	)
})
