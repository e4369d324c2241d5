package scenario_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/scenario"
)

const (
	smallTree = "tree: {type: reactiveSequence, " +
		"children: [{type: condition, name: safe}, {type: action, name: walk}]}\n"
	smallFile = smallTree + "vars: {hp: 10, sees: false, mode: idle}\nleaves: {safe: true, walk: running}\n"
)

func errorOf(text string) error {
	_, err := scenario.Loader{}.LoadText("f", text)
	return err
}

// refusedAtMarks loads text without its » marks, and wants one error at each mark, and no other.
func refusedAtMarks(marked string, causes ...string) {
	GinkgoHelper()
	var want []string
	for i, line := range strings.Split(marked, "\n") {
		column := 1
		for _, r := range line {
			if r == '»' {
				want = append(want, fmt.Sprintf("f:%d:%d: ", i+1, column))
			} else {
				column++
			}
		}
	}
	err := errorOf(strings.ReplaceAll(marked, "»", ""))
	Expect(err).To(HaveOccurred())
	got := strings.Split(err.Error(), "\n")
	Expect(got).To(HaveLen(len(want)))
	for i := range want {
		Expect(got[i]).To(And(HavePrefix(want[i]), ContainSubstring(causes[i])))
	}
}

func repeated(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

var _ = Describe("Loading", func() {
	It("reports all of a file's errors at once, in order", func() {
		refusedAtMarks(`tree: {type: sequence, children: [»{type: condition, name: safe}, {type: action, name: walk}]}
scenarios:
  - name: é
    steps:
      - {set: {»hpp: 1}, expect: {running: [»wlak]}}
leaves: {»saef: true, walk: hp < »sees + 1}
vars: {hp: 10, sees: false}
»seeds: 1`,
			"'safe' has no script",
			"did you mean 'hp'?",
			"did you mean 'walk'?",
			"did you mean 'safe'?",
			"must be a number",
			"did you mean 'seed'?",
		)
	})

	DescribeTable("points at a mistake in the file", func(text, cause string) { refusedAtMarks(text, cause) },
		Entry(nil, "»vars: {}", "needs a 'tree'"),
		Entry(nil, "»type: action\nname: walk", "this is a tree"),
		Entry(nil, "tree: »nowhere.json", "there is no nowhere.json"),
		Entry(nil, smallFile+"dt: »0", "longer than zero"),
		Entry(nil, smallFile+"dt: »-1s", "cannot be negative"),
		Entry(nil, smallFile+"dt: 1\n»DT: 2", "given twice"),
		Entry(nil, smallFile+"seed: »-1", "a seed is a whole number"),
		Entry(nil, smallFile+"agents: »0", "from 1 to"),
		Entry(nil, smallFile+"agents: [ada, »ada]", "two agents named"),
		Entry(nil, smallFile+"shared: {»hp: 1}", "in both"),
		Entry(nil, smallFile+"shared: {»now: 1}", "cannot name a variable"),
		Entry(nil, smallFile+"shared: {x: ».nan}", "finite"),
		Entry(nil, smallFile+"shared: {x: »[1]}\ndefault_leaf: {answers: true, on_tick: x += 1}",
			"a bool, a number or a string"),
		Entry(nil, smallFile+"shared: {x: 1}\nscenarios: {name: s, steps: {set: {»0.x: 2}}}", "is shared"),
		Entry(nil, smallFile+"invariants: »{always: sees}", "needs a 'name'"),
		Entry(nil, smallFile+"invariants: »{name: i, always: sees, never: sees}", "exactly one of"),
		Entry(nil, smallFile+"invariants: »{name: i, while: sees, eventually: sees}", "go together"),
		Entry(nil, smallFile+"invariants: [{name: i, never: sees}, {name: »i, never: sees}]", "two invariants"),
		Entry(nil, smallFile+`invariants: {name: i, never: running(»"wakl")}`, "did you mean 'walk'?"),
		Entry(nil, smallFile+"agents: [ada]\n"+`invariants: {name: i, never: agent == »"adaa"}`, "did you mean 'ada'?"),
		Entry(nil, smallFile+"explore: {vary: {hp: »{min: 2, max: 1}}}", "range is empty"),
		Entry(nil, smallFile+"explore: {free: [»run]}", "no such leaf"),
		Entry(nil, smallFile+"scenarios: [»{name: s}]", "at least one step"),
		Entry(nil, smallFile+"scenarios: [»{steps: [{}]}]", "needs a 'name'"),
		Entry(nil, smallFile+"scenarios: [{name: s, steps: {}}, »{name: s, steps: {}}]", "also named"),
		Entry(nil, smallFile+"scenarios: [{name: s, vars: {»x: 1}, steps: {}}]", "no variable 'x'"),
		Entry(nil, smallFile+"scenarios: [{name: s, leaves: {safe: »{takes: 1s}}, steps: {}}]", "scripted to run"),
		Entry(nil, smallTree+"default_leaf: »running", "give it a script of its own"),
	)

	DescribeTable("points at a mistake in a script", func(script, cause string) {
		refusedAtMarks(smallTree+"vars: {hp: 1}\nleaves: {safe: true, walk: "+script+"}", cause)
	},
		Entry(nil, "»runing", "did you mean 'running'?"),
		Entry(nil, "»hp", "must be a bool"),
		Entry(nil, "»[]", "cannot be empty"),
		Entry(nil, "[running, »skipped]", "not an answer"),
		Entry(nil, "»{on_tick: hp += 1}", "needs one of"),
		Entry(nil, "{answers: success, takes: »1s}", "cannot have both"),
		Entry(nil, "{then: »failure}", "goes with 'takes'"),
		Entry(nil, "{takes: 1s, then: »running}", "success or failure"),
		Entry(nil, "{takes: 1s, »on_hlat: hp = 1}", "did you mean 'on_halt'?"),
		Entry(nil, `{fail_when: »running("walk")}`, "cannot ask about nodes"),
	)

	DescribeTable("points at a mistake in a step", func(step, cause string) {
		refusedAtMarks(smallFile+"scenarios: {name: s, steps: [{at: 1s}, "+step+"]}", cause)
	},
		Entry(nil, "{»status: running}", "it goes inside 'expect'"),
		Entry(nil, "{»ticks:3}", "space after the colon"),
		Entry(nil, "{ticks: »1.5}", "whole number"),
		Entry(nil, "{ticks: 1, for: »1s}", "make two steps"),
		Entry(nil, "»{until: sees}", "go together"),
		Entry(nil, "{at: »999}", "cannot go backwards"),
		Entry(nil, "{set: {hp: »hp - 1}}", "only a script's effects"),
		Entry(nil, "{set: {sees: »1}}", "true or false"),
		Entry(nil, "{set: {mode: »3}}", "in quotes"),
		Entry(nil, "{set: {»ada.hp: 3}}", "no agent 'ada'"),
		Entry(nil, "{reset: »[]}", "resets no one"),
		Entry(nil, "{reset: [»00]}", "no agent '00'"),
		Entry(nil, "{leaves: {safe: »running}}", "scripted to run"),
		Entry(nil, "{force: »{node: walk}}", "needs a 'node' and its 'answers'"),
		Entry(nil, "{force: {node: »$, answers: success}}", "only a leaf, a chance"),
		Entry(nil, "{force: {node: safe, answers: »running}}", "forced to run"),
		Entry(nil, "{expect: {status: »[running]}}", "one status, got a list"),
		Entry(nil, "{expect: {»running: }}", "written []"),
		Entry(nil, "{expect: {halted: »safe}}", "not an action"),
		Entry(nil, "{expect: {halt_order: »$.child.child}}", "no node at"),
		Entry(nil, "{expect: {events: »walk}}", "a leaf and what it did"),
		Entry(nil, "{expect: {events: [»{walk: running}]}}", "with no colon"),
		Entry(nil, "{expect: {trace: »[a]}}", "a trace is text"),
	)

	It("lets scenarios script the leaves that the file leaves out", func() {
		const head = smallTree + "scenarios:\n- {name: s, leaves: {safe: true}, steps: [{leaves: {walk: running}}]}\n"
		Expect(errorOf(head)).To(Succeed())
		const unscripted = "- {name: t, leaves: {safe: true}, steps: {}}"
		Expect(errorOf(head + unscripted)).To(MatchError(ContainSubstring("'walk' has no script")))
	})

	DescribeTable("refuses what is past a limit", func(text, cause string) {
		Expect(errorOf(text)).To(MatchError(MatchRegexp(`^f:\d+:\d+: [^\n]*` + cause + `[^\n]*$`)))
	},
		Entry("agents", smallFile+"agents: 1000001", "from 1 to 1000000"),
		Entry("agents times nodes",
			"agents: 100000\ntree: {type: sequence, children: ["+repeated(100, "{type: wait, ms: %d},")+"]}",
			"times 101 nodes"),
		Entry("agents times variables",
			smallTree+"default_leaf: true\nagents: 100000\nvars: {"+repeated(101, "v%d: 0,")+"}",
			"times 101 variables"),
		Entry("agents times invariants",
			smallFile+"agents: 100000\ninvariants: ["+repeated(101, "{name: i%d, never: sees},")+"]",
			"times 101 invariants"),
		Entry("agents times ticks", smallFile+"agents: 2\nscenarios: {name: s, steps: {ticks: 500000001}}", "too long"),
		Entry("the clock", smallFile+"dt: 1000000h\nscenarios: {name: s, steps: {ticks: 4}}", "overflow"),
		Entry("a range", smallFile+"explore: {vary: {hp: {min: 0, max: 1000000}}}", "limit of 1000000 values"),
		Entry("all ranges",
			smallFile+"agents: 3\nexplore: {vary: {"+repeated(3, "%d.hp: {min: 1, max: 700000},")+"}}",
			"ranges together"),
		Entry("scenarios times leaves",
			"default_leaf: true\n"+
				"tree: {type: sequence, children: ["+repeated(3200, "{type: action, name: a%d},")+"]}\n"+
				"scenarios: ["+repeated(3200, "{name: s%d, leaves: {a0: false}, steps: {}},")+"]",
			"their own 'leaves'"),
	)
})
