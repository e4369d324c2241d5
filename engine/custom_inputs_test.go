package engine_test

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
)

var _ = Describe("a child that is given another context and time", func() {
	type textNode = engine.Node[string]
	type textRun = engine.Run[string]
	var log []string
	BeforeEach(func() { log = nil })

	// leaf always runs, and logs what its tick and its halt hook are given.
	leaf := func(name string) textNode {
		note := func(verb, ctx string, r textRun) {
			log = append(log, fmt.Sprintf("%s %s: %s %v", verb, name, ctx, r.Now()))
		}
		return engine.Custom(engine.Rule[string]{
			Type: name,
			Tick: func(ctx string, r textRun) engine.Status { note("tick", ctx, r); return running },
			Halt: func(ctx string, r textRun) { note("halt", ctx, r) },
		})
	}
	decorator := func(child textNode, tick func(string, textRun) engine.Status) textNode {
		return engine.Custom(engine.Rule[string]{Type: "own", Tick: tick}, child)
	}
	elsewhere := func(child textNode) textNode {
		later := decorator(child, func(_ string, r textRun) engine.Status { return r.TickAt(0, r.Now()+time.Second) })
		return decorator(later, func(_ string, r textRun) engine.Status { return r.TickWith(0, "inner") })
	}
	agentOf := func(root textNode) *engine.Agent[string] { return engine.Must(engine.New(root)).NewAgent() }

	It("has them in its tick and its halt hook, while its sibling and the events do not", func() {
		agent := agentOf(engine.Parallel(engine.All, 1, elsewhere(leaf("a")), leaf("b")))
		agent.Observe(func(e engine.Event) { Expect(e.Now).To(Equal(ms)) })
		agent.Tick("outer", ms)
		agent.Reset("reset")
		Expect(log).To(HaveExactElements(
			"tick a: inner 1.001s", "tick b: outer 1ms", "halt a: inner 1.001s", "halt b: reset 1ms"))
	})

	It("does not pass them to a branch that it halts under haltFirst", func() {
		late := engine.Condition("late", func(ctx string) bool { return ctx == "second" })
		agent := agentOf(engine.HaltFirst(engine.ReactiveSelector(
			engine.Sequence(late, elsewhere(leaf("a"))),
			leaf("b"),
		)))
		agent.Tick("first", 0)
		agent.Tick("second", ms)
		Expect(log).To(HaveExactElements("tick b: first 0s", "halt b: second 1ms", "tick a: inner 1.001s"))
	})

	It("loses them at a plain tick", func() {
		agent := agentOf(decorator(leaf("a"), func(_ string, r textRun) engine.Status {
			r.TickWith(0, "inner")
			return r.Tick(0)
		}))
		agent.Tick("outer", 0)
		agent.Reset("reset")
		Expect(log).To(HaveExactElements("tick a: inner 0s", "tick a: outer 0s", "halt a: reset 0s"))
	})

	It("leaves the time as it was after a panic", func() {
		broken := engine.Condition("broken", func(string) bool { panic("broken") })
		agent := agentOf(engine.Parallel(engine.All, 1, leaf("a"), elsewhere(broken)))
		Expect(func() { agent.Tick("outer", ms) }).To(PanicWith("broken"))
		Expect(log).To(HaveExactElements("tick a: outer 1ms", "halt a: outer 1ms"))
	})

	It("keeps its timers through a snapshot", func() {
		root := elsewhere(engine.Wait(2 * ms))
		saved, restored := agentOf(root), agentOf(root)
		saved.Tick("", 0)
		snapshot, err := saved.MarshalBinary()
		Expect(err).NotTo(HaveOccurred())
		Expect(restored.UnmarshalBinary(snapshot)).To(Succeed())
		Expect(restored.Tick("", ms)).To(Equal(running))
		Expect(restored.Tick("", 2*ms)).To(Equal(success))
	})

	It("allocates nothing after its first tick", func() {
		agent := agentOf(elsewhere(engine.Wait(0)))
		Expect(testing.AllocsPerRun(5, func() { agent.Tick("", 0) })).To(BeZero())
	})
})

var _ = It("gives a custom node's memory its first value each time that it has been cleared", func() {
	var seen []string
	s := newStage(custom("countdown", func(_ *stage, r run) engine.Status {
		left, lives := engine.StateOr(r, 2), engine.LastingOr(r, 3)
		*left--
		*lives--
		seen = append(seen, fmt.Sprint(*left, *lives))
		return doneIf(*left == 0)
	}))
	s.ticks(0, 0, 0, 0)
	s.reset()
	s.ticks(0)
	Expect(seen).To(HaveExactElements("1 2", "0 1", "1 0", "0 -1", "1 2"))
})
