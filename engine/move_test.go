package engine_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
)

// moveTo starts new logs. It names an event's node by the tree that the event's index is of.
func (s *stage) moveTo(root node) engine.MoveReport {
	old := s.tree
	edited := engine.Must(engine.New(root))
	s.log, s.events = nil, nil
	s.agent.Observe(func(e engine.Event) {
		if e.Kind == engine.EventHalt {
			s.events = append(s.events, "halt "+old.Node(e.Node).Label+": "+e.Cause.String())
		} else {
			s.events = append(s.events, e.Kind.String()+" "+edited.Node(e.Node).Label)
		}
	})
	defer s.agent.Observe(nil)
	report := s.agent.MoveTo(s, edited)
	s.tree = edited
	return report
}

// started is a stage after a tick at time 0.
func started(root node) *stage {
	s := newStage(root)
	s.tick(0)
	return s
}

func labelsOf(nodes []engine.MovedNode) []string {
	var labels []string
	for _, n := range nodes {
		labels = append(labels, n.Label)
	}
	return labels
}

// pause is a wait of so many milliseconds.
func pause(d time.Duration) node { return engine.Wait(d * ms) }

func working(name string) node { return act(name, running) }

func tickFirst(_ *stage, r run) engine.Status { return r.Tick(0) }

var _ = Describe("moving to a tree with other values", func() {
	It("keeps a timer's start, and follows the new length", func() {
		s := started(engine.Sequence(act("a", success), pause(1000)))
		report := s.moveTo(engine.Sequence(act("a", success), pause(1100)))
		Expect(report).To(Equal(engine.MoveReport{Kept: []engine.MovedNode{
			{From: 0, To: 0, Path: "$", Label: "sequence", Running: true},
			{From: 2, To: 2, Path: "$.children[1]", Label: "wait", Running: true},
		}}))
		Expect(s.ticks(1099, 1100)).To(Equal("rs"))
		Expect(s.calls).To(HaveKeyWithValue("a", 1))
	})

	It("is not misled when a node is given its sibling's old value", func() {
		s := started(engine.Sequence(pause(10), pause(9)))
		Expect(s.moveTo(engine.Sequence(pause(11), pause(10))).Kept[1].To).To(Equal(1))
	})

	It("gives a loop that has passed its new limit one last pass", func() {
		s := newStage(engine.Repeat(9, act("a", success)))
		s.ticks(0, 0, 0)
		s.moveTo(engine.Repeat(5, act("a", success)))
		Expect(s.ticks(0, 0, 0, 0, 0)).To(Equal("rsrrr"))
		s.moveTo(engine.Repeat(2, act("a", success)))
		Expect(s.ticks(0)).To(Equal("s"))
	})

	DescribeTable("lets a cooldown's child finish its run",
		func(from engine.From, answers ...engine.Status) {
			s := started(engine.CooldownFrom(from, 2*ms, act("a", answers...)))
			s.ticks(2)
			s.moveTo(engine.Cooldown(time.Hour, act("a", success)))
			Expect(s.ticks(3, 4)).To(Equal("sf"))
		},
		Entry("when it is made longer", engine.FromEnd, success, running),
		Entry("when it no longer counts from the start", engine.FromStart, running),
	)

	It("keeps the end of a wait whose length came from the context", func() {
		nap := func(d time.Duration) node { return engine.WaitFor("nap", func(*stage) time.Duration { return d }) }
		s := started(nap(5 * ms))
		s.moveTo(nap(time.Hour))
		Expect(s.ticks(4, 5)).To(Equal("rs"))
	})

	It("keeps a random selector's pick, and the children that it has tried", func() {
		s := started(engine.Weighted([]float64{1e9, 1}, engine.RandomSelector(act("a", failure), working("b"))))
		Expect(s.log).To(HaveExactElements("a failure", "b running"))
		s.moveTo(engine.Weighted([]float64{0, 1}, engine.RandomSelector(act("b", failure), act("a", success))))
		Expect(s.tick(0)).To(Equal(failure))
		Expect(s.log).To(HaveExactElements("b failure"))
	})

	It("calls the new code", func() {
		s := started(working("a"))
		s.moveTo(act("a", failure))
		Expect(s.tick(0)).To(Equal(failure))
	})
})

var _ = Describe("matching", func() {
	cooling := func(d time.Duration, name string) node { return engine.Cooldown(d, act(name, failure)) }

	It("follows a name to another branch", func() {
		s := started(engine.Selector(engine.Sequence(ask("x", success), working("a")), working("b")))
		report := s.moveTo(engine.Selector(working("b"), engine.Invert(working("a"))))
		Expect(labelsOf(report.Kept)).To(HaveExactElements("selector", "a"))
		Expect(s.events).To(HaveExactElements("halt sequence: moved", "start invert"))
		Expect(s.log).To(BeEmpty())
	})

	It("knows a node with no name by what is below it", func() {
		s := started(engine.Selector(cooling(5, "a"), working("c"), cooling(5, "b")))
		s.moveTo(engine.ReactiveSelector(cooling(6, "b"), engine.Cooldown(7, engine.Invert(act("a", success)))))
		s.tick(1)
		Expect(s.log).To(HaveExactElements("b failure"))
	})

	It("tells like siblings apart by their values, when one is added or they are reordered", func() {
		s := started(engine.Sequence(pause(5), pause(6)))
		Expect(s.moveTo(engine.Sequence(pause(4), pause(5), pause(6))).Kept[1].To).To(Equal(2))
		Expect(s.moveTo(engine.Sequence(pause(6), pause(4), pause(5))).Kept[1].To).To(Equal(3))
	})

	It("tells leaves of one name apart by their ports", func() {
		type clip struct{ Clip string }
		play := engine.WithPorts(func(ports clip) node {
			return engine.Named("play", act(ports.Clip, running))
		})
		registry := engine.Registry[*stage]{Leaves: map[string]engine.Factory[*stage]{"play": play}}
		combo := func(clips ...string) *engine.Tree[*stage] {
			root := &engine.Spec{Type: "sequence"}
			for _, name := range clips {
				leaf := specOf(`{"type": "action", "name": "play", "ports": {"clip": "` + name + `"}}`)
				root.Children = append(root.Children, leaf)
			}
			return engine.Must(registry.Build(root))
		}
		s := &stage{agent: combo("jab", "kick").NewAgent(), calls: map[string]int{}}
		s.tick(0)
		s.agent.MoveTo(s, combo("hook", "jab", "kick"))
		s.tick(0)
		Expect(s.log).To(HaveExactElements("jab running"))

		Expect(s.agent.MoveTo(s, combo("hook", "poke", "kick")).Dropped).To(BeEmpty())
		s.tick(0)
		Expect(s.log).To(HaveExactElements("poke running"))
	})

	It("finds a node whose parent has changed its type", func() {
		s := started(engine.Sequence(pause(5)))
		Expect(labelsOf(s.moveTo(engine.ReactiveSequence(pause(6))).Kept)).To(HaveExactElements("wait"))
	})

	It("keeps decorators that have exchanged places", func() {
		s := started(engine.Timeout(5*ms, engine.Retry(3, working("a"))))
		s.ticks(4)
		Expect(s.moveTo(engine.Retry(3, engine.Timeout(5*ms, working("a")))).Dropped).To(BeEmpty())
		s.tick(5 * ms)
		Expect(s.log).To(HaveExactElements("a halted"))
	})

	It("does not follow a decorator to another child", func() {
		s := started(engine.Sequence(engine.Timeout(5*ms, working("a")), working("b")))
		s.moveTo(engine.Sequence(working("a"), engine.Timeout(5*ms, working("b"))))
		s.tick(1)
		Expect(s.log).To(HaveExactElements("a running"))
	})

	It("finds a renamed node by its place and type", func() {
		s := started(engine.Named("nap", pause(5)))
		Expect(labelsOf(s.moveTo(engine.Named("rest", pause(5))).Kept)).To(HaveExactElements("nap"))
	})

	It("never takes one action, or one cleanup, for another", func() {
		s := started(all(working("a"), engine.Finally(pause(5), act("drop", success))))
		s.moveTo(all(working("b"), engine.Finally(pause(5), act("sheathe", success))))
		Expect(s.log).To(HaveExactElements("a halted", "drop success"))
	})
})

var _ = Describe("moving to a tree with another shape", func() {
	It("halts what has gone, deepest first, with the old hooks", func() {
		s := started(all(engine.Finally(engine.Invert(working("a")), act("tidy", success)), working("b")))
		report := s.moveTo(all(working("b")))
		Expect(s.log).To(HaveExactElements("a halted", "tidy success"))
		Expect(s.events).To(HaveExactElements("halt a: moved", "halt invert: moved", "halt finally: moved"))
		Expect(labelsOf(report.Dropped)).To(HaveExactElements("finally", "invert", "a"))
		Expect(report.Dropped).To(HaveEach(HaveField("To", -1)))
		Expect(s.running()).To(HaveExactElements("parallel", "b"))
	})

	It("reports a cooldown that has gone", func() {
		s := started(engine.Cooldown(time.Hour, act("a", success)))
		Expect(s.moveTo(act("a", success))).To(Equal(engine.MoveReport{
			Dropped: []engine.MovedNode{{From: 0, To: -1, Path: "$", Label: "cooldown"}},
		}))
	})

	It("starts a new node above a running one, as of the last tick", func() {
		s := started(working("a"))
		s.ticks(10)
		s.moveTo(engine.Finally(engine.Timeout(5*ms, working("a")), act("tidy", success)))
		Expect(s.events).To(HaveExactElements("start finally", "start timeout"))
		Expect(s.ticks(14, 15)).To(Equal("rf"))
		Expect(s.log).To(HaveExactElements("a halted", "tidy success"))
	})

	It("halts what is below a cleanup that has gone", func() {
		s := started(engine.Finally(working("a"), act("tidy", success)))
		s.moveTo(working("a"))
		Expect(s.log).To(HaveExactElements("a halted", "tidy success"))
	})

	It("keeps the first of two nodes that can no longer run together", func() {
		s := started(all(working("a"), working("b")))
		s.moveTo(engine.Sequence(working("b"), working("a")))
		Expect(s.log).To(HaveExactElements("b halted"))
		Expect(s.running()).To(HaveExactElements("sequence", "a"))
	})

	It("gives a random selector only one running child", func() {
		s := started(all(working("a"), working("b")))
		s.moveTo(engine.RandomSelector(working("a"), working("b")))
		Expect(s.log).To(HaveExactElements("b halted"))
	})

	It("counts the run under way as the turn of a new cooldown from the start", func() {
		s := started(working("a"))
		s.moveTo(engine.CooldownFrom(engine.FromStart, 5*ms, act("a", success)))
		Expect(s.ticks(1, 4, 5)).To(Equal("sfs"))
	})

	It("halts an action that may no longer run", func() {
		s := started(working("a"))
		s.moveTo(engine.Instant(act("a", success)))
		Expect(s.log).To(HaveExactElements("a halted"))
	})

	It("remembers which children of a parallel have finished", func() {
		s := started(all(act("a", success), working("b")))
		s.moveTo(all(working("c"), working("b"), act("a", success)))
		s.tick(0)
		Expect(s.log).To(HaveExactElements("c running", "b running"))
	})

	DescribeTable("leaves a parallel's finished child finished",
		func(child, edited node) {
			s := started(all(child, working("b")))
			s.moveTo(all(edited, act("b", success)))
			Expect(s.tick(0)).To(Equal(success))
			Expect(s.log).To(HaveExactElements("b success"))
		},
		Entry("if it is wrapped", act("a", success), engine.Retry(2, engine.Timeout(ms, act("a", success)))),
		Entry("with the answer that it gave", act("a", success), engine.Invert(act("a", success))),
		Entry("if it has no name and is wrapped", pause(0), engine.Timeout(ms, pause(5))),
		Entry("if it is unwrapped", engine.Retry(2, act("a", success)), act("a", success)),
		Entry("if it changes its type", engine.Sequence(act("a", success)), engine.Selector(act("a", success))),
	)

	It("does not count a parallel's finished child twice when it is split", func() {
		both := engine.Sequence(act("a", success), act("c", failure))
		s := started(engine.Parallel(2, 2, both, working("b")))
		s.moveTo(engine.Parallel(3, 2, act("a", success), act("c", failure), working("b")))
		Expect(s.tick(0)).To(Equal(running))
		Expect(s.log).To(HaveExactElements("a success", "c failure", "b running"))
	})

	It("runs a group that an edit makes of a parallel's finished children", func() {
		s := started(engine.Parallel(3, 2, act("a", success), act("c", failure), working("b")))
		s.moveTo(engine.Parallel(2, 2, engine.Sequence(act("a", success), act("c", failure)), working("b")))
		s.tick(0)
		Expect(s.log).To(HaveExactElements("a success", "c failure", "b running"))
	})

	It("keeps a running wait that has no name, when it is wrapped or unwrapped", func() {
		s := started(engine.Sequence(act("a", success), pause(5)))
		Expect(s.moveTo(engine.Sequence(act("a", success), engine.Succeed(pause(5)))).Dropped).To(BeEmpty())
		s.moveTo(engine.Sequence(act("a", success), pause(5)))
		Expect(s.ticks(4, 5)).To(Equal("rs"))
	})

	It("begins a sequence again if its running child has gone", func() {
		s := started(engine.Sequence(act("a", success), working("b")))
		s.moveTo(engine.Sequence(act("a", success), working("c")))
		s.tick(0)
		Expect(s.log).To(HaveExactElements("a success", "c running"))
	})
})

var _ = Describe("moving custom nodes", func() {
	It("keeps their state and their lasting memory", func() {
		s := started(engine.Sequence(once(), counter(3)))
		s.moveTo(engine.Sequence(act("a", success), once(), counter(3)))
		Expect(s.ticks(0, 0, 0)).To(Equal("rsf"))
	})

	It("keeps the context that one gave its child, for a later halt", func() {
		other := &stage{calls: map[string]int{}}
		lend := custom("lend", func(_ *stage, r run) engine.Status { return r.TickWith(0, other) }, working("a"))
		s := started(lend)
		s.moveTo(engine.Invert(lend))
		s.moveTo(working("b"))
		Expect(other.log).To(HaveExactElements("a running", "a halted"))
	})

	It("starts a new timer below one at the time that it passed on", func() {
		late := func(_ *stage, r run) engine.Status { return r.TickAt(0, r.Now()-time.Hour) }
		s := started(custom("late", late, working("a")))
		s.moveTo(custom("late", late, engine.Timeout(5*ms, working("a"))))
		Expect(s.ticks(4, 5)).To(Equal("rf"))
	})

	DescribeTable("drops one whose children have other numbers",
		func(children ...node) {
			s := started(custom("first", tickFirst, working("a"), working("b")))
			report := s.moveTo(custom("first", tickFirst, children...))
			Expect(labelsOf(report.Dropped)).To(HaveExactElements("first", "a"))
		},
		Entry("reordered", working("b"), working("a")),
		Entry("fewer", working("a")),
	)

	It("does not give one a running child that it did not start", func() {
		s := started(all(custom("first", tickFirst, working("a"), working("b")), working("c"), working("d")))
		s.moveTo(all(custom("first", tickFirst, working("a"), working("c")), custom("new", tickFirst, working("d"))))
		Expect(s.log).To(HaveExactElements("c halted", "d halted"))
	})
})

var _ = Describe("accidents in a move", func() {
	haltedBy := func(hook func(*stage)) *stage {
		run := func(*stage, time.Duration) engine.Status { return running }
		return started(all(engine.Action("gone", run, engine.OnHalt(hook)), working("b")))
	}

	It("leaves the agent idle on the old tree if a hook panics", func() {
		s := haltedBy(func(*stage) { panic("oops") })
		Expect(func() { s.moveTo(all(working("b"))) }).To(PanicWith("oops"))
		Expect(s.log).To(HaveExactElements("b halted"))
		Expect(s.agent.Trace()).To(HaveLen(3))
		Expect(s.running()).To(BeEmpty())
	})

	It("keeps nothing if a hook resets the agent", func() {
		s := haltedBy(func(s *stage) { s.agent.Reset(s) })
		Expect(s.moveTo(all(working("b"))).Kept).To(BeEmpty())
		Expect(s.log).To(HaveExactElements("b halted"))
		Expect(s.agent.Trace()).To(HaveLen(2))
		Expect(s.running()).To(BeEmpty())
	})

	It("refuses a move from inside a tick", func() {
		s := newStage(do("a", func(s *stage) engine.Status { s.agent.MoveTo(s, s.tree); return success }))
		Expect(func() { s.tick(0) }).To(PanicWith(MatchError("engine: $ (a) moved its own agent")))
	})

	It("refuses a zero agent", func() {
		tree := newStage(working("a")).tree
		Expect(func() { new(engine.Agent[*stage]).MoveTo(nil, tree) }).
			To(PanicWith(MatchError("engine: move an agent made by Tree.NewAgent")))
	})

	DescribeTable("refuses a tree that was never built, and leaves the agent running",
		func(tree *engine.Tree[*stage]) {
			s := started(working("a"))
			Expect(func() { s.agent.MoveTo(s, tree) }).
				To(PanicWith(MatchError("engine: move an agent to a tree made by New or Registry.Build")))
			Expect(s.ticks(1)).To(Equal("r"))
			Expect(s.log).To(HaveExactElements("a running"))
		},
		Entry("nil", nil),
		Entry("zero", new(engine.Tree[*stage])),
	)
})

var _ = Describe("Halt", func() {
	withMemory := func(last node) *stage {
		return newStage(engine.Selector(engine.Invert(once()), engine.Cooldown(time.Hour, act("a", failure)), last))
	}

	It("halts all that runs, and keeps cooldowns and lasting memory", func() {
		s := newStage(engine.Sequence(engine.Succeed(engine.Cooldown(time.Hour, act("a", success))), working("b")))
		s.tick(0)
		s.agent.Halt(s)
		Expect(s.log).To(HaveExactElements("a success", "b running", "b halted"))
		Expect(s.agent.Trace()).To(Equal(s.tree.NewAgent().Trace()))
		s.tick(1)
		Expect(s.log).To(HaveExactElements("b running"))
	})

	DescribeTable("inside a tick",
		func(stop func(*stage), next string) {
			s := withMemory(do("b", func(s *stage) engine.Status { stop(s); return success }))
			Expect(s.tick(0)).To(Equal(failure))
			Expect(s.log).To(HaveExactElements("a failure", "b halted"))
			Expect(s.ticks(1)).To(Equal(next))
		},
		Entry("keeps memory", func(s *stage) { s.agent.Halt(s) }, "s"),
		Entry("yields to a later reset", func(s *stage) { s.agent.Halt(s); s.agent.Reset(s) }, "f"),
		Entry("yields to an earlier reset", func(s *stage) { s.agent.Reset(s); s.agent.Halt(s) }, "f"),
	)
})
