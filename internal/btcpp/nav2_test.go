package btcpp_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/btcpp"
	"github.com/rehearse/rehearse/internal/expr"
)

var _ = Describe("PersistentSequence", func() {
	const steps = `<PersistentSequence current_child_idx="{at}"><A/><B/><C/></PersistentSequence>`

	It("keeps its position in the variable through a halt, and zeroes it at the end", func() {
		r := scripts{"B": "running success"}.on(document(steps).tree(once))
		r.vars["at"] = expr.OfNumber(0)
		Expect(r.tick(0)).To(Equal("A success, B running: running"))
		Expect(r.reset()).To(Equal("halt B"))
		Expect(r.vars["at"]).To(Equal(expr.OfNumber(1)))
		Expect(r.tick(0)).To(Equal("B success, C success: success"))
		Expect(r.vars["at"]).To(Equal(expr.OfNumber(0)))
	})

	It("starts where the variable says, and zeroes it on failure", func() {
		r := scripts{"C": "failure"}.on(document(steps).tree(once))
		r.vars["at"] = expr.OfNumber(2)
		Expect(r.tick(0)).To(Equal("C failure: failure"))
		Expect(r.vars["at"]).To(Equal(expr.OfNumber(0)))
	})

	It("counts a skipped child as a success", func() {
		r := scripts{}.on(document(`<PersistentSequence current_child_idx="{at}"><RunOnce><A/></RunOnce>` +
			`</PersistentSequence>`).tree(once))
		r.vars["at"] = expr.OfNumber(0)
		r.tick(0)
		Expect(r.tick(0)).To(Equal(": success"))
	})

	It("keeps its position in an entry that its SubTree sets", func() {
		r := scripts{"C": "running success"}.on(document(`<SubTree ID="S" at="1"/>`, subtree("S", steps)).tree(once))
		Expect(r.tick(0)).To(Equal("B success, C running: running"))
		r.reset()
		Expect(r.tick(0)).To(Equal("C success: success"))
		Expect(r.tick(0)).To(Equal("A success, B success, C running: running"))
	})
})

var _ = DescribeTable("a controller asks its script only when it is not fresh, and its child is not running",
	func(id string) {
		r := scripts{id: "failure success", "Plan": "success running success", "Follow": "running"}.on(document(
			`<PipelineSequence><` + id + ` any_port="{x}"><Plan/></` + id + `><Follow/></PipelineSequence>`).tree(once))
		Expect(r.tick(0)).To(Equal("Plan success, Follow running: running"))
		Expect(r.tick(0)).To(Equal(id + " failure, Follow running: running"))
		Expect(r.tick(0)).To(Equal(id + " success, Plan running, Follow running: running"))
		Expect(r.tick(0)).To(Equal("Plan success, Follow running: running"))
	},
	Entry(nil, "DistanceController"), Entry(nil, "SpeedController"), Entry(nil, "GoalUpdatedController"),
)

var _ = Describe("PathLongerOnApproach", func() {
	It("succeeds unless it is due, even while its child runs, and then passes on the child's answer", func() {
		r := scripts{"PathLongerOnApproach": "failure success failure success", "Wait": "running failure"}.on(document(
			`<PathLongerOnApproach><Wait/></PathLongerOnApproach>`).tree(once))
		Expect(r.tick(0)).To(Equal("PathLongerOnApproach failure: success"))
		Expect(r.tick(0)).To(Equal("PathLongerOnApproach success, Wait running: running"))
		Expect(r.tick(0)).To(Equal("PathLongerOnApproach failure: success"))
		Expect(r.tick(0)).To(Equal("PathLongerOnApproach success, Wait failure: failure"))
	})
})

var _ = Describe("RecoveryNode", func() {
	It("fails if its recovery is skipped", func() {
		r := scripts{"Task": "failure"}.on(document(`<RecoveryNode number_of_retries="5"><Task/><RunOnce>` +
			`<Fix/></RunOnce></RecoveryNode>`).tree(once))
		Expect(r.tick(0)).To(Equal("Task failure, Fix success, Task failure: failure"))
	})
})

var _ = Describe("RoundRobin", func() {
	It("reads wrap_around only once", func() {
		r := scripts{}.on(document(`<RoundRobin wrap_around="{wrap}"><A/><B/></RoundRobin>`).tree(once))
		r.vars["wrap"] = expr.OfBool(true)
		r.tick(0)
		r.reset()
		r.vars["wrap"] = expr.OfBool(false)
		r.tick(0)
		Expect(r.tick(0)).To(Equal("B success: success"))
	})
})

func actsAs(id, node string, ports ...string) btcpp.Options {
	stand := btcpp.Stand{Node: btcpp.Word{Text: node}, Ports: map[string]btcpp.Word{}}
	for i := 0; i < len(ports); i += 2 {
		stand.Ports[ports[i]] = btcpp.Word{Text: ports[i+1]}
	}
	return btcpp.Options{ActsAs: map[string]btcpp.Stand{id: stand}}
}

var _ = Describe("a user's own node", func() {
	twice := document(`<Again num_cycles="2" colour="red"><A/></Again>`)

	It("follows the rule of the node that it acts as, with the ports that it has", func() {
		Expect(scripts{}.on(twice.tree(actsAs("Again", "Repeat"))).tick(0)).To(Equal("A success, A success: success"))
	})

	It("takes a port from the scenario in place of its own", func() {
		tree := twice.tree(actsAs("Again", "Repeat", "num_cycles", "1"))
		Expect(scripts{}.on(tree).tick(0)).To(Equal("A success: success"))
		Expect(tree.Nodes[0].Settings()).To(Equal("colour=red num_cycles=1"))
	})

	It("is asked under its own ID if it is due", func() {
		Expect(scripts{"Again": "failure"}.on(twice.tree(actsAs("Again",
			"PathLongerOnApproach"))).tick(0)).To(Equal("Again failure: success"))
	})

	It("is mutated as that node would be", func() {
		tree := document(`<Steps><A/><B/></Steps>`).tree(actsAs("Steps", "Sequence"))
		Expect(tree.Program.Edits(0).Opposite.Type).To(Equal("Fallback"))
	})

	DescribeTable("is refused", func(options btcpp.Options, message string) {
		_, errs, _ := twice.load(options)
		Expect(errs.Err()).To(MatchError(ContainSubstring(message)))
	},
		Entry("without a stand-in", once, "t.xml:2:1: the rule of Again is not known"),
		Entry("as an unknown node", actsAs("Again", "Repaet"), "no known node 'Repaet'; did you mean 'Repeat'?"),
		Entry("with an unknown port", actsAs("Again", "Repeat", "cycles", "1"), "Repeat has no port 'cycles'"),
		Entry("with a port of the wrong type", actsAs("Again", "Repeat", "num_cycles", "many"),
			"num_cycles of Again: want a whole number"),
		Entry("as a leaf", actsAs("Again", "Sleep"), "t.xml:2:1: Again is a leaf"),
	)
})
