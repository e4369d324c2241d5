package explain_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
)

// lastBeat runs some steps, and looks at what the first agent did last.
func lastBeat(world, steps, name string) (beat *explain.Beat, node int) {
	GinkgoHelper()
	text := fmt.Sprintf("%s\nscenarios: {name: s, steps: [%s]}", world, steps)
	file, err := scenario.Loader{}.LoadText("why.scenario.yaml", text)
	Expect(err).NotTo(HaveOccurred())
	outcome := run.Scenario(file.Scenarios[0], run.Options{})
	Expect(outcome.Failure).To(BeNil())
	nodes, err := file.Roles[0].Tree.Find(name)
	Expect(err).NotTo(HaveOccurred())
	return explain.NewBeat(outcome.World, outcome.World.Agents[0]), nodes[0]
}

// says checks a sentence, which begins with the name of the node that it is about.
func says(world, steps, name, reason string) {
	GinkgoHelper()
	beat, node := lastBeat(world, steps, name)
	Expect(beat.Why(node)).To(Equal(name + " " + reason))
}

const guard = `
tree:
  type: reactiveSelector
  name: guard
  children:
    - {type: reactiveSequence, name: escape, children: [{type: condition, name: hurt}, {type: action, name: flee}]}
    - {type: sequence, name: hunt, children: [{type: condition, name: sees}, {type: action, name: chase}]}
vars: {hp: 10, dist: 11}
leaves: {hurt: hp < 3, sees: dist < 8, flee: {takes: 300ms}, chase: running}`

// decorated is a world whose root, named top, has some keys and an action, work, with a script.
func decorated(keys, script string) string {
	return "tree: {name: top, " + keys + ", child: {type: action, name: work}}\n" +
		"vars: {n: 0}\ndefault_leaf: success\nleaves: {work: " + script + "}"
}

func together(keys, a, b string) string {
	return "tree: {type: parallel, name: both, children: [{type: action, name: a}, {type: action, name: b}], " +
		keys + "}\n" +
		"leaves: {a: " + a + ", b: " + b + "}"
}

func haltingFirst(shout string) string {
	return `
tree:
  type: reactiveSelector
  name: top
  haltFirst: true
  children:
    - {type: sequence, children: [{type: condition, name: alarm}, {type: action, name: shout}]}
    - {type: action, name: walk}
leaves: {alarm: [failure, success], walk: running, shout: ` + shout + "}"
}

var _ = Describe("Why", func() {
	const once, twice, near = "{ticks: 1}", "{ticks: 2}", "{set: {dist: 5}}"

	DescribeTable("in sequences and selectors", func(steps, name, reason string) { says(guard, steps, name, reason) },
		Entry("names the guard that failed, with its values", once, "chase",
			"was not reached: sees failed (dist < 8, with dist = 11)."),
		Entry("names the branch that won", "{set: {hp: 1}}", "chase",
			"was not reached: flee is running (0s of 300ms)."),
		Entry("says what let a node in", near, "chase",
			"is running. It was reached because sees succeeded (dist < 8, with dist = 5) and "+
				"hurt failed (hp < 3, with hp = 10)."),
		Entry("gives every child that an answer took", once, "guard",
			"failed because hurt failed (hp < 3, with hp = 10) and sees failed (dist < 8, with dist = 11)."),
		Entry("tells a resumed node from one that was let in", near+", {set: {dist: 20}}", "chase",
			"is running. It was resumed by hunt, which did not ask sees again."),
		Entry("says that a guard was not asked again", near+", "+once, "sees",
			"was not reached: hunt resumed chase, and does not ask earlier children again."),
		Entry("traces a halt to what let the winner in", near+", {set: {hp: 1}}", "chase",
			"was halted: preempted by guard, because hurt succeeded (hp < 3, with hp = 1) and "+
				"flee is running (0s of 300ms)."),
		Entry("traces a halt to the guard that stopped holding", "{set: {hp: 1}}, {set: {hp: 9}}", "flee",
			"was halted: preempted by escape, because hurt failed (hp < 3, with hp = 9)."),
		Entry("blames a reset for a halt", near+", {reset: true}", "chase", "was halted: the agent was reset."),
		Entry("blames a reset for an idle node", near+", {reset: true}", "flee",
			"was not ticked: the agent was reset."),
		Entry("owns up to a forced answer", "{force: {node: hurt, answers: success}}", "hurt", "succeeded (forced)."),
	)

	DescribeTable("in decorators", says,
		Entry("an invert", decorated("type: invert", "success"), once, "top",
			"failed because work succeeded, which it turns into failure."),
		Entry("a succeed", decorated("type: succeed", "failure"), once, "top",
			"succeeded because work failed, which it turns into success."),
		Entry("a succeed with nothing to do", decorated("type: succeed", "success"), once, "top",
			"succeeded because work succeeded."),
		Entry("a repeat between passes", decorated("type: repeat, times: 2", "success"), once, "top",
			"is running because work succeeded, but it goes round again (times=2)."),
		Entry("a repeat's last pass", decorated("type: repeat, times: 2", "success"), twice, "top",
			"succeeded because work succeeded, and it has no pass left (times=2)."),
		Entry("a repeat that is cut short", decorated("type: repeat, times: 2", "failure"), once, "top",
			"failed because work failed."),
		Entry("a retry's last pass", decorated("type: retry, times: 2", "failure"), twice, "top",
			"failed because work failed, and it has no pass left (times=2)."),
		Entry("a timeout", decorated("type: timeout, ms: 100", "running"), twice, "top",
			"ran out of time (100ms of 100ms)."),
		Entry("a timeout's child", decorated("type: timeout, ms: 100", "running"), twice, "work",
			"was halted: top ran out of time (100ms of 100ms)."),
		Entry("a timeout of nothing", decorated("type: timeout, ms: 0", "running"), once, "work",
			"was not reached: top ran out of time (0s of 0s)."),
		Entry("a cooldown", decorated("type: cooldown, ms: 500", "success"), twice, "work",
			"was not reached: top failed (cooling down until 500ms)."),
		Entry("a chance", decorated("type: chance, p: 0", "success"), once, "work",
			"was not reached: top failed (rolled a miss)."),
		Entry("a finally", decorated("type: finally, cleanup: tidy", "failure"), once, "top",

			"failed because work failed. It called its cleanup, tidy."),
	)

	DescribeTable("in leaves", says,
		Entry("a wait", "tree: {type: wait, name: rest, ms: 1000}", twice, "rest", "is running (100ms of 1s)."),
		Entry("an action that waits for something",
			decorated("type: succeed", "{succeed_when: n > 1, fail_when: n < 0}"), once, "work",
			"is running (succeeds when n > 1, with n = 0; fails when n < 0, with n = 0)."),
		Entry("values as they were at the call",
			decorated("type: succeed", "{answers: n == 0, on_success: n = 7}"), once, "work",
			"succeeded (n == 0, with n = 0)."),
	)

	DescribeTable("in parallels", says,
		Entry("every child that counted", together("", "success", "success"), once, "both",
			"succeeded because a succeeded and b succeeded, which brings it to its threshold."),
		Entry("only the children that hold it up", together("", "running", "success"), once, "both",
			"is running because a is running."),
		Entry("a child that has finished", together("", "success", "running"), twice, "a",
			"was not reached: a had finished, at 0s, and both does not tick a finished child again."),
		Entry("a child that lost the race", together("succeed: 1", "running", "success"), once, "a",
			"answered running, and then was halted: "+
				"both finished, because b succeeded, which brings it to its threshold (succeed=1)."),
		Entry("one that is stuck", together("fail: 2", "success", "failure"), once, "both",
			"is running (every child has finished, and neither threshold is met)."),
	)

	DescribeTable("with haltFirst", says,
		Entry("a node that made way", haltingFirst("running"), twice, "walk",
			"was halted: preempted by top, because alarm succeeded and shout is running."),
		Entry("a node that made way for nothing", haltingFirst("failure"), twice, "walk",
			"was halted: preempted by top, because it has haltFirst and was about to call shout. "+
				"Then it started afresh, and is running."),
	)

	It("does not pass an inverted guard off as a plain one", func() {
		says(`
tree: {type: sequence, children: [{type: invert, child: {type: condition, name: hurt}}, {type: action, name: fight}]}
default_leaf: success`, once, "fight", "was not reached: hurt succeeded, which invert turns into failure.")
	})

	It("stops after three reasons", func() {
		says(`
tree:
  type: selector
  name: any
  children: [{type: action, name: a}, {type: action, name: b}, {type: action, name: c}, {type: action, name: d}]
default_leaf: failure`, once, "any", "failed because a failed, b failed, c failed, and so on.")
	})

	It("does not blame an earlier reset for another agent's", func() {
		const resets = "{reset: [ada]}, {reset: [bob]}"
		says(guard+"\nagents: [ada, bob]", resets, "flee", "was not ticked: another agent was reset.")
	})

	It("has a reason that leaves out the values", func() {
		beat, node := lastBeat(guard, once, "chase")
		Expect(beat.ReasonWithoutValues(node)).To(Equal("was not reached: sees failed."))
	})
})
