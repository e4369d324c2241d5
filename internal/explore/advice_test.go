package explore_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("an unproven verdict says what to do", func(text, cause, change string) {
	options := bounded(1, 300_000)
	options.Work = 100_000
	options.RunTicks = 1
	result := searchText(text, options)
	Expect(verdicts(result)[0]).To(Equal("unproven"))
	Expect(result.Findings[0].Advice.Cause).To(MatchRegexp(cause))
	Expect(result.Findings[0].Advice.Change).To(MatchRegexp(change))
},
	Entry("about a variable that grows", endless,
		`because of sum \(from 0 to \d+ so far\)`, `'sum = min\(sum \+ 1, 10\)'`),
	Entry("about the clock", `
tree: {type: condition, name: beat}
leaves: {beat: now % 300 == 0}
invariants: [{name: a, never: running("beat")}]`, "because of the clock$", "compare 'now' only with constants"),
	Entry("about starts", `
tree: {type: action, name: a}
default_leaf: success
invariants: [{name: a, always: starts("a") % 2 < 2}]`, "the starts of 'a'", "only with small constants"),
	Entry("about the timers that matter, and no others", `
tree:
  type: parallel
  children:
    - {type: repeat, times: forever, child: {type: wait, name: odd, ms: 3984}}
    - {type: repeat, times: forever, child: {type: wait, name: even, ms: 7000}}
    - {type: repeat, times: forever, child: {type: cooldown, name: idle, ms: 9s, child: {type: wait, ms: 1h}}}
dt: 16ms
invariants: [{name: a, never: status("odd") == "success" and status("even") == "success"}]`,
		`because of the timer of 'even' at [^,]* and the timer of 'odd' at [^,]*$`, "'dt: 80ms'"),
	Entry("about an input with many values", `
tree: {type: condition, name: near}
vars: {x: 0, y: 0}
leaves: {near: x < y}
invariants: [{name: a, never: running("near")}]
explore: {vary: {x: {min: 0, max: 9999}, y: {min: 0, max: 999}}}`,
		`a tick can go \d+ ways or more, because of x \(10000 values\) and y`, "fewer values of x"),
	Entry("about agents that multiply", `
tree: {type: sequence, children: [{type: action, name: a}, {type: action, name: b}, {type: action, name: c}]}
agents: 12
invariants: [{name: a, always: count(running("a")) < 13}]
explore: {free: all}`, "12 agents", "fewer agents"),
	Entry("about a fault", `
tree: {type: condition, name: a}
vars: {n: 0}
leaves: {a: 1 / n > 0}
invariants: [{name: a, never: running("a")}]`, "a tick cannot be run", "mend"),
	Entry("about a sum that nothing reads, but that may overflow", `
tree: {type: action, name: a}
vars: {total: 0, gain: 1e307}
leaves: {a: {answers: running, on_tick: total += gain}}
invariants: [{name: a, always: running("a")}]`, "may overflow", "min"),
)
