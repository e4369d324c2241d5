package engine_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
)

var _ = Describe("the trace", func() {
	It("shows the last tick only, by name or else by type", func() {
		s := newStage(engine.ReactiveSelector(
			engine.Sequence(ask("hurt", failure), act("flee", running)),
			engine.Named("patrol", engine.Sequence(act("walk", success), engine.Wait(ms)))))
		s.ticks(0, 0)
		Expect(s.agent.Trace().String()).To(Equal(`reactive-selector running
  sequence failure
    hurt failure
    flee ·
  patrol running
    walk ·
    wait running`))
	})

	It("still shows running for a node that was halted later in the tick", func() {
		s := newStage(all(engine.Invert(act("a", running)), act("b", failure)))
		s.tick(0)
		Expect(s.agent.Trace()).To(Equal(engine.Trace{
			{Label: "parallel", Status: failure},
			{Label: "invert", Depth: 1, Status: running},
			{Label: "a", Depth: 2, Status: running},
			{Label: "b", Depth: 1, Status: failure},
		}))
	})

	It("shows nothing as ticked before the first tick or after a reset, and has no line for a cleanup", func() {
		s := newStage(engine.Finally(act("a", running), act("tidy", success)))
		Expect(s.agent.Trace().String()).To(Equal("finally ·\n  a ·"))
		s.tick(0)
		s.reset()
		Expect(s.agent.Trace().String()).To(Equal("finally ·\n  a ·"))
	})

	It("shows no answer for a leaf that panicked, or for the nodes above it", func() {
		s := newStage(engine.Sequence(ask("a", success), onCall("b", 1, explode)))
		Expect(func() { s.tick(0) }).To(Panic())
		Expect(s.agent.Trace().String()).To(Equal("sequence ·\n  a success\n  b ·"))
	})

	It("can be appended to a buffer", func() {
		s := newStage(act("a", running))
		s.tick(0)
		Expect(s.agent.AppendTrace(engine.Trace{{Label: "kept"}}).String()).To(Equal("kept ·\na running"))
	})
})

var _ = Describe("IsRunning", func() {
	It("is true if the node runs at any of its positions", func() {
		step := engine.Invert(act("step", failure, running, failure))
		other := act("other", running)
		s := newStage(engine.Sequence(step, step, other))
		Expect(s.agent.IsRunning(step)).To(BeFalse())
		s.tick(0)
		Expect([]bool{s.agent.IsRunning(step), s.agent.IsRunning(other)}).To(HaveExactElements(true, false))
		s.tick(0)
		Expect([]bool{s.agent.IsRunning(step), s.agent.IsRunning(other)}).To(HaveExactElements(false, true))
	})

	It("is false for a node of another tree", func() {
		s := newStage(act("a", running))
		s.tick(0)
		Expect(s.agent.IsRunning(act("a", running))).To(BeFalse())
	})
})

var _ = It("knows a node through the copies that Named makes of it", func() {
	walk := act("walk", running)
	named := engine.Named("stroll", walk)
	s := newStage(engine.Sequence(named, walk))
	s.tick(0)
	Expect(s.agent.IsRunning(walk)).To(BeTrue())
	Expect(s.agent.IsRunning(named)).To(BeTrue())
	Expect(s.agent.IsRunning(engine.Named("other", walk))).To(BeFalse())
})
