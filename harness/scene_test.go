package harness_test

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"testing/fstest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/harness/match"
)

type mob struct {
	kind     string
	seed     uint64
	hp       int
	inbox    []int
	flinches int
}

var (
	gruntTree = engine.Must(engine.New(engine.ReactiveSelector(
		engine.Sequence(
			engine.Condition("was hit", func(m *mob) bool { return len(m.inbox) > 0 }),
			engine.Action("flinch", func(m *mob, _ time.Duration) engine.Status {
				m.flinches++
				m.hp -= m.inbox[0]
				return engine.Success
			}),
		),
		engine.Action("idle", func(*mob, time.Duration) engine.Status { return engine.Running }),
	)))
	healerTree = engine.Must(engine.New(engine.Timeout(time.Second,
		engine.Action("chant", func(*mob, time.Duration) engine.Status { return engine.Running }))))
)

var mobVars = []harness.Var[*mob]{
	harness.Field("hp", func(m *mob) *int { return &m.hp }),
	harness.Computed("flinches", func(m *mob) int { return m.flinches }),
	harness.Computed("kind", func(m *mob) string { return m.kind }),
	harness.Computed("seed", func(m *mob) uint64 { return m.seed }),
}

var arena = harness.Binding[*mob]{
	NewAgent: func(agent harness.AgentInfo) *mob { return &mob{kind: agent.Kind, seed: agent.Seed, hp: 10} },
	Trees:    map[string]*engine.Tree[*mob]{"grunt": gruntTree, "healer": healerTree},
	Vars:     mobVars,
	Commands: []harness.Command[*mob]{
		harness.Command1("hurt", func(m *mob, damage int) { m.inbox = append(m.inbox, damage) }),
	},
	AfterTick: func(scene harness.Scene[*mob]) {
		for _, m := range scene.Contexts {
			m.inbox = nil
		}
	},
}

//go:embed testdata/one-hit.yaml
var oneHit string

// inArena returns the options to load a text as a.scenario.yaml, beside an XML tree.
func inArena(binding harness.Binding[*mob], text string) []harness.Option {
	const robot = `<root BTCPP_format="4"><BehaviorTree ID="r"><Follow _while="near"/></BehaviorTree></root>`
	files := fstest.MapFS{"a.scenario.yaml": {Data: []byte(text)}, "robot.xml": {Data: []byte(robot)}}
	return []harness.Option{harness.Bind(binding), harness.WithFS(files)}
}

// arenaProblem returns the first error or failure of a file, or "".
func arenaProblem(binding harness.Binding[*mob], text string) string {
	GinkgoHelper()
	report := harness.Run([]string{"a.scenario.yaml"}, inArena(binding, text)...)
	if len(report.Errors) > 0 {
		return report.Errors[0].Text
	}
	Expect(report.Results).To(HaveLen(1))
	if failure := report.Results[0].Failure; failure != nil {
		return failure.Text
	}
	return ""
}

var _ = Describe("a scene with Go code", func() {
	It("drains an inbox between ticks", func() {
		Expect(arenaProblem(arena, oneHit)).To(BeEmpty())
		undrained := arena
		undrained.AfterTick = nil
		Expect(arenaProblem(undrained, oneHit)).To(ContainSubstring("grunt_1.flinches = 10"))
	})

	It("tells NewAgent the kind and the seed, and lets an agent name a tree", func() {
		Expect(arenaProblem(arena, `
seed: 7
agents: [{name: grunt, count: 1}, {name: ada, tree: healer, vars: {hp: 3}}]
scenarios: {name: s, steps: {expect: [
  {agent: ada, running: chant, that: [kind == "ada", seed == 7, hp == 3]},
  {agent: grunt_0, running: idle, that: [kind == "grunt", hp == 10]}]}}`)).To(BeEmpty())
	})

	It("calls the hooks round the agents, after the world, with the times", func() {
		var calls []string
		hook := func(name string) func(harness.Scene[*mob]) {
			return func(s harness.Scene[*mob]) {
				calls = append(calls, fmt.Sprint(name, s.Names, s.Now, s.Dt, s.Contexts[0].hp))
			}
		}
		hooked := arena
		hooked.BeforeTick = hook("before")
		hooked.AfterTick = hook("after")
		Expect(arenaProblem(hooked, `{agents: [grunt], world: hp += 1,
  scenarios: {name: s, steps: [{}, {reset: true}, {do: hurt(5), at: 250ms}]}}`)).To(BeEmpty())
		Expect(calls).To(Equal([]string{
			"before[grunt] 0s 0s 11", "after[grunt] 0s 0s 11",
			"before[grunt] 250ms 250ms 12", "after[grunt] 250ms 250ms 7",
		}))
	})

	It("has a script see what an earlier agent's code did in the same tick, from an XML tree too", func() {
		Expect(arenaProblem(arena, `
agents: [grunt, {name: robot, tree: robot.xml, btcpp: {version: 4}}]
vars: {near: true}
leaves: {Follow: {succeed_when: grunt.hp < 10}}
scenarios: {name: s, steps: [{expect: {agent: robot, running: Follow}},
  {do: grunt.hurt(1), expect: {agent: robot, status: success}}]}`)).To(BeEmpty())
	})

	It("runs the binding for a scene whose trees are all XML", func() {
		Expect(arenaProblem(arena, `
agents: {name: robot, tree: robot.xml, btcpp: {version: 4}}
vars: {near: true}
leaves: {Follow: running}
scenarios: {name: s, steps: {do: hurt(1), expect: {that: hp == 10}}}`)).To(BeEmpty())
	})

	DescribeTable("says what is wrong with an agent's tree",
		func(agent, want string) {
			text := "agents: [" + agent + "]\nscenarios: {name: s, steps: {}}"
			Expect(arenaProblem(arena, text)).To(ContainSubstring(want))
		},
		Entry(nil, "heeler", "Binding.Trees has no 'heeler'; did you mean 'healer'?"),
		Entry(nil, "{name: ada, tree: heeler}", "Binding.Trees has no 'heeler'; did you mean 'healer'?"),
		Entry(nil, "{name: grunt, trees: {a: {type: wait, ms: 1}}}", "'trees' cannot change a tree that is built"),
	)

	DescribeTable("refuses a bad call at its place",
		func(call, want string) {
			text := "agents: [grunt]\nscenarios:\n  name: s\n  steps:\n    do: " + call
			Expect(arenaProblem(arena, text)).To(HavePrefix("a.scenario.yaml:5:" + want))
		},
		Entry(nil, "hurts(5)", "9: no command 'hurts'; did you mean 'hurt'?"),
		Entry(nil, "hurt", "9: hurt takes 1 argument, not 0"),
		Entry(nil, "hurt(2.5)", "14: argument 1 of hurt cannot be 2.5: its Go type is int"),
		Entry(nil, `hurt("5")`, `14: argument 1 of hurt must be a number, got "5"`),
		Entry(nil, "hurt(hp)", "14: a command takes only constants"),
		Entry(nil, "ada.hurt(5)", "9: no agent 'ada'"),
		Entry(nil, "grunt.hurt(2.5)", "20: argument 1 of hurt cannot be 2.5"),
		Entry(nil, "hp = 3", "12: cannot read the expression"),
	)

	It("blames a panic on the command or the hook", func() {
		broken := arena
		broken.Commands = []harness.Command[*mob]{harness.Command0("die", func(*mob) { panic("no") })}
		broken.BeforeTick = func(harness.Scene[*mob]) { panic("never") }
		const file = "agents: [grunt]\nscenarios: {name: s, steps: {%s}}"
		Expect(arenaProblem(broken, fmt.Sprintf(file, "do: die"))).To(ContainSubstring("die() panicked: no"))
		Expect(arenaProblem(broken, fmt.Sprintf(file, ""))).To(ContainSubstring("Binding.BeforeTick panicked: never"))
	})

	It("reports a mistake in the binding", func() {
		twice := arena
		twice.Commands = slices.Concat(arena.Commands, arena.Commands)
		Expect(arenaProblem(twice, oneHit)).To(ContainSubstring("Commands[1]: there are two commands named 'hurt'"))
	})

	It("lets a search call commands, and saves them in the counterexample", func() {
		const text = `
agents: [{name: grunt, count: 2}, healer]
invariants: {name: one survives, never: count(hp <= 0) == 2}
explore: {do: grunt.hurt(5)}`
		found, err := harness.Explore(context.Background(), "a.scenario.yaml", harness.Search{Runs: 50},
			inArena(arena, text)...)
		Expect(err).NotTo(HaveOccurred())
		broken := found.Invariants[0]
		Expect(broken.Text).To(ContainSubstring("[grunt_0] hurt(5), [grunt_1] hurt(5) →"))
		Expect(arenaProblem(arena, broken.Scenario("."))).To(ContainSubstring("'one survives' is broken"))
	})

	DescribeTable("replays the calls of a counterexample, whatever the agents are named",
		func(agents string) {
			binding := arena
			binding.Tree = gruntTree
			text := "agents: " + agents + "\ninvariants: {name: i, never: all(hp <= 5)}\nexplore: {do: hurt(5.0)}"
			found, err := harness.Explore(context.Background(), "a.scenario.yaml", harness.Search{Runs: 50},
				inArena(binding, text)...)
			Expect(err).NotTo(HaveOccurred())
			Expect(arenaProblem(binding, found.Invariants[0].Scenario("."))).To(ContainSubstring("'i' is broken"))
		},
		Entry(nil, "2"),
		Entry(nil, "[red-1, big fox, in]"),
		Entry(nil, "[v1.x, é (old)]"),
	)
})

var _ = Describe("a rig", func() {
	It("holds several agents", func() {
		grunt := &mob{inbox: []int{1}}
		healer := &mob{}
		rig := harness.NewRig(GinkgoT(), gruntTree, grunt, harness.RigName("grunt"),
			harness.RigAgent("healer", healerTree, healer),
			harness.RigAfterTick(func(_, _ time.Duration) { grunt.inbox = nil }))
		rig.Ticks(3)
		Expect(rig.Agent("healer").Running()).To(Equal([]string{"chant"}))
		Expect(grunt.flinches).To(Equal(1))

		rig.Agent("healer").Reset()
		Expect(rig.Agent("healer")).To(match.HaveHaltOrder("chant", "timeout"))
		Expect(rig.Halted()).To(BeEmpty())
		Expect(rig.Running()).To(Equal([]string{"idle"}))
		Expect(rig.Transcript()).To(ContainSubstring("healer: chant halted: the agent was reset"))
	})

	It("goes on from a snapshot, with its clock and its timers", func() {
		live := healerTree.NewAgent()
		live.Tick(&mob{}, time.Hour)
		live.Tick(&mob{}, time.Hour+800*time.Millisecond)
		snapshot, err := live.MarshalBinary()
		Expect(err).NotTo(HaveOccurred())

		rig := harness.NewRig(GinkgoT(), healerTree, &mob{})
		rig.Restore(snapshot)
		Expect(rig.Running()).To(Equal([]string{"chant"}))
		Expect(rig.Snapshot()).To(Equal(snapshot))
		Expect(rig.Tick()).To(Equal(engine.Running))
		Expect(rig.Tick()).To(Equal(engine.Failure))
		Expect(rig.Now()).To(Equal(time.Hour + time.Second))
		Expect(rig.Why("chant")).To(Equal("chant was halted: timeout ran out of time (1s, begun before the snapshot)."))
	})

	It("forgets an earlier snapshot when it is restored again", func() {
		rig := harness.NewRig(GinkgoT(), healerTree, &mob{})
		fresh := rig.Snapshot()
		live := harness.NewRig(GinkgoT(), healerTree, &mob{})
		live.Tick()
		rig.Restore(live.Snapshot())
		rig.Restore(fresh)
		Expect(rig.Running()).To(BeEmpty())
	})
})
