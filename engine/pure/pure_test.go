package pure_test

import (
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/engine/pure"
)

func TestPure(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "pure")
}

// calls has a letter for each leaf called.
type calls struct{ letters string }

func leaf(letter string, answer engine.Status) pure.Node[*calls] {
	return pure.Action(func(c *calls) engine.Status { c.letters += letter; return answer })
}

var s, f, r = leaf("s", engine.Success), leaf("f", engine.Failure), leaf("r", engine.Running)

var _ = Describe("a pure tree", func() {
	DescribeTable("answers alike on every tick, from its first child",
		func(tree pure.Node[*calls], want engine.Status, letters string) {
			for range 2 {
				var c calls
				Expect(tree(&c)).To(Equal(want))
				Expect(c.letters).To(Equal(letters))
			}
		},
		Entry("a sequence of successes", pure.Sequence(s, s), engine.Success, "ss"),
		Entry("a sequence stops at a failure", pure.Sequence(s, f, s), engine.Failure, "sf"),
		Entry("a sequence stops at a running child", pure.Sequence(s, r, s), engine.Running, "sr"),
		Entry("an empty sequence", pure.Sequence[*calls](), engine.Success, ""),
		Entry("a selector of failures", pure.Selector(f, f), engine.Failure, "ff"),
		Entry("a selector stops at a success", pure.Selector(f, s, f), engine.Success, "fs"),
		Entry("a selector stops at a running child", pure.Selector(f, r, f), engine.Running, "fr"),
		Entry("an empty selector", pure.Selector[*calls](), engine.Failure, ""),
		Entry("an inverted success", pure.Inverter(s), engine.Failure, "s"),
		Entry("an inverted failure", pure.Inverter(f), engine.Success, "f"),
		Entry("an inverted running child", pure.Inverter(r), engine.Running, "r"),
		Entry("a condition that holds", pure.Condition(func(*calls) bool { return true }), engine.Success, ""),
		Entry("a condition that does not", pure.Condition(func(*calls) bool { return false }), engine.Failure, ""),
	)

	It("does not change with the slice that it was made from", func() {
		children := []pure.Node[*calls]{s}
		tree := pure.Sequence(children...)
		children[0] = f
		Expect(tree(new(calls))).To(Equal(engine.Success))
	})

	It("gets memory as an action of an engine tree", func() {
		plan := pure.Selector(f, s).Action("plan")
		agent := engine.Must(engine.New(engine.Cooldown(time.Second, plan))).NewAgent()
		c := new(calls)
		agent.Tick(c, 0)
		Expect(agent.Trace().String()).To(Equal("cooldown success\n  plan success"))
		Expect(agent.Tick(c, 1)).To(Equal(engine.Failure))
		Expect(c.letters).To(Equal("fs"))
	})
})
