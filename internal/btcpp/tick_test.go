package btcpp_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/btcpp"
	"github.com/rehearse/rehearse/internal/expr"
)

var _ = Describe("tickOnce", func() {
	const thrice = `<Repeat num_cycles="3"><A/></Repeat>`

	It("ticks the root again for as long as a node yields", func() {
		Expect(scripts{}.on(document(thrice).tree(once)).tick(0)).To(Equal("A success, A success, A success: success"))
		Expect(scripts{}.on(document(thrice).tree(exactlyOnce)).tick(0)).To(Equal("A success: running"))
	})

	It("asks a reactive parent's condition again between the rounds", func() {
		r := scripts{"C": "success failure"}.on(document(`<ReactiveSequence><C/>` + thrice +
			`</ReactiveSequence>`).tree(once))
		Expect(r.tick(0)).To(Equal("C success, A success, C failure: failure"))
	})

	It("ticks once more after a timer has fired", func() {
		r := scripts{"A": "running"}.on(document(`<Sequence><Sleep msec="100"/><A/></Sequence>`).tree(once))
		Expect(r.tick(0)).To(Equal(": running"))
		Expect(r.tick(100)).To(Equal("A running, A running: running"))
		Expect(r.tick(200)).To(Equal("A running: running"))
	})

	It("leaves the flag up if the root finishes, even through a reset", func() {
		r := scripts{"A": "success running running"}.on(document(`<Sequence><A/><Sleep msec="100"/>` +
			`</Sequence>`).tree(once))
		r.tick(0)
		Expect(r.tick(100)).To(Equal(": success"))
		r.reset()
		Expect(r.tick(200)).To(Equal("A running, A running: running"))
	})
})

var _ = DescribeTable("a tick that would never return names the node that spins",
	func(options btcpp.Options, nodes, culprit string) {
		r := scripts{"No": "failure", "Slow": "running",
			"Third": "failure failure success"}.on(document(nodes).tree(options))
		Expect(r.tick(0)).To(MatchRegexp(`^t.xml:2:\d+: ` + culprit))
	},
	Entry("an endless Repeat", once, `<Sequence><A/><Repeat name="it" num_cycles="-1"><A/></Repeat></Sequence>`,
		"it spins: its child never keeps running"),
	Entry("an endless retry", once, `<RetryUntilSuccessful name="it" num_attempts="-1"><No/></RetryUntilSuccessful>`,
		"it spins"),
	Entry("not an endless retry inside it that does end", once,
		`<Repeat name="it" num_cycles="-1"><RetryUntilSuccessful num_attempts="-1"><Third/>`+
			`</RetryUntilSuccessful></Repeat>`, "it spins"),
	Entry("not an endless Repeat around it", once,
		`<Repeat num_cycles="-1"><Repeat name="it" num_cycles="-1"><A/></Repeat></Repeat>`, "it spins"),
	Entry("not an endless retry that ended before it", once,
		`<Sequence><RetryUntilSuccessful num_attempts="-1"><Third/></RetryUntilSuccessful>`+
			`<RecoveryNode name="it" number_of_retries="2000000000"><No/><A/></RecoveryNode></Sequence>`, "it spins"),
	Entry("not a loop beside it", once,
		`<Parallel><Repeat name="it" num_cycles="-1"><A/></Repeat><Repeat num_cycles="-1"><Slow/></Repeat>`+
			`<KeepRunningUntilFailure><Repeat num_cycles="3"><A/></Repeat></KeepRunningUntilFailure>`+
			`</Parallel>`, "it spins"),
	Entry("a reactive sequence whose children undo each other", once, `<Inverter><ReactiveSequence name="it">`+
		`<SequenceWithMemory><A/><A/></SequenceWithMemory><Repeat num_cycles="2"><A/></Repeat>`+
		`</ReactiveSequence></Inverter>`, "it spins: it keeps starting nodes"),
	Entry("a loop that does not yield, with tickExactlyOnce", exactlyOnce,
		`<Inverter><RecoveryNode name="it" number_of_retries="2000000000"><No/><A/></RecoveryNode>`+
			`</Inverter>`, "it spins"),
	Entry("a loop over a wide node", once,
		`<Repeat name="it" num_cycles="-1"><Fallback>`+strings.Repeat("<A/>", 20_000)+`</Fallback></Repeat>`,
		"it spins"),
)

var _ = DescribeTable("a node that the library loads and then throws at does so only when a tick reaches it",
	func(nodes, fault string) {
		tree := document(`<Fallback><C/>` + nodes + `</Fallback>`).tree(once)
		r := scripts{"C": "success failure"}.on(tree)
		Expect(r.tick(0)).To(Equal("C success: success"))
		Expect(r.tick(0)).To(Equal("t.xml:2:15: " + fault + ", so BehaviorTree.CPP would throw here"))
		Expect(fault).To(HaveSuffix(tree.Nodes[2].Broken))
		Expect(tree.Nodes[2].Broken).NotTo(BeEmpty())
	},
	Entry(nil, `<Repeat><A/></Repeat>`, "Repeat needs the port num_cycles"),
	Entry(nil, `<Sleep/>`, "Sleep needs the port msec"),
	Entry(nil, `<IfThenElse><A/></IfThenElse>`, "IfThenElse needs 2 or 3 children, and has 1"),
	Entry(nil, `<WhileDoElse><A/><A/><A/><A/></WhileDoElse>`, "WhileDoElse needs 2 or 3 children, and has 4"),
	Entry(nil, `<RecoveryNode><A/></RecoveryNode>`, "RecoveryNode needs exactly 2 children, and has 1"),
	Entry(nil, `<Switch2 variable="a"><A/><A/></Switch2>`, "Switch2 needs exactly 3 children, and has 2"),
	Entry(nil, `<ParallelAll max_failures="2"><A/></ParallelAll>`,
		"ParallelAll has max_failures=2, which is more than the number of its children, 1"),
)

var _ = Describe("Switch", func() {
	var r *robot
	BeforeEach(func() {
		r = scripts{"A": "running", "B": "running", "Else": "failure"}.on(document(
			`<Switch3 variable="{mode}" case_1="dock" case_2="2.0" case_3="{other}"><A/><B/><C/><Else/>` +
				`</Switch3>`).tree(once))
	})

	It("takes the last child while the variable is unset or matches no case", func() {
		Expect(r.tick(0)).To(Equal("Else failure: failure"))
		r.vars["mode"] = expr.OfString("Dock")
		Expect(r.tick(0)).To(Equal("Else failure: failure"))
	})

	It("takes the first case that is equal as text or as a number", func() {
		r.vars["mode"], r.vars["other"] = expr.OfNumber(2), expr.OfNumber(2)
		Expect(r.tick(0)).To(Equal("B running: running"))
		r.vars["mode"], r.vars["other"] = expr.OfNumber(7), expr.OfString("7")
		Expect(r.tick(0)).To(Equal("halt B, C success: success"))
	})

	It("halts the old child before it ticks the new, and only when the choice changes", func() {
		r.vars["mode"] = expr.OfString("dock")
		r.tick(0)
		Expect(r.tick(0)).To(Equal("A running: running"))
		r.vars["mode"] = expr.OfString("2")
		Expect(r.tick(0)).To(Equal("halt A, B running: running"))
	})
})
