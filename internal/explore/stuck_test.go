package explore_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("a file with no invariants", func() {
	const free = "\nexplore: {free: all}"

	DescribeTable("gets stuck", func(text string, ticks, agent int) {
		result := searchText(text, bounded(1, plenty))
		Expect(result.Stuck).NotTo(BeNil())
		Expect([]int{result.Stuck.Ticks(), result.Stuck.Agent()}).To(Equal([]int{ticks, agent}))
		Expect(result.Stuck.Replay().World.Agents[agent].Nodes[0].Running).To(BeTrue())
	},
		Entry("in a parallel that misses both thresholds",
			"tree: {type: parallel, succeed: 2, fail: 2, "+
				"children: [{type: action, name: a}, {type: action, name: b}]}"+free, 1, 0),
		Entry("in an endless loop that does nothing",
			"tree: {type: repeat, times: forever, child: {type: succeed, child: {type: condition, name: c}}}"+free,
			1, 0),
		Entry("once the last timer has run out, and not before", `
tree: {type: parallel, fail: 2, children: [{type: wait, ms: 300}, {type: invert, child: {type: wait, ms: 0}}]}`+free,
			4, 0),
		Entry("by the shortest run, though another is bound to get stuck as early", `
tree:
  type: selector
  children:
    - type: sequence
      children:
        - {type: condition, name: tired}
        - {type: wait, ms: 100}
        - {type: repeat, times: forever, child: {type: condition, name: ok}}
    - {type: repeat, times: forever, child: {type: condition, name: ok}}
leaves: {ok: success}
explore: {free: [tired]}`, 1, 0),
		Entry("though a reset would free it", `
tree: {type: parallel, fail: 2, children: [{type: action, name: a}, {type: action, name: b}]}
explore: {free: all, reset: true}`, 1, 0),
		Entry("for one agent, while another that shares with it works on", `
tree: {type: parallel, fail: 2, children: [{type: action, name: work}, {type: condition, name: first}]}
agents: [ada, bo]
shared: {busy: false}
leaves: {work: {answers: success, on_tick: busy = true}, first: agent == "ada"}`, 1, 1),
	)

	DescribeTable("raises no false alarm", func(tree string) {
		result := searchText("tree: "+tree+free, bounded(1, plenty))
		Expect(result.Complete).To(BeTrue())
		Expect(result.Stuck).To(BeNil())
		Expect(result.Unreachable).To(BeEmpty())
	},
		Entry("for an endless loop of an action",
			"{type: repeat, times: forever, child: {type: succeed, child: {type: action, name: a}}}"),
		Entry("for an endless loop of a wait", "{type: repeat, times: forever, child: {type: wait, ms: 200}}"),
		Entry("for a loop that polls a condition", "{type: retry, times: forever, child: {type: condition, name: c}}"),
		Entry("for a loop that sits out a cooldown",
			"{type: repeat, times: forever, child: {type: succeed, "+
				"child: {type: cooldown, ms: 1s, child: {type: action, name: a}}}}"),
		Entry("for a hang that a timeout ends",
			"{type: timeout, ms: 1s, child: {type: parallel, fail: 2, "+
				"children: [{type: condition, name: c}, {type: condition, name: d}]}}"),
		Entry("for a hang that a guard can end", `{type: reactiveSequence, children: [{type: condition, name: guard},
  {type: parallel, fail: 2, children: [{type: condition, name: c}, {type: condition, name: d}]}]}`),
		Entry("for a node behind a rare roll", "{type: chance, p: 0.000001, child: {type: action, name: a}}"),
	)

	It("does not call a state stuck that it had no room to go on from", func() {
		result := searchText("tree: {type: repeat, times: 1000, child: {type: wait, ms: 0}}", bounded(1, 10_000))
		Expect(result.Complete).To(BeFalse())
		Expect(result.Stuck).To(BeNil())
	})

	It("names only the topmost of the nodes that never run", func() {
		result := searchText(`
tree:
  type: selector
  children:
    - {type: succeed, child: {type: action, name: a}}
    - {type: invert, child: {type: action, name: b}}`+free, bounded(1, plenty))
		Expect(result.Complete).To(BeTrue())
		Expect(result.Unreachable).To(HaveExactElements(HaveField("Index", 3)))
	})
})
