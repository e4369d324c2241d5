package browsertest_test

import (
	"path/filepath"

	"github.com/chromedp/chromedp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// xmlScenario writes a tree, a.xml, and a scenario file for it.
func xmlScenario(trees, text string) string {
	GinkgoHelper()
	dir := GinkgoT().TempDir()
	write(filepath.Join(dir, "a.xml"), `<root BTCPP_format="4" main_tree_to_execute="A">`+trees+`</root>`)
	return write(filepath.Join(dir, "a.scenario.yaml"), "tree: a.xml\nbtcpp: {version: 4}\n"+text)
}

func (p page) selectedNode() string {
	GinkgoHelper()
	return evaluate[string](p, `document.querySelector('.node[aria-selected="true"]').id`)
}

var _ = Describe("A run opens", func() {
	It("at the use of a subtree that a fault is about", func() {
		p := open("explore", xmlScenario(`
			<BehaviorTree ID="A"><Sequence><SubTree ID="B"/><SubTree ID="B"/></Sequence></BehaviorTree>
			<BehaviorTree ID="B"><Fallback><Fed/><Beg/></Fallback></BehaviorTree>`, `
vars: {food: 1}
leaves: {Fed: food > 0, Beg: failure}
explore: {reset: true, vary: {food: [1, 2]}}`))
		Expect(p.selectedNode()).To(Equal("node-4"))
		p.click("#runs a:last-child", "")
		Expect(p.selectedNode()).To(Equal("node-8"))
	})

	It("at the agent that a fault is about, and again after a reload though another run has its name", func() {
		p := open("explore", scenarioFile(`
agents:
  - {name: ada, tree: {type: selector, children: [{type: condition, name: fed}, {type: action, name: beg}]}}
  - {name: bo, tree: {type: selector, children: [{type: condition, name: fed}, {type: action, name: beg}]}}
vars: {food: 1}
leaves: {fed: food > 0, beg: running}
explore: {vary: {food: [1, 2]}, reset: true}`))
		p.click("#runs a:last-child", "beg can never run")
		Expect(p.place()).To(ContainElement("bo"))
		Expect(p.selectedNode()).To(Equal("node-2"))
		p.do(chromedp.Reload())
		Expect(p.texts("#runs [aria-current]:last-child")).To(HaveLen(1))
	})

	It("at the tick where the tree gets stuck", func() {
		p := open("explore", xmlScenario(`<BehaviorTree ID="A"><Sequence>
			<Go/><KeepRunningUntilFailure><AlwaysSuccess/></KeepRunningUntilFailure></Sequence></BehaviorTree>`, `
leaves: {Go: {takes: 200ms}}
explore: {reset: true}`))
		Expect(p.text("#moment")).To(HavePrefix("tick 3 "))
		Expect(p.text("#why")).To(HavePrefix("KeepRunningUntilFailure is running"))
	})

	It("at the tick where what is possible comes true", func() {
		p := open("explore", scenarioFile(`
tree: {type: action, name: work}
vars: {done: false}
leaves: {work: {takes: 200ms, on_success: done = true}}
explore: {reset: true}
invariants: [{name: can finish, possibly: done}]`))
		Expect(p.text("#moment")).To(HavePrefix("tick 3 "))
	})

	It("at the reset that failed, and does not call that a tick", func() {
		p := open("test", scenarioFile(passing+", {name: r, steps: {reset: true, expect: {halted: [work]}}}]"))
		Expect(p.text("#to-failure")).To(Equal("Go to the reset"))
	})

	It("with the tree, if two trees are the same", func() {
		const guard = "../../../scenarios/guard/guard.json"
		p := open("diff", guard, guard)
		Expect(p.text("#verdict")).To(HavePrefix("same"))
		Expect(p.inSight(".node .label")).To(ContainElements("guard", "chase"))
	})
})
