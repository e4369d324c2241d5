package engine_test

import (
	"math"
	"runtime"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
)

// onCall is an action that runs, and does something more on its nth call.
func onCall(name string, nth int, deed func(*stage)) node {
	return do(name, func(s *stage) engine.Status {
		if s.answer(name, []engine.Status{running}); s.calls[name] == nth {
			deed(s)
		}
		return running
	})
}

// onHalt is an action that runs, and does something more when it is halted.
func onHalt(name string, deed func(*stage)) node {
	return engine.Action(name, func(*stage, time.Duration) engine.Status { return running },
		engine.OnHalt(func(s *stage) { s.log = append(s.log, name+" halted"); deed(s) }))
}

func explode(*stage)    { panic("boom") }
func resetOwn(s *stage) { s.agent.Reset(s) }
func tickOwn(s *stage)  { s.agent.Tick(s, 0) }

func wrap(child node) node {
	return custom("wrap", func(_ *stage, r run) engine.Status { return r.Tick(0) }, child)
}

// try fails when its child panics.
func try(child node) node {
	return custom("try", func(_ *stage, r run) engine.Status {
		status := failure
		panicOf(func() { status = r.Tick(0) })
		return status
	}, child)
}

func blaming(text string) OmegaMatcher { return PanicWith(MatchError(ContainSubstring(text))) }

var _ = DescribeTableSubtree("accidents", func(observe bool) {
	start := func(root node) *stage {
		if observe {
			return newStage(root).observed()
		}
		return newStage(root)
	}
	ticking := func(s *stage, now time.Duration) func() { return func() { s.tick(now) } }

	DescribeTableSubtree("of a leaf", func(around func(node) node, path string) {
		// The leaf comes between two that are running, and below a finally.
		scene := func(leaf node) *stage {
			return start(all(
				act("left", running),
				engine.Finally(around(leaf), act("tidy", success)),
				act("right", running),
			))
		}
		path = "$.children[1].child" + path

		It("halts everything at a panic, passes the panic on, and stays usable", func() {
			s := scene(onCall("leaf", 2, explode))
			s.tick(0)
			Expect(ticking(s, 0)).To(PanicWith("boom"))
			Expect(s.log).To(HaveExactElements(
				"left running", "leaf running", "left halted", "leaf halted", "tidy success", "right halted",
			))
			Expect(s.running()).To(BeEmpty())
			Expect(s.tick(0)).To(Equal(running))
			Expect(s.log).To(HaveExactElements("left running", "leaf running", "right running"))
		})

		It("halts a leaf that panics in its first tick", func() {
			s := scene(onCall("leaf", 1, explode))
			Expect(ticking(s, 0)).To(PanicWith("boom"))
			Expect(s.log).To(HaveExactElements(
				"left running", "leaf running", "left halted", "leaf halted", "tidy success",
			))
		})

		It("calls no other leaf after a reset, halts everything, and fails", func() {
			s := scene(onCall("leaf", 2, func(s *stage) { resetOwn(s); s.log = append(s.log, "leaf returns") }))
			s.tick(0)
			Expect(s.tick(0)).To(Equal(failure))
			Expect(s.log).To(HaveExactElements(
				"left running",
				"leaf running",
				"leaf returns",
				"left halted",
				"leaf halted",
				"tidy success",
				"right halted",
			))
			Expect(s.agent.Trace()).To(Equal(s.tree.NewAgent().Trace()))
			Expect(s.tick(0)).To(Equal(running))
		})

		It("halts a leaf that resets in its first tick, whatever it answers", func() {
			s := scene(do("leaf", func(s *stage) engine.Status { resetOwn(s); return success }))
			Expect(s.tick(0)).To(Equal(failure))
			Expect(s.log).To(HaveExactElements("left running", "left halted", "leaf halted", "tidy success"))
		})

		It("names a leaf that ticks its own agent", func() {
			s := scene(onCall("leaf", 1, tickOwn))
			Expect(ticking(s, 0)).To(blaming(path + " (leaf) ticked its own agent"))
			Expect(s.running()).To(BeEmpty())
			Expect(s.tick(0)).To(Equal(running))
		})

		It("names a leaf that answers an invalid status", func() {
			for _, invalid := range []engine.Status{0, 4, 255} {
				s := scene(act("leaf", invalid, running))
				Expect(ticking(s, 0)).To(blaming(path + " (leaf) answered an invalid status"))
				Expect(s.log).To(ContainElement("leaf halted"))
				Expect(s.tick(0)).To(Equal(running))
			}
		})
	},
		Entry("alone", func(n node) node { return n }, ""),
		Entry("in a sequence", func(n node) node { return engine.Sequence(engine.Wait(0), n) }, ".children[1]"),
		Entry("in a parallel", func(n node) node { return all(n) }, ".children[0]"),
		Entry("in a custom node", wrap, ".child"),
	)

	It("stops at a condition that resets", func() {
		s := start(engine.ReactiveSequence(engine.Condition("c", func(s *stage) bool {
			resetOwn(s)
			return true
		}), act("a", success)))
		Expect(s.tick(0)).To(Equal(failure))
		Expect(s.log).To(BeEmpty())
	})

	It("keeps cooldowns through a panic, but not through a reset with a panic", func() {
		for want, deed := range map[string]func(*stage){"f": explode, "r": func(s *stage) { resetOwn(s); explode(s) }} {
			s := start(engine.Sequence(engine.Cooldown(time.Hour, act("a", success)), onCall("leaf", 1, deed)))
			Expect(ticking(s, 0)).To(PanicWith("boom"))
			Expect(s.ticks(0)).To(Equal(want))
		}
	})

	It("halts everything when a leaf ends its goroutine, as t.Fatal does", func() {
		s := start(all(act("a", running), onCall("leaf", 1, func(*stage) { runtime.Goexit() })))
		done := make(chan struct{})
		go func() {
			defer close(done)
			s.tick(0)
		}()
		<-done
		Expect(s.log).To(HaveExactElements("a running", "leaf running", "a halted", "leaf halted"))
		Expect(s.tick(0)).To(Equal(running))
	})

	Describe("in a halt hook", func() {
		scene := func(deed func(*stage)) *stage {
			s := start(all(
				engine.ReactiveSelector(act("new", failure, running), all(onHalt("old", deed), act("beside", running))),
				act("last", running),
			))
			s.tick(0)
			return s
		}

		It("halts the rest after a panic, and calls that hook once", func() {
			s := scene(explode)
			Expect(ticking(s, 0)).To(PanicWith("boom"))
			Expect(s.log).To(HaveExactElements(
				"new running", "old halted", "new halted", "beside halted", "last halted",
			))
			Expect(s.running()).To(BeEmpty())
		})

		It("ends the tick after a reset", func() {
			s := scene(resetOwn)
			Expect(s.tick(0)).To(Equal(failure))
			Expect(s.log).To(HaveExactElements(
				"new running", "old halted", "beside halted", "new halted", "last halted",
			))
		})

		It("names a hook that ticks its own agent", func() {
			Expect(ticking(scene(tickOwn), 0)).To(blaming("(old) ticked its own agent"))
		})

		It("finishes a reset in which a hook panics", func() {
			s := scene(explode)
			Expect(s.reset).To(PanicWith("boom"))
			Expect(s.log).To(HaveExactElements("old halted", "beside halted", "last halted"))
			Expect(s.agent.Trace()).To(Equal(s.tree.NewAgent().Trace()))
		})

		It("passes on the first of several panics", func() {
			s := start(all(onHalt("a", func(*stage) { panic("second") }), onCall("leaf", 1, explode)))
			Expect(ticking(s, 0)).To(PanicWith("boom"))
			Expect(s.log).To(HaveExactElements("leaf running", "a halted", "leaf halted"))
		})
	})

	Describe("in a cleanup", func() {
		scene := func(deed func(*stage)) *stage {
			return start(all(
				act("left", running),
				engine.Finally(act("a", success), onCall("tidy", 1, deed)),
				act("right", running),
			))
		}
		want := []string{"left running", "a success", "tidy running", "left halted"}

		It("does not call a cleanup again after its panic", func() {
			s := scene(explode)
			Expect(ticking(s, 0)).To(PanicWith("boom"))
			Expect(s.log).To(Equal(want))
		})

		It("does not call a cleanup again after its reset", func() {
			s := scene(resetOwn)
			Expect(s.tick(0)).To(Equal(failure))
			Expect(s.log).To(Equal(want))
		})

		It("ignores even an invalid answer", func() {
			Expect(start(engine.Finally(act("a", success), act("tidy", 0))).tick(0)).To(Equal(success))
		})
	})

	Describe("in a custom node", func() {
		It("names one that answers an invalid status, and halts its child", func() {
			s := start(engine.Invert(custom("odd", func(_ *stage, r run) engine.Status {
				r.Tick(0)
				return 0
			}, act("a", running))))
			Expect(ticking(s, 0)).To(blaming("$.child (odd) answered an invalid status"))
			Expect(s.log).To(HaveExactElements("a running", "a halted"))
		})

		It("ticks no child of one that has reset its agent", func() {
			s := start(custom("odd", func(s *stage, r run) engine.Status {
				resetOwn(s)
				return r.Tick(0)
			}, act("a", running)))
			Expect(s.tick(0)).To(Equal(failure))
			Expect(s.log).To(BeEmpty())
		})

		It("halts only the child whose panic it recovers, though hooks panic too", func() {
			s := start(all(try(all(onHalt("a", explode), onCall("leaf", 1, explode))), act("next", success)))
			Expect(s.tick(0)).To(Equal(failure))
			Expect(s.log).To(HaveExactElements("leaf running", "a halted", "leaf halted", "next success"))
		})

		It("cannot recover from a reset", func() {
			s := start(engine.Selector(try(onCall("leaf", 1, resetOwn)), act("next", success)))
			Expect(s.tick(0)).To(Equal(failure))
			Expect(s.log).To(HaveExactElements("leaf running", "leaf halted"))
		})

		It("leaves nothing half halted when it recovers the panic of a hook that haltFirst called", func() {
			s := start(engine.HaltFirst(engine.ReactiveSelector(
				engine.Sequence(
					ask("go", failure, success),
					engine.Succeed(try(engine.Finally(act("new", running), act("tidy", success)))),
				),
				all(onHalt("old", explode), act("beside", running)))))
			Expect(s.ticks(0, 0)).To(Equal("rs"))
			Expect(s.log).To(HaveExactElements("go success", "old halted", "beside halted", "tidy success"))
			Expect(s.running()).To(BeEmpty())
		})
	})

	Describe("with time", func() {
		const first, last = time.Duration(math.MinInt64), time.Duration(math.MaxInt64)

		It("compares the times it is given when they go backwards", func() {
			Expect(start(engine.Wait(2*ms)).ticks(10, 0, 11, 12)).To(Equal("rrrs"))
			Expect(start(engine.Timeout(2*ms, act("a", running))).ticks(10, 0, 11, 12)).To(Equal("rrrf"))
			Expect(start(engine.Cooldown(2*ms, act("a", success))).ticks(10, 0, 11, 12)).To(Equal("sffs"))
		})

		It("halts the child of a cooldown that is cooling again", func() {
			s := start(engine.Cooldown(2*ms, act("a", success, running)))
			Expect(s.ticks(0, 2, 1)).To(Equal("srf"))
			Expect(s.log).To(HaveExactElements("a halted"))
		})

		DescribeTable("does not overflow",
			func(d, from, to time.Duration, passed bool) {
				wait, cooldown := start(engine.Wait(d)), start(engine.Cooldown(d, act("a", success)))
				wait.tick(from)
				cooldown.tick(from)
				Expect(wait.tick(to)).To(Equal(doneIf(passed)))
				Expect(cooldown.tick(to)).To(Equal(successIf(passed)))
			},
			Entry("from the first time to the last", last, first, last, true),
			Entry("from the last time to the first", time.Duration(1), last, first, false),
			Entry("with a deadline after the last time", last, time.Duration(1), last, false),
		)
	})
},
	Entry("with an observer", true),
	Entry("without one", false),
)
