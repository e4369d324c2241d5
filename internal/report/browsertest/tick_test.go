package browsertest_test

import (
	"path/filepath"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// scenarioFile writes one in a folder of its own.
func scenarioFile(text string) string {
	GinkgoHelper()
	return write(filepath.Join(GinkgoT().TempDir(), "a.scenario.yaml"), text)
}

var _ = Describe("A tick", func() {
	It("shows a failure that was retried, and gives its parents a true why", func() {
		p := open("test", "testdata/robot.scenario.yaml")
		Expect(p.press("n")).To(HavePrefix("tick 6 "))
		Expect(p.events()[20:]).To(HaveExactElements("FollowThePlannedPath failed", "WouldClearingHelp succeeded",
			"ClearTheLocalCostmap succeeded", "FollowThePlannedPath is running"))
		Expect(p.text(`[aria-selected="true"] .glyph`)).To(Equal("✗▸"))
		p.click(".node .label", "FollowWithRecovery")
		Expect(p.text("#why")).To(HavePrefix("FollowWithRecovery is running because FollowThePlannedPath is running " +
			"(0s of 500ms), after it failed earlier in this tick."))
	})

	It("is not called a reset if it is a halt", func() {
		p := open("test", scenarioFile(`
tree: {type: wait, ms: 500}
scenarios: {name: s, steps: [{ticks: 1}, {halt: true, expect: {halt_order: [wait]}}]}`))
		Expect(p.press(kb.End)).To(Equal("halt after tick 1 at 0s"))
	})

	It("shows each of three halts of one node", func() {
		dir := GinkgoT().TempDir()
		write(filepath.Join(dir, "a.xml"), `<root BTCPP_format="4"><BehaviorTree ID="A">
			<RetryUntilSuccessful num_attempts="3"><Parallel failure_count="1"><Drive/><Check/></Parallel>
			</RetryUntilSuccessful></BehaviorTree></root>`)
		p := open("test", write(filepath.Join(dir, "a.scenario.yaml"), `
tree: a.xml
btcpp: {version: 4}
leaves: {Drive: running, Check: failure}
scenarios: {name: s, steps: {expect: {status: failure}}}`))
		Expect(p.texts("#events .halted b")).To(HaveExactElements("H1", "H2", "H3"))
		Expect(p.text(".badge")).To(Equal("1, 2, 3"))
	})

	It("says who set a variable and who undid that, and tells inputs from effects", func() {
		p := open("explore", "../../../scenarios/guard/bugs.scenario.yaml")
		p.click("#runs a", "moves while fleeing")
		p.click(".node .label", "flee")
		Expect(p.text("#why")).To(HaveSuffix(
			"Its on_start set moving = true, but the on_halt of chase then set it to false."))
		p.click(".node .label", "chase")
		Expect(p.text("#why")).To(HaveSuffix("Its on_halt set moving = false, which undid what flee had set."))
		Expect(p.press(kb.Home)).To(HavePrefix("tick 1 "))
		Expect(p.texts("#vars .changed td")).To(HaveExactElements(
			"sees", "false → true", "input", "moving", "false → true", "effect"))
	})

	It("keeps the selected node's event in sight, and a changed variable compact", func() {
		p := open("test", xmlScenario(`<BehaviorTree ID="A"><Sequence>
			<Repeat num_cycles="40"><Step/></Repeat><Rest/></Sequence></BehaviorTree>`, `
vars: {would_a_controller_recovery_help_at_all: false}
leaves: {Step: success, Rest: running}
scenarios: {name: s, steps: {set: {would_a_controller_recovery_help_at_all: true}, expect: {status: running}}}`))
		p.resize(1366, 625)
		Expect(p.inSight("#events li span")).To(ContainElement("Rest is running"))
		Expect(evaluate[float64](p, `document.querySelector("#vars .changed").offsetHeight`)).To(BeNumerically("<", 45))
	})

	It("has the right value and the right halts, though it has too many events to list", func() {
		p := open("test", xmlScenario(`<BehaviorTree ID="A"><Sequence>
			<Script code="mode := 1"/><SubTree ID="B"/><Script code="mode := 2"/><SubTree ID="B"/>
			</Sequence></BehaviorTree>
			<BehaviorTree ID="B"><Repeat num_cycles="150"><Parallel success_count="1"><Drive/><Check/></Parallel>
			</Repeat></BehaviorTree>`, `
leaves: {Drive: running, Check: success}
scenarios: {name: s, steps: {expect: {status: success}}}`))
		Expect(p.texts("#vars td")).To(HaveExactElements("mode", "2", "effect"))
		Expect(p.texts("#events .halted b")).To(ContainElement("H300"))
		Expect(p.texts(".badge")).To(HaveExactElements("…, 150", "…, 300"))
	})

	It("keeps the lines of its error apart", func() {
		p := open("test", xmlScenario(`<BehaviorTree ID="A"><Script code="n := nothing"/></BehaviorTree>`,
			"scenarios: {name: s, steps: {expect: {status: success}}}"))
		Expect(evaluate[string](p, `document.querySelector(".message").innerText`)).To(ContainSubstring("here\nif"))
		Expect(p.text("#why")).To(Equal("Script gave no answer: the tick was cut short."))
	})

	It("shows no answers for an agent while another is reset", func() {
		p := open("test", scenarioFile(`
tree: {type: sequence, children: [{type: condition, name: ready}, {type: action, name: work}]}
agents: [ada, bo]
leaves: {ready: success, work: running}
scenarios: {name: s, steps: [{expect: {status: running}}, {reset: bo}]}`))
		p.press(kb.End)
		Expect(p.texts(".glyph")).To(HaveExactElements("▸", "·", "▸"))
	})

	It("has cleanups, the world's changes and other agents' among its events", func() {
		p := open("test", scenarioFile(`
tree: {type: finally, name: job, cleanup: tidy, child: {type: action, name: work}}
agents: [ada, bo]
shared: {done: 0}
vars: {hunger: 0}
world: [hunger += 1]
leaves: {work: success, tidy: {answers: success, on_success: done += 1}}
scenarios: {name: s, steps: {expect: {status: success}}}`))
		Expect(p.events()).To(HaveExactElements("the world sets hunger: 0 → 1", "work succeeded",
			"job calls its cleanup, tidy", "job (on_success) sets done: 0 → 1", "bo's job sets done: 1 → 2"))
		p.click(".node .label", "job")
		Expect(p.text("#why")).To(ContainSubstring("It called its cleanup, tidy."))
	})
})

var _ = Describe("A long run with a counter", func() {
	var p page
	BeforeEach(func() {
		p = open("test", scenarioFile(`
tree: {type: sequence, children: [{type: action, name: count}, {type: action, name: rest}]}
vars: {n: 0, m: 0, k: 0, mood: calm}
leaves: {count: {takes: 30s, on_tick: [n += 1, m += 1, k += 1]}, rest: running}
scenarios: {name: s, steps: {ticks: 1000, expect: {running: [rest]}}}`))
	})

	It("goes from one change of status to the next", func() {
		Expect(p.press("n")).To(HavePrefix("tick 301 "))
		Expect(p.press("n")).To(HavePrefix("tick 302 "))
		Expect(p.press("pp")).To(HavePrefix("tick 1 "))
	})

	It("leaves the rows alone that a step does not change", func() {
		Expect(evaluate[[]string](p, `{
			const observer = new MutationObserver(() => {});
			observer.observe(document.getElementById("node-2"), {subtree: true, childList: true, attributes: true});
			document.getElementById("forward").click();
			observer.takeRecords().map(record => record.type) }`)).To(BeEmpty())
	})

	It("pins a variable to the timeline", func() {
		Expect(p.text("#timeline")).NotTo(ContainSubstring("mood"))
		p.click("#vars button", "mood")
		Expect(p.text("#timeline")).To(ContainSubstring("mood"))
		Expect(p.texts("#vars button")[0]).To(Equal("mood"))
	})

	It("has the spinner go on from the tick at hand", func() {
		p.press("n")
		p.do(chromedp.Focus(chromedp.CSS("#jump")))
		Expect(p.press(kb.ArrowUp + kb.ArrowUp)).To(HavePrefix("tick 303 "))
	})
})
