package harness_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing/fstest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/engine/pure"
	"github.com/rehearse/rehearse/harness"
)

var _ = Describe("Bind", func() {
	var binding harness.Binding[*robot]
	BeforeEach(func() { binding = robotBinding() })
	passes := func(text string) {
		GinkgoHelper()
		Expect(boundFailures(binding, text)).To(HaveEach(BeEmpty()))
	}
	failure := func(text string) string {
		GinkgoHelper()
		return boundFailures(binding, text)[0]
	}
	const oneTick = "scenarios: [{name: s, steps: [{ticks: 1}]}]"

	Describe("the tree", func() {
		It("comes from the file, with the registry's leaves and hooks", func() {
			passes(`
tree: {type: reactiveSequence, children: [{type: condition, name: charged}, {type: action, name: drive}]}
scenarios:
  - name: s
    steps:
      - {ticks: 2, expect: {running: [drive], that: driven == 2}}
      - {set: {charge: 0}, expect: {events: [charged failure, drive halted], that: stops == 1}}`)
		})

		It("comes from Go if the file has none", func() {
			passes(`
scenarios:
  - name: s
    steps:
      - expect: {events: [charged success, beep success, drive running]}
      - {reset: true, expect: {halt_order: [drive, drain, trip, errand], that: [stops == 1, parked == 1]}}`)
		})

		It("may be pure", func() {
			binding.Tree = engine.Must(engine.New(pure.Sequence(
				pure.Condition((*robot).charged),
				pure.Action(func(r *robot) engine.Status { return r.drive(0) }),
			).Action("brain")))
			passes(`
scenarios:
  - name: s
    steps:
      - expect: {status: running}
      - {set: {charge: 0}, expect: {status: failure, that: driven == 1}}`)
		})

		It("uses the registry's subtrees, and leaves the registry as it was", func() {
			binding.Registry.Trees = map[string]*engine.Spec{"go": {Type: "action", Name: "drive"}}
			passes(`
tree: {type: sequence, children: [{type: tree, name: mine}, {type: tree, name: go}]}
trees: {mine: {type: action, name: wave}}
leaves: {wave: success}
scenarios: [{name: s, steps: [{expect: {that: driven == 1}}]}]`)
			Expect(binding.Registry.Trees).To(HaveLen(1))
			Expect(binding.Registry.Actions).NotTo(HaveKey("wave"))
		})

		It("gives a custom type its keys, and a script below it sees what it changed", func() {
			passes(`
tree: {type: drain, by: 2, child: {type: condition, name: low}}
leaves: {low: charge < 2}
scenarios:
  - name: s
    steps:
      - expect: {status: failure, that: charge == 3}
      - expect: {status: success, that: charge == 1}`)
		})

		DescribeTable("does not load if a custom type's builder refuses the node", func(node, message string) {
			Expect(runBound(binding, "\ntree: "+node+"\n"+oneTick).Errors).To(ConsistOf(
				And(HaveField("Position.Line", 2), HaveField("Message", ContainSubstring(message)))))
		},
			Entry("with an error", "{type: drain, by: lots, child: {type: action, name: drive}}",
				"cannot unmarshal string"),
			Entry("with a panic", "{type: drain, by: 1}",
				"drain: its builder panicked: runtime error: index out of range"),
		)
	})

	Describe("variables", func() {
		It("start as New leaves them, under the file's values and then the scenario's", func() {
			passes(`scenarios: [{name: new, steps: [{expect: {that: charge == 5}}]}]`)
			passes(`
vars: {charge: 7}
scenarios:
  - {name: file, steps: [{expect: {that: [charge == 7, driven == 1]}}]}
  - {name: scenario, vars: {charge: 0}, steps: [{expect: {status: failure, that: driven == 0}}]}`)
		})

		It("show in a failure with the context's values", func() {
			Expect(failure(`scenarios: [{name: s, steps: [{ticks: 3, expect: {that: driven == 2}}]}]`)).
				To(ContainSubstring("' is false, with driven = 3"))
		})

		It("take a script's effects, and sit beside the file's own", func() {
			passes(`
vars: {beeps: 0}
leaves: {beep: {answers: success, on_success: [charge -= 5, beeps += 1]}}
scenarios: [{name: s, steps: [{ticks: 2, expect: {status: failure, that: beeps == 1}}]}]`)
		})

		const twoClaims = `
tree: {type: action, name: claim}
agents: [ada, bo]
shared: {taken: false}
scenarios:
  - name: s
    steps:
      - expect: [{agent: ada, status: success}, {agent: bo, status: failure}, {that: taken}]
      - {set: {taken: false, bo.charge: 1}, expect: [{agent: ada, status: success, that: charge == 5}]}`
		shareDock := func(names []string, robots []*robot) {
			for i, r := range robots {
				r.name, r.dock = names[i], robots[0].dock
			}
		}

		It("are shared through Join", func() {
			binding.Join = shareDock
			passes(twoClaims)
		})

		It("fail if the file shares what the contexts do not", func() {
			Expect(failure(`
tree: {type: sequence, children: [{type: condition, name: charged}, {type: action, name: claim}]}
agents: [ada, bo]
shared: {taken: false}
scenarios: [{name: s, vars: {bo.charge: 0}, steps: [{ticks: 1}]}]`)).
				To(ContainSubstring("taken is shared, but it is true for agent ada and false for agent bo"))
		})

		It("show a script what an earlier agent did in the same tick", func() {
			binding.Join = shareDock
			binding.Vars = append(binding.Vars, harness.Computed("who", func(r *robot) string { return r.name }))
			passes(`
tree: {type: selector, children: [{type: condition, name: busy}, {type: action, name: claim}]}
agents: [ada, bo]
leaves: {busy: taken}
scenarios: [{name: s, steps: [{expect: [{agent: bo, events: [busy success]}, {that: who == agent}]}]}]`)
		})

		It("cannot be set if they are computed", func() {
			const text = `scenarios: [{name: s, steps: [{set: {driven: 1}}]}]`
			Expect(runBound(binding, text).Errors).To(MatchError(ContainSubstring("'driven' can only be read")))
		})

		Describe("of each Go type", func() {
			type gauges struct {
				small uint8
				id    int64
				ratio float32
				delay time.Duration
			}
			var g *gauges
			set := func(values string) string {
				return boundFailures(harness.Binding[*gauges]{
					New: func() *gauges { g = new(gauges); return g },
					Vars: []harness.Var[*gauges]{
						harness.Field("small", func(g *gauges) *uint8 { return &g.small }),
						harness.Field("id", func(g *gauges) *int64 { return &g.id }),
						harness.Field("ratio", func(g *gauges) *float32 { return &g.ratio }),
						harness.Field("delay", func(g *gauges) *time.Duration { return &g.delay }),
					},
				}, "tree: {type: wait, ms: 1}\nscenarios: [{name: s, steps: [{"+values+"}]}]")[0]
			}

			It("arrive and read back as written, durations in milliseconds", func() {
				const values = "set: {small: 255, id: -3, ratio: 0.1, delay: 1.5}"
				Expect(set(values + ", expect: {that: [ratio == 0.1, delay == 1.5]}")).To(BeEmpty())
				Expect(*g).To(Equal(gauges{255, -3, 0.1, 1500 * time.Microsecond}))
			})

			DescribeTable("refuse a number that does not fit", func(value, message string) {
				Expect(set("set: {" + value + "}")).To(ContainSubstring(message))
			},
				Entry(nil, "small: 256", "cannot set small to 256: its Go type is uint8"),
				Entry(nil, "small: -1", "its Go type is uint8"),
				Entry(nil, "id: 2.5", "its Go type is int64"),
				Entry(nil, "id: 9007199254740993", "too large to be exact"),
				Entry(nil, "ratio: 1e39", "its Go type is float32"),
				Entry(nil, "delay: 1e14", "too large to be exact"),
			)
		})

		It("fail on NaN", func() {
			binding.Vars = append(binding.Vars, harness.Computed("speed", func(*robot) float64 { return math.NaN() }))
			Expect(failure(oneTick)).To(ContainSubstring("speed is not a number"))
		})

		It("fail if a set would be lost in a copy of the context", func() {
			failures := boundFailures(harness.Binding[robot]{
				New:  func() robot { return robot{} },
				Vars: []harness.Var[robot]{harness.Field("charge", func(r robot) *int { return &r.charge })},
			}, "tree: {type: wait, ms: 1}\nvars: {charge: 1}\n"+oneTick)
			Expect(failures).To(ConsistOf(ContainSubstring("make the context a pointer")))
		})
	})

	Describe("scripts", func() {
		It("replace a real leaf and its hook, a custom leaf and a cleanup", func() {
			passes(`
vars: {faulty: beep}
leaves: {drive: running, beep: success, park: failure}
scenarios:
  - name: s
    steps:
      - expect: {running: [drive]}
      - {reset: true, expect: {events: [drive halted, park failure], that: driven + stops + parked == 0}}`)
		})

		It("take over from a step on, and force answers without calling the code", func() {
			passes(`
scenarios:
  - name: s
    steps:
      - ticks: 2
      - {force: {node: drive, answers: running}, expect: {that: driven == 2}}
      - expect: {that: driven == 3}
      - {leaves: {drive: success}, expect: {status: success, that: [driven == 3, parked == 1]}}`)
		})

		const partlyWritten = `
tree: {type: sequence, children: [{type: action, name: wave}, {type: action, name: drive}]}
scenarios: [{name: s, steps: [{expect: {events: [wave success, drive running]}}]}]`

		It("come from default_leaf only for leaves with no code", func() {
			passes("default_leaf: success" + partlyWritten)
		})

		It("are required for leaves with no code", func() {
			errs := runBound(binding, partlyWritten).Errors
			Expect(errs).To(ConsistOf(HaveField("Message", ContainSubstring("action 'wave' has no script"))))
		})
	})

	Describe("a panic", func() {
		DescribeTable("gives the node, the tick and the user's frames, and later scenarios run", func(
			faulty, change, node, frame string,
		) {
			failures := boundFailures(binding, fmt.Sprintf(`
scenarios:
  - name: breaks
    steps: [{ticks: 2}, {set: {faulty: %s%s}}]
  - name: goes on
    steps: [{expect: {running: [drive]}}]`, faulty, change))
			Expect(failures).To(HaveExactElements(And(
				MatchRegexp(`^robot_test.go:\d+:\d+: step 2, tick 3 at 200ms`), // the line that built the node
				ContainSubstring(node+" panicked: a short circuit"),
				MatchRegexp(`\(\*robot\)\.enter\n +\S+robot_test.go:\d+\n +\S+%s`, frame),
				Not(MatchRegexp(`internal/|engine/|runtime|ginkgo`)),
			), BeEmpty()))
		},
			Entry("in a condition", "charged", "", "charged", "charged"),
			Entry("in a custom leaf", "beep", "", "beep", "beep"),
			Entry("in an action", "drive", "", "drive", "drive"),
			Entry("in a custom node, before its child", "drain before", "", "drain", "drain"),
			Entry("in a custom node, after its child", "drain after", "", "drain", "drain"),
			Entry("in a halt hook", "stop", ", charge: 0", "drive", "stop"),
			Entry("in a custom node's halt hook", "drain halt", ", charge: 0", "drain", "drain"),
			Entry("in a cleanup", "park", ", charge: 0", "trip", "park"),
		)

		It("points at the node's line in a file's tree, and names the agent", func() {
			Expect(failure(`
tree:
  type: sequence
  children: [{type: action, name: drive}]
agents: [ada, bo]
scenarios: [{name: s, steps: [{ticks: 1}, {set: {bo.faulty: stop}, reset: true}]}]`)).
				To(HavePrefix("robot.scenario.yaml:4:14: step 2, the reset after tick 1 at 0s, agent bo"))
		})

		It("is not blamed on a hook that runs because of it", func() {
			const tree = "tree: {type: drain, by: 0, child: {type: action, name: drive}}\n"
			Expect(failure(tree + "vars: {faulty: drive}\n" + oneTick)).
				To(ContainSubstring("drive panicked"))
		})

		It("of the engine's shows the custom node's own frame", func() {
			binding.Tree = engine.Must(engine.New(engine.Custom(engine.Rule[*robot]{
				Type: "off by one", Tick: func(_ *robot, run engine.Run[*robot]) engine.Status { return run.Tick(1) },
			}, beep())))
			Expect(failure(oneTick)).To(And(
				ContainSubstring("off by one panicked"),
				ContainSubstring("has no child 1"),
				ContainSubstring("bind_test.go:"),
			))
		})

		It("names a leaf that answers no status", func() {
			binding.Registry.Actions["drive"] = func(*robot, time.Duration) engine.Status { return 9 }
			const tree = "tree: {type: invert, child: {type: action, name: drive}}\n"
			Expect(failure(tree + oneTick)).To(ContainSubstring("drive panicked: engine:"))
		})

		DescribeTable("outside the tree names the function, and no node", func(spoil func(), message string) {
			spoil()
			Expect(failure(`scenarios: [{name: s, steps: [{ticks: 2}]}]`)).To(And(
				ContainSubstring(message+" panicked: no power"),
				ContainSubstring("bind_test.go:"),
				Not(ContainSubstring("($")),
			))
		},
			Entry("New", func() { binding.New = func() *robot { panic("no power") } }, "Binding.New"),
			Entry("Join", func() { binding.Join = func([]string, []*robot) { panic("no power") } }, "Binding.Join"),
			Entry("a Field", func() {
				binding.Vars = append(binding.Vars, harness.Field("volts", func(*robot) *int { panic("no power") }))
			}, "reading the variable volts"),
			Entry("a Computed, in the middle of a tick", func() {
				binding.Vars = append(binding.Vars, harness.Computed("volts", func(r *robot) int {
					if r.driven == 2 {
						panic("no power")
					}
					return 0
				}))
			}, "reading the variable volts"),
		)
	})

	DescribeTable("a mistake in the binding keeps files from loading", func(spoil func(), message string) {
		spoil()
		Expect(runBound(binding, oneTick).Errors).To(MatchError(HavePrefix("robot.scenario.yaml: " + message)))
	},
		Entry("no New", func() { binding.New = nil }, "the Binding has no New"),
		Entry("a zero Var", func() { binding.Vars[1] = harness.Var[*robot]{} },
			"Binding.Vars[1]: make it with Field or Computed"),
		Entry("a nil function", func() { binding.Vars[1] = harness.Field[*robot, int]("x", nil) },
			"Binding.Vars[1]: make it"),
		Entry("one name twice", func() { binding.Vars[1] = binding.Vars[0] },
			"Binding.Vars[1]: there are two variables named 'charge'"),
		Entry("a name that expressions cannot use",
			func() { binding.Vars[1] = harness.Computed("is low", (*robot).charged) },
			"Binding.Vars[1]: 'is low' cannot name"),
	)

	It("runs a file that says go: true, which is skipped without it", func() {
		unbound := harness.Run([]string{"."}, boundFile("go: true\n"+oneTick))
		Expect(unbound.Results).To(ConsistOf(HaveField("Outcome", harness.Skipped)))
		passes("go: true\n" + oneTick)
	})

	It("reads trees and goldens from an fs.FS, and does not write there", func() {
		dir := GinkgoT().TempDir()
		const text = "tree: ../trees/drive.json\nscenarios: [{name: s, golden: true, steps: [{ticks: 2}]}]"
		Expect(os.CopyFS(dir, fstest.MapFS{
			"trees/drive.json":    {Data: []byte(`{"type": "action", "name": "drive"}`)},
			"s/one.scenario.yaml": {Data: []byte(text)},
		})).To(Succeed())
		fromFS := func(update bool) harness.Result {
			files := harness.WithFS(os.DirFS(dir))
			return harness.Run([]string{"s"}, files, harness.Bind(binding), harness.WithUpdate(update)).Results[0]
		}
		Expect(fromFS(true).Failure).To(MatchError(ContainSubstring("an fs.FS cannot be written")))

		update := harness.Run([]string{dir}, harness.Bind(binding), harness.WithUpdate(true))
		Expect(update.Results[0].Updated).To(BeTrue())
		stored := filepath.Join(dir, "s/golden/one/s.trace")
		Expect(os.ReadFile(stored)).To(ContainSubstring("tick 2 at 100ms: driven = 2"))
		Expect(fromFS(false).Outcome).To(Equal(harness.Passed))

		binding.Registry.Actions["drive"] = (*robot).park
		Expect(fromFS(false).Failure).To(MatchError(ContainSubstring("+tick 1 at 0s: parked = 1")))
	})

	Describe("with Explore", func() {
		const world = `
invariants:
  - {name: stops when flat, never: running("drive") and charge == 0}
  - {name: two trips at most, always: parked < 3}
explore: {vary: {charge: [5, 0]}}`
		search := func(ctx SpecContext, text string) []*harness.Finding {
			bounds := harness.Search{Runs: 30}
			found, err := harness.Explore(ctx, boundPath, bounds, boundFile(text), harness.Bind(binding))
			Expect(err).NotTo(HaveOccurred())
			return found.Invariants
		}

		It("finds a bug in the Go code, and never says proved", func(ctx SpecContext) {
			Expect(search(ctx, world)).To(HaveExactElements(
				HaveField("Verdict", harness.Unproven),
				And(HaveField("Verdict", harness.Violated), HaveField("Ticks", 6)),
			))
		})

		It("gives a counterexample that fails under the same binding", func(ctx SpecContext) {
			counterexample := search(ctx, world)[1].Scenario(".")
			Expect(failure(counterexample)).To(ContainSubstring("the invariant 'two trips at most' is broken"))
		})

		It("reports a panic that some input leads to", func(ctx SpecContext) {
			blamesDrive := ContainSubstring("drive panicked")
			Expect(search(ctx, "vars: {faulty: stop}"+world)).To(ContainElement(HaveField("Text", blamesDrive)))
		})

		It("reports a panic in New", func(ctx SpecContext) {
			binding.New = func() *robot { panic("no power") }
			Expect(search(ctx, world)).To(ContainElement(HaveField("Text", ContainSubstring("Binding.New panicked"))))
		})
	})
})
