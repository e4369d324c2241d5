package browsertest_test

import (
	"fmt"
	"os/exec"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const passing = `
tree: {type: sequence, children: [{type: condition, name: ready}, {type: action, name: work}]}
leaves: {ready: success, work: running}
scenarios: [{name: works, steps: {expect: {status: running}}}`

var _ = Describe("A problem", func() {
	It("comes first if it is a warning", func() {
		p := open("test", scenarioFile(passing+", {name: idle, steps: {expect: {that: 1 < 2}}}]"))
		Expect(p.inSight("#alarm, #name")).To(HaveExactElements("⚠ 1 warning", "1 warning"))
		Expect(p.inSight(".problem")).To(HaveExactElements(ContainSubstring("a.scenario.yaml:4")))
		p.click("#runs a", "works")
		Expect(p.inSight("#alarm, #why")).To(HaveLen(2))
	})

	It("comes first if a file did not load, or a gate was missed", func() {
		p := open("test", scenarioFile(passing+"]"), scenarioFile("tree: ["))
		Expect(p.inSight("#name, .problem")).To(HaveExactElements("1 error", ContainSubstring("a.scenario.yaml")))
		p = open("test", scenarioFile(passing+"]"), "--cover-min", "99")
		Expect(p.inSight("#name, .problem")).To(HaveExactElements("1 missed gate", ContainSubstring("99")))
	})

	It("comes before a proof", func() {
		p := open("explore", scenarioFile(passing+`]
vars: {hp: 1}
explore: {reset: true}
invariants: [{name: idle, always: hp == 1}]`))
		Expect(p.text("#name")).To(HaveSuffix("warning"))
	})
})

var _ = Describe("A failure", func() {
	It("has every check that failed, with its line and its diff", func() {
		p := open("test", scenarioFile(passing+`,
  {name: fails, steps: {expect: {
    status: success,
    trace: "sequence running\n  ready success\n  work failure"}}}]`))
		Expect(p.inSight(".message")).To(HaveExactElements("want success, got running", ContainSubstring("trace")))
		Expect(p.texts(".line")[0]).To(Equal("a.scenario.yaml:6  status: success,"))
		Expect(p.texts(".detail :is(.s1, .s2)")).To(ContainElements("-  work failure", "+  work running"))
	})

	It("has the whole rule of an invariant", func() {
		p := open("test", scenarioFile(passing+`]
invariants:
  - name: rests
    while: running("work")
    eventually: not running("work")
    within: 0ms`))
		Expect(p.inSight("#rule")).To(HaveExactElements(
			`while: running("work"), eventually: not running("work"), within: 0ms`))
	})

	It("opens at the agent whose golden differs", func() {
		const file = `
tree: {type: action, name: work}
agents: [ada, bo, cy]
vars: {done: false}
leaves: {work: {succeed_when: done}}
scenarios: {name: s, golden: true, steps: [{ticks: 2}, {force: {node: work, agent: bo, answers: %s}}]}`
		path := scenarioFile(fmt.Sprintf(file, "success"))
		Expect(exec.Command(command, "test", path, "--update").Run()).To(Succeed())
		p := open("test", write(path, fmt.Sprintf(file, "failure")))
		Expect(p.place()).To(ContainElements("bo", "3"))
	})
})

var _ = Describe("A search", func() {
	It("shows a proof with its rule, its tree and the inputs that it covers", func() {
		p := open("explore", "../../../scenarios/guard/mended.scenario.yaml")
		Expect(p.text("#verdict")).To(MatchRegexp(`^proved \(in all \d+ states\)`))
		Expect(p.text("#rule")).To(Equal(`never: running("chase") and not sees`))
		Expect(p.text("#inputs")).To(ContainSubstring("hp in 0..10"))
		Expect(p.inSight(".node .label")).To(ContainElements("guard", "chase"))
	})

	It("shows a node that can never run in its tree", func() {
		p := open("explore", scenarioFile(`
tree:
  type: selector
  children:
    - {type: condition, name: fed}
    - {type: action, name: beg}
vars: {food: 1}
leaves: {fed: food > 0, beg: running}
explore: {vary: {food: [1, 2]}, reset: true}`))
		Expect(p.text("#name")).To(Equal("beg can never run"))
		Expect(p.inSight(`[aria-selected="true"] .label`)).To(HaveExactElements("beg"))
		Expect(p.text("#inputs")).To(ContainSubstring("food in [1, 2]"))
	})

	It("shows a difference in both trees", func() {
		const guard = "../../../scenarios/guard/"
		p := open("diff", guard+"guard.json", guard+"mended.json")
		Expect(p.text("#verdict")).To(HavePrefix("different (in 2 ticks"))
		old := p.events()
		p.click("#runs a", "new")
		Expect(p.events()).NotTo(Equal(old))
	})
})

var _ = It("shows a log that the rules cannot give as it was recorded", func() {
	p := open("replay", "testdata/odd.btlog", "--dt", "100ms")
	Expect(p.text("#name")).To(Equal("the log, as it was recorded"))
	Expect(p.events()).To(HaveExactElements("Drive success", "Dock success", "Sequence failure"))
	p.click("#runs a", "the recorded run")
	Expect(p.events()).To(HaveExactElements("Drive is running"))
})
