package engine_test

import (
	"fmt"
	"math/rand/v2"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
)

var _ = Describe("a custom node", func() {
	It("has its halt hook called after its children's, while its state is there", func() {
		s := newStage(engine.Timeout(ms, engine.Custom(engine.Rule[*stage]{
			Type: "own",
			Tick: func(_ *stage, r run) engine.Status { *engine.State[int](r)++; return r.Tick(0) },
			Halt: func(s *stage, r run) {
				entry := fmt.Sprint("own halted: ", *engine.State[int](r), " ", r.IsRunning(0), " ", r.Now())
				s.log = append(s.log, entry)
			},
		}, act("a", running))))
		s.ticks(0, 0, 1)
		Expect(s.log).To(HaveExactElements("a halted", "own halted: 2 false 1ms"))
	})

	It("keeps lasting memory through a finish, until a reset", func() {
		s := newStage(once())
		Expect(s.ticks(0, 0)).To(Equal("sf"))
		s.reset()
		Expect(s.ticks(0)).To(Equal("s"))
	})

	It("leaves an unticked child running while it runs itself", func() {
		s := newStage(custom("turns", func(_ *stage, r run) engine.Status {
			return r.Tick(int(r.Now()/ms) % r.Len())
		}, act("a", running), act("b", running)))
		s.ticks(0, 1)
		Expect(s.running()).To(HaveExactElements("turns", "a", "b"))
	})

	It("draws from the agent's generator", func() {
		var drawn float64
		s := newStage(custom("dice", func(_ *stage, r run) engine.Status { drawn = r.Float64(); return success }))
		s.agent.Seed(5, 6)
		s.tick(0)
		Expect(drawn).To(Equal(float64(rand.NewPCG(5, 6).Uint64()>>11) / (1 << 53)))
	})

	DescribeTable("is named when it misuses its Run",
		func(misuse func(run), want string) {
			s := newStage(engine.Invert(custom("own", func(_ *stage, r run) engine.Status {
				misuse(r)
				return success
			}, act("a", success))))
			Expect(func() { s.tick(0) }).To(blaming("$.child (own) " + want))
		},
		Entry("a child past the last", func(r run) { r.Tick(1) }, "has no child 1"),
		Entry("a negative child", func(r run) { r.Halt(-1) }, "has no child -1"),
		Entry("two types of memory", func(r run) {
			engine.State[int](r)
			engine.State[string](r)
		}, "asked for memory of type *string"),
	)

	It("cannot tick a child from its halt hook", func() {
		s := newStage(engine.Custom(engine.Rule[*stage]{
			Type: "own",
			Tick: func(*stage, run) engine.Status { return running },
			Halt: func(_ *stage, r run) { r.Tick(0) },
		}, act("a", running)))
		s.tick(0)
		Expect(s.reset).To(blaming("ticked a child from its halt hook"))
	})

	It("cannot tick a child after the tick", func() {
		var kept run
		newStage(custom("own", func(_ *stage, r run) engine.Status {
			kept = r
			return running
		}, act("a", running))).tick(0)
		Expect(func() { kept.Tick(0) }).To(blaming("used its Run after the tick"))
	})
})
