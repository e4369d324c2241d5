package run_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
)

const (
	vars = "vars: {hp: 10, n: 0, hurt: false}\n"
	// oneLeaf has the action a alone. guarded runs a until 'hurt' makes b preempt it.
	oneLeaf = "tree: {type: action, name: a}\n" + vars
	guarded = `tree:
  type: reactiveSelector
  children:
    - {type: sequence, name: escape, children: [{type: condition, name: hurt}, {type: action, name: b}]}
    - {type: timeout, name: limit, ms: 1000, child: {type: action, name: a}}
leaves: {hurt: hurt, a: {answers: running, on_halt: n += 1}, b: running}
` + vars
)

func load(text string) *scenario.File {
	GinkgoHelper()
	f, err := scenario.Loader{}.LoadText("f", text)
	Expect(err).NotTo(HaveOccurred())
	return f
}

func withSteps(head string, steps ...string) *scenario.Scenario {
	GinkgoHelper()
	return load(head + "\nscenarios:\n- name: s\n  steps:\n  - " + strings.Join(steps, "\n  - ")).Scenarios[0]
}

// verdict is "" for a pass, and otherwise when the scenario failed and what it missed.
func verdict(sc *scenario.Scenario, watchers ...func(*sim.World)) string {
	outcome := run.Scenario(sc, run.Options{Watchers: watchers})
	f := outcome.Failure
	if f == nil {
		return ""
	}
	parts := []string{fmt.Sprintf("step %d, %s", f.Step, explain.Moment(outcome.World, f.Agent))}
	for _, miss := range f.Misses {
		parts = append(parts, miss.Message)
	}
	return strings.Join(parts, ": ")
}

// answers has a letter for each of the root's answers, and a dot for a reset.
func answers(sc *scenario.Scenario) string {
	GinkgoHelper()
	var letters []byte
	Expect(verdict(sc, func(w *sim.World) {
		for _, a := range w.Agents {
			letters = append(letters, (a.Status.Word() + ".")[0])
		}
	})).To(BeEmpty())
	return string(letters)
}

func passes(head string, steps ...string) {
	GinkgoHelper()
	Expect(verdict(withSteps(head, steps...))).To(BeEmpty())
}

var _ = Describe("A script", func() {
	DescribeTable("answers tick by tick", func(script, want string) {
		Expect(answers(withSteps(oneLeaf+"leaves: {a: "+script+"}", fmt.Sprint("ticks: ", len(want))))).To(Equal(want))
	},
		Entry(nil, "success", "ss"),
		Entry(nil, "Failure", "ff"),
		Entry(nil, "RUNNING", "rr"),
		Entry(nil, "true", "ss"),
		Entry(nil, "now < 200", "ssf"),
		Entry(nil, "[running, failure, success]", "rfsss"),
		Entry(nil, "{answers: [running, failure], cycle: true}", "rfrfr"),
		Entry(nil, "{takes: 200ms}", "rrsrrs"),
		Entry(nil, "{takes: 150, then: failure}", "rrf"),
		Entry(nil, "{takes: 0}", "ss"),
		Entry(nil, "{takes: 0.1 s, then: [failure, success]}", "rfrsrs"),
		Entry(nil, "{succeed_when: now == 100, fail_when: now >= 100}", "rsf"),
		Entry(nil, "{fail_when: now == 200}", "rrfr"),
		Entry(nil, "{answers: n < 2, on_tick: n += 1}", "sff"),
	)

	It("keeps a list's place through a reset", func() {
		sc := withSteps(oneLeaf+"leaves: {a: [running, failure, success]}", "{}", "reset: true", "ticks: 2")
		Expect(answers(sc)).To(Equal("r.fs"))
	})

	It("shares a list among the leaves of one name, but times each node on its own", func() {
		const twice = "tree: {type: sequence, children: [{type: action, name: a}, {type: action, name: a}]}\n"
		passes(twice+"leaves: {a: [success, failure]}", "expect: {events: [a success, a failure]}")
		Expect(answers(withSteps(twice+"default_leaf: {takes: 100ms}", "ticks: 3"))).To(Equal("rrs"))
	})

	It("runs its effects in order: start, tick, and then the answer's", func() {
		passes(oneLeaf+`leaves:
  a:
    answers: [running, success, failure, running]
    on_start: n = n * 10 + 1
    on_tick: [n = n * 10, n += 2]
    on_success: n = n * 10 + 3
    on_failure: n = n * 10 + 4
    on_halt: n = n * 10 + 5`,
			"expect: {that: n == 12}", "expect: {that: n == 1223}", "{set: {n: 0}, expect: {that: n == 124}}",
			"set: {n: 0}", "{reset: true, expect: {that: n == 125}}")
	})

	It("fails the run where it divides by zero", func() {
		Expect(verdict(withSteps(oneLeaf+"leaves: {a: {answers: running, on_tick: n = 1 / (200 - now)}}", "for: 1s"))).
			To(Equal("step 1, tick 3 at 200ms: division by zero: 1 / 0"))
	})
})

var _ = Describe("A step", func() {
	DescribeTable("ticks at these times", func(steps []string, want string) {
		var times []string
		sc := withSteps(oneLeaf+"default_leaf: running\ndt: 50ms", steps...)
		Expect(verdict(sc, func(w *sim.World) {
			if !w.IsReset {
				times = append(times, w.Now.String())
			}
		})).To(BeEmpty())
		Expect(strings.Join(times, " ")).To(Equal(want))
	},
		Entry("one tick by default", []string{"{}", "", "set: {n: 1}"}, "0s 50ms 100ms"),
		Entry("ticks", []string{"ticks: 2"}, "0s 50ms"),
		Entry("for, rounded up", []string{"for: 100ms", "for: 51ms"}, "0s 50ms 100ms 150ms"),
		Entry("at, which later ticks follow", []string{"at: 1250", "at: 1.25s", "{}"}, "1.25s 1.25s 1.3s"),
		Entry("until, and no further", []string{"{until: now >= 100, within: 150ms}"}, "0s 50ms 100ms"),
		Entry("until, at least once", []string{"{until: true, within: 1s}", "{until: true, within: 0}"}, "0s 50ms"),
		Entry("a reset takes no time", []string{"reset: true", "{}", "reset: true", "reset: false"}, "0s 50ms"),
	)

	It("fails an 'until' after as many ticks as 'for' would take", func() {
		Expect(verdict(withSteps(guarded, "{until: hp < 3, within: 250ms}"))).
			To(MatchRegexp("^step 1, tick 3 at 200ms: 'hp .*' is still false after 250ms, with hp = 10$"))
	})

	It("fails an 'at' that an 'until' has overtaken", func() {
		sc := withSteps(guarded, "{until: now == 300, within: 1s}", "at: 200")
		Expect(verdict(sc)).To(ContainSubstring("time cannot go backwards"))
	})

	It("replaces a script from there on: a list starts afresh, and a running node keeps its start", func() {
		sc := withSteps(oneLeaf+"leaves: {a: [failure, running]}",
			"ticks: 2", "{leaves: {a: {takes: 200ms}}, ticks: 2}", "{leaves: {a: [failure, success]}, ticks: 2}", "{}")
		Expect(answers(sc)).To(Equal("frrsfss"))
	})

	It("forces answers in call order for that step only, and effects still run", func() {
		Expect(answers(withSteps(oneLeaf+"leaves: {a: {answers: success, on_failure: n += 1}}",
			"{force: {node: a, answers: [running, failure]}, ticks: 3, expect: {that: n == 1}}",
			"force: {node: $, answers: [failure, failure]}", "{}"))).To(Equal("rfsfs"))
	})

	It("forces a chance to hit or miss", func() {
		Expect(answers(withSteps("tree: {type: chance, p: 0.5, child: {type: wait, ms: 0}}",
			"{force: {node: $, answers: [hit, hit, hit, miss, MISS, miss]}, ticks: 6}"))).To(Equal("sssfff"))
	})
})

var _ = Describe("An expectation", func() {
	DescribeTable("holds when it is right, and says want and got when it is wrong", func(right, wrong, want string) {
		passes(guarded, "{}", "{set: {hurt: true}, expect: {"+right+"}}")
		sc := withSteps(guarded, "{}", "{set: {hurt: true}, expect: {"+wrong+"}}")
		Expect(verdict(sc)).To(Equal("step 2, tick 2 at 100ms: " + want))
	},
		Entry(nil, "status: Running", "status: success", "want success, got running"),
		Entry(nil, "running: b", "running: []", "want [], got [b]"),
		Entry(nil, "halted: [a]", "halted: [a, a]", "want [a, a], got [a]"),
		Entry(nil, "halt_order: [a, '$.children[1]']", "halt_order: [limit, a]", "want [limit, a], got [a, limit]"),
		Entry(nil, "events: [hurt success, b running, a HALTED]", "events: b running",
			"want [b running], got [hurt success, b running, a halted]"),
		Entry(nil,
			`trace: "reactive-selector running\n  escape running\n    hurt success\n    b running`+
				`\n  limit ·\n    a ·\n"`,
			"trace: reactive-selector running", "the trace differs"),
		Entry(nil, `that: [n == 1, halted("a")]`, `that: [n == 1, running("a")]`,
			`'running("a")' is false, with running("a") = false`),
		Entry(nil, `that: [status("a") == "", status("$") == running]`, `that: status("hurt") == failure`,
			`'status("hurt") == failure' is false, with status("hurt") = "success"`),
		Entry(nil, "status: running, running: b", "running: a, status: failure",
			"want [a], got [b]: want failure, got running"),
	)

	It("sees the halts of the whole step, while halted() sees the last tick's", func() {
		passes(guarded, `{ticks: 12, expect: {halted: a, that: [not halted("a"), starts("a") == 2]}}`,
			"expect: {halted: []}")
	})

	It("sees a reset's halts, and then no status, while variables and starts stay", func() {
		passes(guarded, `{ticks: 3, set: {hp: 1}, expect: {that: running_for("a") == 200}}`,
			`{reset: true, expect: {halt_order: [a, limit, $], running: [], `+
				`that: [hp == 1, status("$") == "", starts("a") == 1, running_for("a") == 0]}}`)
		sc := withSteps(guarded, "{}", "{reset: true, expect: {status: running}}")
		Expect(verdict(sc)).To(ContainSubstring("has been reset"))
	})

	It("points at the first difference in long lists, and cuts a surplus short", func() {
		events := strings.Repeat("hurt failure, a running, ", 2) + "hurt success"
		Expect(verdict(withSteps(guarded, "{ticks: 1000, expect: {events: ["+events+"]}}"))).
			To(HaveSuffix(", …]\nat item 5: want 'hurt success', got 'hurt failure'"))
	})
})

var _ = Describe("An invariant", func() {
	const slow = "{name: i, while: hp < 3, eventually: hurt, within: 200ms}"

	DescribeTable("is checked after every tick", func(invariant string, steps []string, want string) {
		Expect(verdict(withSteps(guarded+"invariants: "+invariant, steps...))).To(MatchRegexp(want))
	},
		Entry("always", "{name: i, always: now < 300}", []string{"for: 1s"},
			"tick 4 at 300ms: the invariant 'i' is broken: "+
				"'now < 300' must always be true,\nbut it is false, with now = 300"),
		Entry("never", `{name: i, never: halted("a")}`, []string{"for: 2s"}, "tick 11 at 1s: .*must never be true"),
		Entry("one that cannot be evaluated", "{name: i, never: 1 / n < 0}", []string{"{}"}, "division by zero"),
		Entry("while, broken at exactly within", slow, []string{"{}", "{set: {hp: 1}, for: 1s}"},
			"tick 4 at 300ms: .*\nbut it is still false after 200ms"),
		Entry("while, met on the last tick", slow,
			[]string{"{set: {hp: 1}, ticks: 2}", "{set: {hurt: true}, for: 1s}"}, "^$"),
		Entry("while, timed afresh after a gap", slow,
			[]string{"{set: {hp: 1}, ticks: 2}", "set: {hp: 5}", "{set: {hp: 1}, ticks: 2}"}, "^$"),
		Entry("while, not cleared by a reset", slow,
			[]string{"{set: {hp: 1}, ticks: 2}", "reset: true", "{}"}, "step 3, tick 3 at 200ms"),
	)
})

var _ = Describe("Several agents", func() {
	const pair = "agents: [ada, bob]\n"

	It("have their own variables, and one agent's value wins in any order", func() {
		passes(pair+guarded,
			"{set: {bob.hurt: false, hurt: true}, expect: [{agent: ada, running: b}, {agent: bob, running: a}]}")
	})

	It("must each meet an expectation that names none", func() {
		Expect(verdict(withSteps(pair+guarded, "{set: {bob.hurt: true}, expect: {running: a}}"))).
			To(Equal("step 1, tick 1 at 0s, agent bob: want [a], got [b]"))
	})

	It("have their own places in a list, forces and resets", func() {
		Expect(answers(withSteps(oneLeaf+"agents: 2\nleaves: {a: [running, success]}",
			"{}", "reset: 1", "force: {node: a, agent: 0, answers: failure}"))).To(Equal("rr" + "r." + "fs"))
	})

	It("take from a shared variable in order, and invariants wait for them all", func() {
		Expect(answers(withSteps(oneLeaf+pair+`shared: {food: 3, calls: 0}
leaves: {a: {answers: food > 0, on_success: food -= 1, on_tick: calls += 1}}
invariants: {name: even, always: calls % 2 == 0}`, "ticks: 3"))).To(Equal("ss" + "sf" + "ff"))
	})

	It("all meet an 'until' before it ends", func() {
		passes(oneLeaf+pair+"leaves: {a: {answers: running, on_tick: n += 1}}",
			"{set: {ada.n: 5}, until: n >= 3, within: 1s, expect: {that: now == 200}}")
	})
})

var _ = Describe("A scenario", func() {
	It("starts from nothing, under its own vars and leaves, which no other sees", func() {
		f := load(oneLeaf + `leaves: {a: [failure, success]}
scenarios:
  - {name: own, vars: {hp: 1}, leaves: {a: hp < 3}, steps: [{ticks: 2}]}
  - {name: first step, leaves: {a: failure}, steps: [{leaves: {a: running}, ticks: 2}]}
  - {name: plain, steps: [{ticks: 2, expect: {that: hp == 10}}]}`)
		var got []string
		for _, i := range []int{0, 1, 2, 2} {
			got = append(got, answers(f.Scenarios[i]))
		}
		Expect(got).To(Equal([]string{"ss", "rr", "fs", "fs"}))
	})

	It("fails with an account that stays short, however long its variables", func() {
		sc := withSteps(guarded+"shared: {log: "+strings.Repeat("x", 5000)+"}", "expect: {status: success}")
		outcome := run.Scenario(sc, run.Options{})
		Expect(explain.Failure(outcome.World, outcome.Failure)).To(MatchRegexp(`with hp = 10, .*"x{900,999}…$`))
	})

	It("rolls the same for one seed, and differently for another", func() {
		rolls := func(seed string) string {
			const coin = "tree: {type: chance, p: 0.5, child: {type: wait, ms: 0}}\n"
			return answers(withSteps(coin+"seed: "+seed, "ticks: 40"))
		}
		Expect(rolls("1")).To(And(Equal(rolls("'1'")), Not(Equal(rolls("2")))))
	})
})
