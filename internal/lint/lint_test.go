package lint_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/lint"
	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/scenario"
)

func TestLint(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "lint")
}

// short spells out an action, a condition and a wait.
var short = strings.NewReplacer(
	"A", "{type: action, name: a}",
	"C", "{type: condition, name: c}",
	"W", "{type: wait, ms: 100}",
)

// finds checks that a file gets just the findings that begin as given.
func finds(text string, want ...string) {
	GinkgoHelper()
	file, err := scenario.Loader{}.LoadText("lint.scenario.yaml", "default_leaf: success\ntree: "+short.Replace(text))
	Expect(err).NotTo(HaveOccurred())
	var got []string
	for _, f := range lint.Files([]*scenario.File{file}) {
		Expect([]string{f.Why, f.Fix}).NotTo(ContainElement(""))
		Expect(f.Pos.Line).To(BeNumerically(">", 1))
		level := map[string]lintrule.Level{"parallel-can-hang": lintrule.Error}[f.Rule] // or else a warning
		Expect(f.Level).To(Equal(level))
		got = append(got, f.Rule+": "+f.Message)
	}
	Expect(got).To(HaveLen(len(want)))
	for i := range want {
		Expect(got[i]).To(HavePrefix(want[i]))
	}
}

// twoUses is a sequence of two uses of a subtree, each with a value for the port x. The subtree and a "}" must follow.
func twoUses(first, second string) string {
	use := func(value string) string { return "{type: tree, name: s, ports: {x: " + value + "}}" }
	return "{type: sequence, children: [" + use(first) + ", " + use(second) + "]}\ntrees: {s: "
}

var _ = DescribeTable("lint reports", finds,
	Entry("a parallel that can miss both thresholds", "{type: parallel, succeed: 2, fail: 3, children: [A, A, A]}",
		"parallel-can-hang: the parallel can miss both thresholds: "+
			"1 of its children may succeed and 2 fail, where it needs 2 or 3"),
	Entry("each threshold that is 0 or too high", "{type: parallel, succeed: 3, fail: 0, children: [C, C]}",
		"parallel-threshold: the parallel's threshold for success is 3",
		"parallel-threshold: the parallel's threshold for failure is 0"),
	Entry("the condition of an inverted guard in a cooldown",
		"{type: cooldown, ms: 100, child: {type: reactiveSequence, children: [{type: invert, child: C}, A]}}",
		"guard-in-cooldown: the guard c is inside"),
	Entry("a repeat whose waits outlast a timeout",
		"{type: timeout, ms: 250, child: {type: repeat, times: 3, child: W}}",
		"wait-outlasts-timeout: this loop, with 300ms of waits in all, cannot"),
	Entry("a guard in front of an action, once",
		"{type: sequence, children: [C, C, A]}",
		"unchecked-guard: the guard c is not checked again while a runs"),
	Entry("a guard made of conditions",
		"{type: sequence, children: [{type: invert, child: C}, {type: timeout, ms: 1s, child: A}]}",
		"unchecked-guard"),
	Entry("an action in front of another child",
		"{type: reactiveSequence, children: [C, A, C]}",
		"repeated-action: the action a is in front of c"),
	Entry("a wait in front of an action", "{type: reactiveSequence, children: [W, A]}", "repeated-action: wait waits"),
	Entry("a guard before an endless loop",
		"{type: selector, children: [{type: reactiveSequence, children: [C, A]}, "+
			"{type: repeat, times: forever, child: A}]}",
		"never-asked-again: c is never asked again once the later repeat runs"),
	Entry("a guard inside a cooldown", "{type: cooldown, ms: 1s, child: {type: reactiveSequence, children: [C, A]}}",
		"guard-in-cooldown: the guard c is inside this cooldown, so its failure starts the 1s too"),
	Entry("only the top of what cannot be reached",
		"{type: selector, children: [W, {type: invert, name: spare, child: A}]}",
		"unreachable-child: spare can never be reached"),
	Entry("what follows an endless loop",
		"{type: sequence, children: [{type: repeat, times: forever, child: A}, A]}",
		"unreachable-child"),
	Entry("a wait as long as its timeout", "{type: timeout, ms: 100, child: W}",
		"wait-outlasts-timeout: this wait of 100ms cannot end within the timeout of 100ms"),
	Entry("the timeout that is to blame, which need not be the nearest",
		"{type: timeout, ms: 50, child: {type: timeout, ms: 1s, child: W}}",
		"wait-outlasts-timeout: this wait of 100ms cannot end within the timeout of 50ms"),
	Entry("waits that add up", "{type: timeout, ms: 150, child: {type: sequence, children: [W, A, W]}}",
		"wait-outlasts-timeout: this wait of 100ms, after 100ms of other waits, cannot"),
	Entry("a chance that always hits", "{type: chance, p: 1, child: A}", "certain-chance"),
	Entry("an unused subtree", "A\ntrees: {spare: C}", "unused-subtree: the subtree 'spare'"),
	Entry("a variable that nothing reads",
		"A\nvars: {hp: 1, mp: 1}\ninvariants: [{name: n, always: hp > now}]",
		"unused-variable: nothing reads the variable 'mp'"),
	Entry("a check that cannot fail", "C\ninvariants: [{name: n, never: running('c')}]",
		`checks-nothing: running("c") is never true`),
	Entry("each rule that does not exist", "{type: action, name: a, nolint: [unchecked-gaurd, other]}",
		"unknown-rule: there is no rule 'unchecked-gaurd'; did you mean 'unchecked-guard'?",
		"unknown-rule: there is no rule 'other'"),
	Entry("a subtree's mistake once, however often it is used",
		"{type: sequence, children: [{type: tree, name: s}, {type: tree, name: s}]}\n"+
			"trees: {s: {type: chance, p: 1, child: A}}", "certain-chance"),
	Entry("a child that every use of a subtree gives a weight of 0",
		twoUses("0", "0")+`{type: randomSelector, weights: [1, "{x}"], children: [C, A]}}`, "unreachable-child: a "),
	Entry("a use of a subtree that cannot be reached, though another can",
		twoUses("1", "2")+`{type: repeat, times: forever, child: {type: wait, ms: "{x}"}}}`, "unreachable-child"),
	Entry("a guard behind a silenced one",
		"{type: sequence, children: [{type: condition, name: d, nolint: [unchecked-guard]}, C, A]}",
		"unchecked-guard: the guard c"),
	Entry("a parallel inside a silenced one",
		"{type: parallel, fail: 2, nolint: [parallel-can-hang], "+
			"children: [A, {type: parallel, fail: 2, children: [A, A]}]}", "parallel-can-hang"),
)

var _ = DescribeTable("lint passes", func(text string) { finds(text) },
	Entry("a parallel whose thresholds leave no gap", "{type: parallel, succeed: 2, fail: 2, children: [A, A, A]}"),
	Entry("a parallel whose children cannot fall into the gap", "{type: parallel, fail: 2, children: [W, W]}"),
	Entry("a child that only one use of a subtree gives a weight of 0",
		twoUses("0", "1")+`{type: randomSelector, weights: [1, "{x}"], children: [C, A]}}`),
	Entry("a chance that only one use of a subtree makes certain or impossible",
		twoUses("1", "0")+`{type: chance, p: "{x}", child: A}}`),
	Entry("a guard inside a cooldown that only a success starts",
		"{type: cooldown, ms: 1s, from: success, child: {type: reactiveSequence, children: [C, A]}}"),
	Entry("a cooldown that only spaces out a condition", "{type: cooldown, ms: 1s, child: C}"),
	Entry("a cooldown whose child acts if the guard fails",
		"{type: cooldown, ms: 1s, child: {type: selector, children: [{type: reactiveSequence, children: [C, A]}, A]}}"),
	Entry("a guard before an endless loop, in a reactive selector",
		"{type: reactiveSelector, children: [C, {type: repeat, times: forever, child: A}]}"),
	Entry("a guard before a retry", "{type: selector, children: [C, {type: retry, times: forever, child: A}]}"),
	Entry("a threshold of all", "{type: parallel, succeed: 1, fail: all, children: [A, A]}"),
	Entry("a guard in a reactive sequence", "{type: reactiveSequence, children: [C, A]}"),
	Entry("a condition after the action", "{type: sequence, children: [A, C]}"),
	Entry("actions in a reactive selector", "{type: reactiveSelector, children: [A, A]}"),
	Entry("a wait that just beats its timeout", "{type: timeout, ms: 100.001, child: W}"),
	Entry("a wait that something other than the timeout cuts short",
		"{type: timeout, ms: 1s, child: {type: parallel, succeed: 1, children: [{type: wait, ms: 0}, W]}}"),
	Entry("a child that is reached once a cooldown has begun",
		"{type: timeout, ms: 200, child: {type: selector, children: ["+
			"{type: cooldown, ms: 1s, child: {type: invert, child: W}}, {type: sequence, children: [W, A]}]}}"),
)

var _ = DescribeTable("nolint silences", func(text string) { finds(text) },
	Entry("a parallel",
		"{type: parallel, succeed: 3, fail: 2, nolint: [parallel-can-hang, parallel-threshold], children: [A, A]}"),
	Entry("a guard, on itself",
		"{type: sequence, children: [{type: condition, name: c, nolint: [unchecked-guard]}, A]}"),
	Entry("a guard, on its sequence", "{type: sequence, nolint: [unchecked-guard], children: [C, C, A]}"),
	Entry("a repeated action", "{type: reactiveSequence, nolint: [repeated-action], children: [A, A]}"),
	Entry("an unreachable child",
		"{type: selector, children: [W, {type: action, name: a, nolint: [unreachable-child]}]}"),
	Entry("a wait, on its timeout", "{type: timeout, ms: 100, nolint: [wait-outlasts-timeout], child: W}"),
	Entry("a chance", "{type: chance, p: 1, nolint: [certain-chance], child: A}"),
	Entry("an unused subtree, on its root", "A\ntrees: {spare: {type: condition, name: c, nolint: [unused-subtree]}}"),
	Entry("unused variables, on the tree's root", "{type: action, name: a, nolint: [unused-variable]}\nvars: {hp: 1}"),
)

var _ = It("only hints at a handler behind a guard", func() {
	tree := short.Replace("{type: reactiveSequence, children: [{type: selector, children: [C, A]}, A]}")
	expectBeginnings(linted(map[string]string{"t.yaml": tree}), []string{"hint repeated-action"})
})
