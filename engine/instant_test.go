package engine_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
)

func customCondition(answer engine.Status, children ...node) node {
	tick := func(*stage, run) engine.Status { return answer }
	return engine.Custom(engine.Rule[*stage]{Type: "a", Tick: tick, Condition: true}, children...)
}

var _ = Describe("a leaf that never runs", func() {
	const broken = "$ (a) answered running, but is declared never to run"

	It("says so, and answers as it did", func() {
		s := newStage(engine.Selector(engine.Instant(act("a", failure)), act("b", success)))
		Expect(s.ticks(0)).To(Equal("s"))
		Expect(s.tree.Node(1).Instant).To(BeTrue())
		Expect(s.tree.Node(2).Instant).To(BeFalse())
	})

	DescribeTable("panics if it runs",
		func(leaf node) { Expect(func() { newStage(leaf).tick(0) }).To(blaming(broken)) },
		Entry("an action", engine.Instant(act("a", running))),
		Entry("a custom leaf", engine.Instant(custom("a", func(*stage, run) engine.Status { return running }))),
		Entry("a custom condition", customCondition(running)),
	)

	It("panics if an interceptor has it run", func() {
		s := newStage(engine.Instant(act("a", success)))
		s.agent.Intercept(func(engine.Call[*stage]) engine.Status { return running })
		Expect(func() { s.tick(0) }).To(blaming(broken))
	})

	It("must be a leaf with code", func() {
		Expect(engine.New(all(engine.Instant[*stage](engine.Wait(ms)), customCondition(success, once())))).Error().
			To(lines(
				"$.children[0]: only an action or a custom leaf can be Instant",
				"$.children[1]: a custom node that is a Condition cannot have children",
			))
	})
})

var _ = It("lets a custom condition guard a branch under haltFirst without restarting it", func() {
	s := newStage(engine.HaltFirst(engine.ReactiveSequence(customCondition(success), act("b", running))))
	s.ticks(0, 1)
	Expect(s.log).To(HaveExactElements("b running"))
	Expect(s.tree.Node(1)).To(And(HaveField("Custom", true), HaveField("Condition", true), HaveField("Instant", true)))
})
