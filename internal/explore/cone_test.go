package explore_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("what a search leaves out makes no difference", func(text string, ticks int) {
	f := searchText(text, bounded(1, 200_000)).Findings[0]
	Expect(f.Proved).To(BeFalse())
	Expect(f.Example).NotTo(BeNil())
	Expect(f.Example.Ticks()).To(Equal(ticks))
	Expect(f.Example.Shortest).To(BeTrue())
},
	Entry("a tree that only the world asks about", `
tree: {type: action, name: work}
vars: {rests: false}
leaves: {work: {takes: 200ms}}
world: [rests = not running("work")]
invariants: [{name: no rest, never: rests and now > 0}]
explore: {}`, 4),

	Entry("a branch that only the world asks about", `
tree:
  type: parallel
  children:
    - {type: action, name: watch}
    - {type: repeat, times: forever, child: {type: action, name: fire}}
vars: {hot: false}
leaves: {watch: running, fire: {takes: 100ms}}
world: [hot = starts("fire") > 1]
invariants: [{name: stays cool, never: hot and running("watch")}]
explore: {}`, 4),

	Entry("an input that is only added to", `
tree: {type: sequence, children: [{type: action, name: heal}, {type: action, name: aim}]}
vars: {hp: 5, potion: 0, range: 0}
leaves: {heal: {answers: success, on_tick: hp += potion}, aim: {succeed_when: range == 0, fail_when: range == 1}}
invariants: [{name: aims at once, never: running("aim")}]
explore: {vary: {hp: [10], range: [0, 1, 2]}}`, 1),
)
