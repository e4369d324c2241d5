package explore_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/explore"
)

var _ = Describe("what is built to finish", func() {
	finishing := func(text string) explore.Finishing {
		GinkgoHelper()
		result := searchText(text, bounded(1, plenty))
		Expect(result.Complete).To(BeTrue())
		return result.Finishing
	}

	DescribeTable("is listed if it starts and never can", func(text, name string, ticksToHalt int) {
		f := finishing(text)
		Expect(f.Endless).To(HaveLen(1))
		endless := f.Endless[0]
		Expect(endless.Tree.Nodes[endless.Index].Label).To(Equal(name))
		Expect(f.Doomed).To(BeNil())
		if ticksToHalt == 0 {
			Expect(endless.Halt).To(BeNil())
		} else {
			Expect(endless.Halt.Ticks()).To(Equal(ticksToHalt))
		}
	},
		Entry("as a wait behind a slow failure", `
tree: {type: reactiveSelector, children: [{type: action, name: dock}, {type: wait, name: rest, ms: 1000}]}
leaves: {dock: {takes: 200ms, then: failure}}`, "rest", 4),
		Entry("as an action that outlasts its timeout", `
tree: {type: timeout, ms: 300, child: {type: action, name: lift}}
leaves: {lift: {takes: 1s}}`, "lift", 4),
		Entry("as an action that waits for what never comes", `
tree: {type: action, name: drive}
vars: {arrived: false}
leaves: {drive: {succeed_when: arrived}}`, "drive", 0),
		Entry("as a retry whose child only fails", `
tree: {type: retry, times: forever, child: {type: action, name: open}}
leaves: {open: failure}`, "retry", 0),
	)

	It("gives the shortest run after which a tree can no longer finish", func() {
		f := finishing(`
tree: {type: retry, times: forever, child: {type: action, name: open}}
vars: {tries: 0, lucky: false}
leaves: {open: {answers: lucky and tries < 3, on_failure: "tries = min(tries + 1, 3)"}}
explore: {vary: {lucky: [false, true]}}`)
		Expect(f.Endless).To(BeEmpty())
		Expect(f.Doomed.Ticks()).To(Equal(3))
	})

	DescribeTable("leaves out", func(text string) { Expect(finishing(text)).To(BeZero()) },
		Entry("what does finish", `
tree: {type: selector, children: [{type: action, name: dock}, {type: wait, ms: 60s}]}
leaves: {dock: {takes: 200ms, then: failure}}`),
		Entry("an action whose script only runs, and what is above it", `
tree: {type: reactiveSequence, children: [{type: condition, name: alive}, {type: action, name: patrol}]}
vars: {hp: 1}
leaves: {alive: hp > 0, patrol: running}`),
		Entry("a repeat without end", `
tree:
  type: sequence
  children: [{type: action, name: init}, {type: repeat, times: forever, child: {type: action, name: a}}]
leaves: {a: success}
explore: {free: [init]}`),
	)
})
