package prop

import (
	"fmt"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness"
)

var _ = Describe("Check", func() {
	noGhosts := func(guarded func(...node) node) Property[*world] {
		return Property[*world]{
			Tree: engine.Must(engine.New(guarded(
				engine.Condition("sees", func(w *world) bool { return w.sees }),
				engine.Action("chase", func(*world, time.Duration) engine.Status { return engine.Running }),
			))),
			New: newWorld,
			Vary: []Input[*world]{
				Vary("sees", rapid.Bool(), func(w *world) *bool { return &w.sees }),
				Vary("hp", rapid.IntRange(0, 10), func(w *world) *int { return &w.hp }),
			},
			Holds: func(t *rapid.T, w *world, rig *harness.Rig) {
				NewWithT(t).Expect(w.sees || len(rig.Running()) == 0).To(BeTrue(), "it chases a ghost")
			},
		}
	}

	It("passes a property that holds", func() { Check(GinkgoT(), noGhosts(engine.ReactiveSequence[*world])) })

	It("shrinks a failure to its two steps, and shows the tree", func() {
		said := failureOf(func(t rapid.TB) { Check(t, noGhosts(engine.Sequence[*world])) })
		Expect(said).To(And(ContainSubstring("it chases a ghost"), ContainSubstring("  chase running")))
		Expect(said).To(HaveSuffix("steps: [{set: {sees: true}, at: 0s}, {set: {sees: false}, at: 100ms}]\n"))
	})

	It("says how to reproduce a failure, and keeps the property's own log", func() {
		p := noGhosts(engine.Sequence[*world])
		p.Holds = func(t *rapid.T, w *world, _ *harness.Rig) {
			if t.Logf("hp is %d", w.hp); w.hp == 0 {
				t.Errorf("it died")
			}
		}
		Expect(failureOf(func(t rapid.TB) { Check(t, p) })).To(And(
			ContainSubstring("run this test with -rapid.seed="),
			ContainSubstring("hp is 0\n"),
			Not(ContainSubstring("draw steps")),
			ContainSubstring("steps: [{set: {hp: 0}, at: 0s}]")))
	})

	It("shrinks a panic in a leaf", func() {
		p := noGhosts(engine.Sequence[*world])
		p.Tree = engine.Must(engine.New(engine.Condition("ratio", func(w *world) bool { return 10/w.hp > 1 })))
		Expect(failureOf(func(t rapid.TB) { Check(t, p) })).To(And(
			ContainSubstring("ratio panicked: runtime error: integer divide by zero"),
			ContainSubstring("property_test.go:"),
			ContainSubstring("steps: [{set: {hp: 0}, at: 0s}]")))
	})

	It("refuses a property with a part missing", func() {
		said := failureOf(func(t rapid.TB) { Check(t, Property[*world]{New: newWorld}) })
		Expect(said).To(HavePrefix("a Property needs"))
	})

	Describe("a printed scenario, under a Binding", func() {
		type sensor struct {
			word  string
			ratio float32
			far   float64
			delay time.Duration
			seen  []string // all that the leaves saw
			halts int
		}
		word := func(s *sensor) *string { return &s.word }
		ratio := func(s *sensor) *float32 { return &s.ratio }
		far := func(s *sensor) *float64 { return &s.far }
		delay := func(s *sensor) *time.Duration { return &s.delay }
		trickyWords := rapid.SampledFrom([]string{"", "true", "010", "a, b", "null"})
		delays := rapid.Map(rapid.Int64Range(-1e12, 1e12), func(ns int64) time.Duration { return time.Duration(ns) })
		inputs := []Input[*sensor]{
			Vary("word", rapid.OneOf(rapid.String(), trickyWords), word),
			Vary("ratio", rapid.Float32(), ratio), Vary("far", rapid.Float64(), far),
			Vary("delay", delays, delay),
		}
		look := engine.Action("look", func(s *sensor, now time.Duration) engine.Status {
			s.seen = append(s.seen, fmt.Sprintf("%v %q %v %v %v", now, s.word, s.ratio, s.far, s.delay))
			return engine.Running
		}, engine.OnHalt(func(s *sensor) { s.halts++ }))
		tree := engine.Must(engine.New(engine.Chance(0.5, engine.Timeout(time.Second, look))))
		replay := func(g Gomega, text string) (replayed *sensor) {
			binding := harness.Binding[*sensor]{
				New: func() *sensor {
					replayed = new(sensor)
					return replayed
				},
				Tree: tree,
				Vars: []harness.Var[*sensor]{
					harness.Field("word", word),
					harness.Field("ratio", ratio),
					harness.Field("far", far),
					harness.Field("delay", delay),
				},
			}
			files := fstest.MapFS{"found.scenario.yaml": {Data: []byte(text)}}
			report := harness.Run([]string{"."}, harness.WithFS(files), harness.Bind(binding))
			g.Expect(report.Errors.Error()).To(BeEmpty(), text)
			g.Expect(report.Results).To(ConsistOf(HaveField("Failure", BeNil())), text)
			return replayed
		}

		It("ends in the context that failed", func() {
			var failed *sensor
			said := failureOf(func(t rapid.TB) {
				newSensor := func() *sensor { return new(sensor) }
				holds := func(t *rapid.T, s *sensor, _ *harness.Rig) {
					if s.halts > 1 && s.word != "" && s.delay > 0 {
						failed = s
						t.Fatalf("halted twice")
					}
				}
				Check(t, Property[*sensor]{Tree: tree, New: newSensor, Vary: inputs, Holds: holds})
			})
			_, file, _ := strings.Cut(said, "to the last:\n\n")
			Expect(replay(Default, file)).To(Equal(failed))
		})

		It("makes the same run for any values, times, resets and seed", func() {
			Run(GinkgoT(), func(t *rapid.T) {
				seed := rapid.Uint64().Draw(t, "seed")
				steps := Schedules(inputs...).Draw(t, "steps")
				played := new(sensor)
				rig := harness.NewRig(t, tree, played, harness.RigSeed(seed))
				for _, step := range steps {
					step.play(played, rig)
				}
				NewWithT(t).Expect(replay(NewWithT(t), boundFile(seed, steps))).To(Equal(played))
			})
		})
	})
})

var _ = It("Run reports the shrunk case under Ginkgo, even if the message has an address", func() {
	Expect(failureOf(func(t rapid.TB) {
		Run(t, func(t *rapid.T) {
			NewWithT(t).Expect(&world{hp: rapid.IntMin(0).Draw(t, "n") / 100}).To(Equal(&world{}))
		})
	})).To(ContainSubstring("draw n: 100\n"))
})

var _ = It("Schedules has resets, jumps and several changes in one tick, and never goes back in time", func() {
	schedules := Schedules(Vary("hp", rapid.Int(), func(w *world) *int { return &w.hp }))
	var all []Step[*world]
	for seed := range 30 {
		steps := schedules.Example(seed)
		Expect(slices.IsSortedFunc(steps, func(a, b Step[*world]) int { return int(a.Now - b.Now) })).To(BeTrue())
		all = append(all, steps...)
	}
	Expect(all).To(And(
		ContainElement(HaveField("Reset", true)),
		ContainElement(HaveField("Now", BeNumerically(">=", time.Minute))),
		ContainElement(HaveField("Changes", HaveLen(2))),
	))
})
