package engine_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
)

// counter succeeds on the given tick of each run.
func counter(ticks int) node {
	return custom("counter", func(_ *stage, r run) engine.Status {
		*engine.State[int](r)++
		return doneIf(*engine.State[int](r) == ticks)
	})
}

// once succeeds the first time, and fails until a reset.
func once() node {
	return custom("once", func(_ *stage, r run) engine.Status {
		*engine.Lasting[int](r)++
		return successIf(*engine.Lasting[int](r) == 1)
	})
}

var _ = Describe("the laws", func() {
	It("1: halts deepest first, and siblings left to right", func() {
		s := newStage(all(
			engine.Sequence(engine.Invert(act("a", running))),
			engine.Retry(2, act("b", running)),
		)).observed()
		s.tick(0)
		s.reset()
		Expect(s.events).To(HaveExactElements("halt a: reset", "halt invert: reset", "halt sequence: reset",
			"halt b: reset", "halt retry: reset", "halt parallel: reset"))
	})

	It("2: clears state at a finish and at a halt", func() {
		Expect(newStage(counter(2)).ticks(0, 0, 0, 0)).To(Equal("rsrs"))
		Expect(newStage(engine.Timeout(ms, counter(3))).ticks(0, 0, 1, 1, 1, 1)).To(Equal("rrfrrs"))
	})

	It("2: halts what a custom node leaves running", func() {
		s := newStage(custom("careless", func(_ *stage, r run) engine.Status {
			r.Tick(0)
			return success
		}, act("a", running)))
		Expect(s.tick(0)).To(Equal(success))
		Expect(s.log).To(HaveExactElements("a running", "a halted"))
		Expect(s.running()).To(BeEmpty())
	})

	It("3: ends every start once, and halts only what runs", func() {
		s := newStage(engine.Sequence(ask("a", success), act("b", running), act("c", running))).observed()
		s.ticks(0)
		Expect(s.events).To(HaveExactElements("start sequence", "start a", "end a success", "start b"))
		s.ticks(1)
		Expect(s.events).To(BeEmpty())
		s.reset()
		Expect(s.events).To(HaveExactElements("halt b: reset", "halt sequence: reset"))
		s.reset()
		Expect(append(s.events, s.log...)).To(BeEmpty())
	})

	It("4: runs a running node's parent, inside a tick too", func() {
		var inside []string
		s := newStage(engine.Selector(ask("a", failure), engine.Timeout(ms, engine.Invert(
			do("b", func(s *stage) engine.Status { inside = s.running(); return running })))))
		s.tick(0)
		Expect(s.running()).To(HaveExactElements("selector", "timeout", "invert", "b"))
		Expect(inside).To(Equal(s.running()))
	})

	It("5: makes a reset agent a new one", func() {
		s := newStage(engine.Sequence(
			once(),
			engine.Cooldown(time.Hour, act("a", success)),
			engine.Repeat(2, counter(2)),
		))
		Expect(s.ticks(0, 0, 0)).To(Equal("rrr"))
		s.reset()
		Expect(s.ticks(0, 0, 0, 0, 0)).To(Equal("rrrsf"))
	})

	It("5: does not rewind the generator", func() {
		s := newStage(engine.Chance(0.7, act("a", success)))
		s.agent.Seed(1, 2) // rolls 0.769, 0.616
		Expect(s.tick(0)).To(Equal(failure))
		s.reset()
		Expect(s.tick(0)).To(Equal(success))
	})

	It("6: keeps agents apart", func() {
		one := newStage(engine.Sequence(once(), engine.Cooldown(time.Hour, counter(2)), engine.Wait(ms)))
		other := &stage{tree: one.tree, agent: one.tree.NewAgent()}
		for now, want := range []string{"r", "r", "s", "f"} {
			Expect(one.ticks(time.Duration(now))).To(Equal(want))
			Expect(other.ticks(time.Duration(now))).To(Equal(want))
		}
	})

	It("7: ticks no node twice in a tick", func() {
		s := newStage(engine.Repeat(engine.Forever, engine.Retry(engine.Forever, act("a", success, failure))))
		s.ticks(0, 0, 0)
		Expect(s.calls).To(HaveKeyWithValue("a", 3))
	})

	It("8: gives a node that is used twice two memories", func() {
		shared := engine.Cooldown(time.Hour, engine.Sequence(once(), counter(2)))
		Expect(newStage(all(shared, shared)).ticks(0, 0)).To(Equal("rs"))
	})
})
