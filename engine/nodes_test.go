package engine_test

import (
	"math/rand/v2"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
)

// ticks gives the root's answers, as "s", "f" and "r", to ticks at these milliseconds.
func (s *stage) ticks(times ...time.Duration) string {
	var answers []byte
	for _, at := range times {
		answers = append(answers, s.tick(at * ms).String()[0])
	}
	return string(answers)
}

var _ = Describe("a node's rule", func() {
	DescribeTable("gives these answers to ticks at 0, 1, 2... ms",
		func(root node, want string) {
			for _, s := range []*stage{newStage(root), newStage(root).observed()} {
				Expect(s.ticks([]time.Duration{0, 1, 2, 3, 4, 5, 6}[:len(want)]...)).To(Equal(want))
			}
		},
		Entry("a condition", ask("a", success, failure), "sf"),
		Entry("an action", act("a", running, failure, success), "rfs"),
		Entry("an empty sequence succeeds", engine.Sequence[*stage](), "s"),
		Entry("an empty selector fails", engine.Selector[*stage](), "f"),
		Entry("an empty reactive sequence succeeds", engine.ReactiveSequence[*stage](), "s"),
		Entry("an empty reactive selector fails", engine.ReactiveSelector[*stage](), "f"),
		Entry("a sequence does not ask its guard again",
			engine.Sequence(ask("a", success, failure), act("b", running, success)), "rsf"),
		Entry("a selector does not ask earlier children again",
			engine.Selector(ask("a", failure, success), act("b", running, failure)), "rfs"),
		Entry("a reactive sequence does", engine.ReactiveSequence(ask("a", success, failure), act("b", running)), "rf"),
		Entry("a reactive selector does", engine.ReactiveSelector(ask("a", failure, success), act("b", running)), "rs"),
		Entry("invert", engine.Invert(act("a", success, failure, running)), "fsr"),
		Entry("succeed", engine.Succeed(act("a", success, failure, running)), "ssr"),
		Entry("repeat counts successes, then starts over",
			engine.Repeat(2, act("a", success, running, success)), "rrsrs"),
		Entry("repeat stops at a failure", engine.Repeat(3, act("a", success, failure)), "rf"),
		Entry("repeat without a limit", engine.Repeat(engine.Forever, act("a", success)), "rrrrrrr"),
		Entry("retry counts failures, then starts over", engine.Retry(2, act("a", failure, running, failure)), "rrfrf"),
		Entry("retry stops at a success", engine.Retry(3, act("a", failure, success)), "rs"),
		Entry("a wait of 0 succeeds at once", node(engine.Wait(0)), "ss"),
		Entry("a wait counts from its own start", node(engine.Wait(2*ms)), "rrsrrs"),
		Entry("a wait may have a fraction", node(engine.Wait(ms+1)), "rrs"),
		Entry("a timeout lets a quick child answer", engine.Timeout(2*ms, act("a", running, success)), "rs"),
		Entry("a timeout looks before its child", engine.Timeout[*stage](2*ms, engine.Wait(2*ms)), "rrfrrf"),
		Entry("a cooldown starts at a success", engine.Cooldown(2*ms, act("a", running, success)), "rsfsf"),
		Entry("a cooldown starts at a failure", engine.Cooldown(2*ms, act("a", failure, success)), "ffs"),
		Entry("a parallel waits for all", all(act("a", success), act("b", running, success)), "rs"),
		Entry("a parallel fails at the first failure", all(act("a", running), act("b", running, failure)), "rf"),
		Entry("a parallel's success wins a tie", engine.Parallel(1, 1, act("a", failure), act("b", success)), "s"),
		Entry("a parallel's high thresholds mean all",
			engine.Parallel(9, 9, act("a", failure, success), act("b", failure, success)), "fs"),
		Entry("a parallel that meets neither threshold runs for ever",
			engine.Parallel(2, 2, act("a", success), act("b", failure)), "rrrr"),
		Entry("finally answers as its child",
			engine.Finally(act("a", running, success, failure), act("tidy", running)), "rsf"),
		Entry("a chance of 1 always hits", engine.Chance(1, act("a", success)), "sssssss"),
		Entry("a chance of 0 never does", engine.Chance(0, act("a", success)), "fffffff"),
	)

	DescribeTable("makes these calls on the second tick",
		func(root node, want ...string) {
			for _, s := range []*stage{newStage(root), newStage(root).observed()} {
				s.ticks(0, 1)
				Expect(s.log).To(HaveExactElements(want))
			}
		},
		Entry("a sequence resumes its running child",
			engine.Sequence(act("a", success), act("b", running, success), act("c", failure), act("d", success)),
			"b success", "c failure"),
		Entry("a reactive sequence repeats earlier actions",
			engine.ReactiveSequence(act("a", success), act("b", running)), "a success", "b running"),
		Entry("a reactive node halts the old branch after the new one's tick",
			engine.ReactiveSelector(act("new", failure, running), act("old", running)), "new running", "old halted"),
		Entry("a reactive node halts before its parent moves on",
			engine.Selector(
				engine.ReactiveSequence(ask("ok", success, failure), act("old", running)),
				act("next", running),
			),
			"ok failure", "old halted", "next running"),
		Entry("a parallel does not tick a finished child again",
			all(act("a", success), act("b", running)), "b running"),
		Entry("a parallel ticks every child before it counts, then halts the rest",
			all(act("a", running), act("b", running, failure), act("c", running)),
			"a running", "b failure", "c running", "a halted", "c halted"),
		Entry("a timeout halts its child unticked", engine.Timeout(ms, act("a", running)), "a halted"),
		Entry("a cooldown leaves its child alone", engine.Cooldown(2*ms, act("a", success))),

		Entry("finally cleans up straight after a success",
			engine.Sequence(engine.Finally(act("a", running, success), act("tidy", failure)), act("next", running)),
			"a success", "tidy failure", "next running"),
		Entry("finally cleans up after a failure",
			engine.Finally(act("a", running, failure), act("tidy", success)), "a failure", "tidy success"),
		Entry("finally cleans up after a halt, innermost first, and never halts a cleanup",
			engine.Timeout(
				ms,
				engine.Finally(engine.Finally(act("a", running), act("inner", running)), act("outer", running)),
			),
			"a halted", "inner running", "outer running"),
		Entry("finally waits while its child runs",
			engine.Finally(act("a", running), act("tidy", success)), "a running"),

		Entry("haltFirst halts between the new branch's conditions and its action",
			engine.HaltFirst(engine.ReactiveSelector(
				engine.Sequence(ask("hurt", failure, success), act("flee", running)),
				act("old", running),
			)),
			"hurt success", "old halted", "flee running"),
		Entry("haltFirst is not caused by conditions, waits or cleanups",
			engine.HaltFirst(engine.ReactiveSequence(
				ask("ok", success),
				engine.Finally(engine.Wait(0), act("tidy", success)),
				act("old", running),
			)),
			"ok success", "tidy success", "old running"),
		Entry("haltFirst is caused by a custom leaf",
			engine.HaltFirst(engine.ReactiveSequence(custom("own", func(s *stage, _ run) engine.Status {
				return s.answer("own", []engine.Status{success})
			}), act("old", running))),
			"old halted", "own success", "old running"),
		Entry("haltFirst starts the halted child afresh if the walk reaches it",
			engine.HaltFirst(engine.ReactiveSelector(
				act("try", failure),
				engine.Sequence(act("first", success), act("old", running)),
			)),
			"old halted", "try failure", "first success", "old running"),
		Entry("haltFirst reaches through decorators",
			engine.HaltFirst(engine.ReactiveSequence(engine.Retry(2, act("a", success)), act("old", running))),
			"old halted", "a success", "old running"),
		Entry("haltFirst leaves its running child's own actions alone",
			engine.HaltFirst(engine.ReactiveSelector(
				ask("no", failure),
				engine.Sequence(act("a", running, success), act("b", running)),
			)),
			"no failure", "a success", "b running"),
	)

	It("does not start a cooldown at a halt", func() {
		s := newStage(engine.Timeout(ms, engine.Cooldown(time.Hour, act("a", running))))
		Expect(s.ticks(0, 1, 2)).To(Equal("rfr"))
	})

	It("keeps a cooldown when its branch is halted, until a reset", func() {
		s := newStage(engine.Timeout(
			ms,
			engine.Sequence(engine.Cooldown(time.Hour, act("a", success)), act("b", running)),
		))
		Expect(s.ticks(0, 1, 2)).To(Equal("rff"))
		s.reset()
		Expect(s.ticks(3)).To(Equal("r"))
	})

	It("gives an action the time", func() {
		var got time.Duration
		newStage(engine.Action("a", func(_ *stage, now time.Duration) engine.Status {
			got = now
			return success
		})).tick(7 * ms)
		Expect(got).To(Equal(7 * ms))
	})

	Describe("of chance", func() {
		It("hits when the top 53 bits of the PCG's next number, as a fraction, are below p", func() {
			s, pcg := newStage(engine.Chance(0.3, act("a", success))), rand.NewPCG(42, 3)
			s.agent.Seed(42, 3)
			for range 200 {
				Expect(s.tick(0)).To(Equal(successIf(float64(pcg.Uint64()>>11)/(1<<53) < 0.3)))
			}
		})

		It("keeps the rolls that goldens depend on", func() {
			// The first numbers of PCG(1, 2), as Go's own tests fix them.
			for i, next := range []uint64{0xc4f5a58656eef510, 0x9dcec3ad077dec6c, 0xc8d04605312f8088} {
				roll := float64(next>>11) / (1 << 53)
				for p, want := range map[float64]engine.Status{roll: failure, roll + 1.0/(1<<53): success} {
					s := newStage(engine.Chance(p, act("a", success)))
					s.agent.Seed(1, 2)
					s.ticks(make([]time.Duration, i)...)
					Expect(s.tick(0)).To(Equal(want), "roll %d against %v", i, p)
				}
			}
		})

		It("rolls once a start, not once a tick", func() {
			s := newStage(engine.Chance(0.77, act("a", running, running, running, success)))
			s.agent.Seed(1, 2) // rolls 0.769, 0.616, 0.784
			Expect(s.ticks(0, 0, 0, 0, 0, 0)).To(Equal("rrrssf"))
		})
	})
})
