package engine_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
)

var _ = Describe("an observer", func() {
	DescribeTable("hears why a node is halted, and by which node",
		func(root node, want ...string) {
			s := newStage(root).observed()
			s.tick(0)
			panicOf(func() { s.tick(ms) })
			Expect(s.events).To(HaveExactElements(want))
		},
		Entry("preempted", engine.ReactiveSequence(ask("ok", success, failure), engine.Invert(act("a", running))),
			"start ok", "end ok failure", "halt a: preempted by reactive-sequence",
			"halt invert: preempted by reactive-sequence",
			"end reactive-sequence failure"),
		Entry("preempted by haltFirst, just before the action starts",
			engine.HaltFirst(engine.ReactiveSelector(
				engine.Sequence(act("new", failure, running)),
				act("old", running),
			)),
			"start sequence", "halt old: preempted by reactive-selector", "start new"),
		Entry("preempted by a custom node",
			custom("fickle", func(_ *stage, r run) engine.Status { r.Halt(0); return r.Tick(0) }, act("a", running)),
			"halt a: preempted by fickle", "start a"),
		Entry("timeout", engine.Timeout(ms, act("a", running)), "halt a: timeout by timeout", "end timeout failure"),
		Entry("parent finished", engine.Parallel(1, 1, act("a", running), act("b", running, success)),
			"end b success", "halt a: parent finished by parallel", "end parallel success"),
		Entry("reset", engine.Invert(onCall("a", 2, resetOwn)), "halt a: reset", "halt invert: reset"),
		Entry("panic", all(act("a", running), onCall("b", 2, explode)),
			"halt a: panic by b", "halt b: panic by b", "halt parallel: panic by b"),
	)

	It("may be added while nodes run, and removed", func() {
		s := newStage(engine.Sequence(act("a", running, success)))
		s.tick(0)
		s.observed().tick(0)
		Expect(s.events).To(HaveExactElements("end a success", "end sequence success"))
		s.agent.Observe(nil)
		s.tick(0)
		Expect(s.events).To(BeEmpty())
	})

	It("may reset the agent at any event, and still hears every start end", func() {
		for nth := range 9 {
			s := newStage(engine.Sequence(engine.Invert(ask("a", failure)), all(act("b", success)), act("c", running)))
			heard, open := 0, 0
			s.agent.Observe(func(e engine.Event) {
				if open--; e.Kind == engine.EventStart {
					open += 2
				}
				if heard++; heard == nth+1 {
					resetOwn(s)
				}
			})
			Expect(s.tick(0)).To(Equal(failure))
			Expect(open).To(BeZero())
			Expect(s.running()).To(BeEmpty())
		}
	})

	It("cannot be changed inside a tick", func() {
		s := newStage(onCall("a", 1, func(s *stage) { s.agent.Observe(nil) }))
		Expect(func() { s.tick(0) }).To(blaming("$ (a) changed its own agent's observer"))
	})
})

var _ = Describe("an interceptor", func() {
	kinds := map[engine.CallKind]string{
		engine.CallLeaf:    "leaf",
		engine.CallHalt:    "halt",
		engine.CallCleanup: "cleanup",
		engine.CallRoll:    "roll",
	}
	var s *stage
	intercept := func(answer func(engine.Call[*stage]) engine.Status) {
		s.agent.Intercept(func(c engine.Call[*stage]) engine.Status {
			s.log = append(s.log, fmt.Sprintf("[%s %s]", kinds[c.Kind], s.tree.Node(c.Node()).Label))
			return answer(c)
		})
	}

	It("sees every call, and can pass it on", func() {
		s = newStage(engine.Finally(
			engine.Chance(1, all(ask("a", success), act("b", running), counter(9))),
			act("tidy", success),
		))
		intercept(engine.Call[*stage].Proceed)
		s.tick(0)
		Expect(s.log).To(HaveExactElements(
			"[roll chance]", "[leaf a]", "a success", "[leaf b]", "b running", "[leaf counter]",
		))
		s.reset()
		Expect(s.log).To(HaveExactElements(
			"[halt b]", "b halted", "[halt counter]", "[cleanup finally]", "tidy success",
		))
	})

	It("can answer in place of leaves and rolls, until it is removed", func() {
		s = newStage(engine.Chance(0, act("a", failure)))
		intercept(func(engine.Call[*stage]) engine.Status { return success })
		Expect(s.tick(0)).To(Equal(success))
		Expect(s.log).To(HaveExactElements("[roll chance]", "[leaf a]"))
		s.agent.Intercept(nil)
		Expect(s.tick(0)).To(Equal(failure))
	})

	It("cannot make a condition run", func() {
		s = newStage(ask("a", success))
		intercept(func(engine.Call[*stage]) engine.Status { return running })
		Expect(func() { s.tick(0) }).To(blaming("$ (a) answered an invalid status: running"))
	})
})
