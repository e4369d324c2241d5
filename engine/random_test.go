package engine_test

import (
	"math"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
)

var _ = Describe("a random selector", func() {
	weighted := func(answer engine.Status) *stage {
		children := engine.RandomSelector(act("a", answer), act("b", answer), act("c", answer))
		return newStage(engine.Weighted([]float64{3, 0, 1}, children))
	}

	It("picks in proportion to its weights", func() {
		s := weighted(success)
		for range 4000 {
			s.tick(0)
		}
		Expect(s.calls["a"]).To(BeNumerically("~", 3000, 100))
		Expect(s.calls).NotTo(HaveKey("b"))
	})

	It("shows its picks to an interceptor, and takes others", func() {
		s := weighted(failure)
		s.agent.Seed(1, 2) // rolls 0.769, which draws c
		var drawn []int
		s.agent.Intercept(func(call engine.Call[*stage]) engine.Status {
			Expect(call.Picked()).To(Equal(-1))
			status := call.Proceed()
			if call.Kind == engine.CallPick {
				drawn = append(drawn, call.Picked())
			}
			if call.CanPick(0) {
				call.Pick(0)
			}
			return status
		})
		Expect(s.tick(0)).To(Equal(failure))
		Expect(drawn).To(HaveExactElements(2, 2))
		Expect(s.log).To(HaveExactElements("a failure", "c failure"))
	})

	It("draws for an interceptor that knows nothing of picks", func() {
		s := weighted(failure)
		s.agent.Intercept(func(engine.Call[*stage]) engine.Status { return success })
		Expect(s.tick(0)).To(Equal(success))
	})

	It("refuses a pick that it could never make", func() {
		s := weighted(success)
		s.agent.Intercept(func(call engine.Call[*stage]) engine.Status { call.Pick(1); return success })
		Expect(func() { s.tick(0) }).To(blaming("$ (random-selector) cannot pick child 1"))
	})

	It("allocates nothing", func() {
		no := engine.Condition("no", func(int) bool { return false })
		agent := engine.Must(engine.New(engine.RandomSelector(no, no, no))).NewAgent()
		Expect(testing.AllocsPerRun(5, func() { agent.Tick(0, 0) })).To(BeZero())
	})

	DescribeTable("reports bad keys",
		func(keys, want string) {
			spec := parse(`{"type":"random_selector","children":[{"type":"wait","ms":1}],` + keys + `}`)
			Expect(worldRegistry().Build(spec)).Error().To(MatchError("$: " + want))
		},
		Entry(nil, `"weights":[1,2]`, "want one weight for each child: 1, not 2"),
		Entry(nil, `"weights":[-1]`, "a weight cannot be negative"),
		Entry(nil, `"weights":[1e999]`, "the weights must add up to a finite number"),
		Entry(nil, `"weights":1`, "weights: want a list of numbers, got 1"),
		Entry(nil, `"weights":["x"]`, `weights: want a number, got "x"`),
		Entry(nil, `"wieghts":[1]`, "randomSelector has no key 'wieghts'"),
	)

	It("gives way to a user's type of its name", func() {
		r := worldRegistry()
		r.Types["randomSelector"] = customType("randomSelector", customRules["race"])
		spec := parse(`{"type":"randomSelector","weights":{"a":1},"child":{"type":"wait","ms":1}}`)
		tree := engine.Must(r.Build(spec))
		Expect(tree.Node(0).Custom).To(BeTrue())
		Expect(tree.Spec()).To(Equal(spec))
	})
})

var _ = Describe("a cooldown", func() {
	DescribeTable("starts its time",
		func(from engine.From, want string) {
			s := newStage(engine.CooldownFrom(from, 3*ms, act("a", running, failure, success)))
			Expect(s.ticks(0, 1, 2, 3, 4, 5)).To(Equal(want))
		},
		Entry("at the end", engine.FromEnd, "rfffsf"),
		Entry("at the start", engine.FromStart, "rffsff"),
		Entry("at a success", engine.FromSuccess, "rfsffs"),
	)

	It("refuses another moment", func() {
		Expect(engine.New(engine.CooldownFrom("soon", ms, once()))).Error().
			To(MatchError("$: from must be end, start or success"))
	})
})

var _ = DescribeTable("a wait whose length comes from the context",
	func(length time.Duration, want string) {
		s := newStage(engine.WaitFor("a", func(*stage) time.Duration { return length }))
		Expect(s.ticks(1, 2, 3, 4)).To(Equal(want))
	},
	Entry("waits that long", 2*ms, "rrsr"),
	Entry("succeeds at once if it is negative", -ms, "ssss"),
	Entry("does not overflow", time.Duration(math.MaxInt64), "rrrr"),
)
