package browsertest_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func write(path, text string) string {
	GinkgoHelper()
	Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return path
}

var _ = Describe("The viewer", func() {
	Context("on a test run", func() {
		var p page
		BeforeEach(func() { p = open("test", "testdata/guards.scenario.yaml") })

		It("lists failures first, and opens one at its tick and agent, with halts in order", func() {
			Expect(p.texts("#runs a")).To(HaveExactElements(HavePrefix("✗ an injury"), HavePrefix("✓ a reset")))
			Expect(p.text("#moment")).To(Equal("tick 20 at 1.9s"))
			Expect(p.text("#agent")).To(Equal("adabob"))
			Expect(evaluate[string](p, `document.querySelector("#agent").value`)).To(Equal("bob"))
			Expect(p.text(".message")).To(Equal("want [chase], got [flee]"))
			Expect(p.texts("#events .halted span")).To(HaveExactElements(HavePrefix("chase"), HavePrefix("hunt")))
			Expect(p.texts(".node.halted .label")).To(HaveExactElements("hunt", "chase"))
			Expect(p.texts(".badge")).To(HaveExactElements("2", "1"))
			Expect(p.texts(".glyph")).To(HaveExactElements("▸", "▸", "✓", "▸", "·", "·", "·"))
		})

		It("steps by keyboard, and scrubs by mouse", func() {
			Expect(p.press(kb.ArrowLeft)).To(HavePrefix("tick 19 "))
			Expect(p.press(kb.ArrowLeft, chromedp.KeyModifiers(chromedp.ModifierShift))).To(HavePrefix("tick 9 "))
			Expect(p.press("n")).To(HavePrefix("tick 20 "))
			Expect(p.press(kb.Home + kb.ArrowLeft)).To(Equal("tick 1 at 0s"))
			p.click("#scrub", "")
			Expect(p.text("#moment")).To(MatchRegexp(`^tick 1[01] `))
			p.clickAt("#timeline", "", 0.93)
			Expect(p.text("#moment")).To(HavePrefix("tick 19 "))
			p.click("#to-failure", "")
			Expect(p.text("#moment")).To(HavePrefix("tick 20 "))
		})

		It("says why of a clicked node, and shows the changes of the picked agent's variables", func() {
			p.click(".node .label", "hurt")
			Expect(p.text("#why")).To(Equal("hurt succeeded (hp < 3, with hp = 2)."))
			Expect(p.texts("#vars .changed td")).To(HaveExactElements("hp", "10 → 2", "input"))
			p.do(chromedp.Focus(chromedp.CSS("#agent")), chromedp.KeyEvent(kb.ArrowUp))
			Expect(p.text("#why")).To(Equal("hurt failed (hp < 3, with hp = 10)."))
			Expect(p.texts("#vars .changed td")).To(BeEmpty())
			p.do(chromedp.Blur(chromedp.CSS("#agent")))
			Expect(p.press(strings.Repeat(kb.ArrowLeft, 5))).To(HavePrefix("tick 15 "))
			Expect(p.texts("#vars .changed td")).To(HaveExactElements("dist", "5 → 6", "input"))
		})

		It("shows a reset, and missing outcomes on request", func() {
			p.click("#runs a", "a reset")
			Expect(p.texts(".message")).To(BeEmpty())
			Expect(p.press(kb.End)).To(Equal("reset after tick 1 at 0s"))
			Expect(p.events()).To(HaveExactElements(HavePrefix("chase"), HavePrefix("hunt"), HavePrefix("guard")))
			Expect(p.texts(".gap")).To(BeEmpty())
			p.click("#coverage", "")
			Expect(p.texts(".gap")).To(ContainElement("missing failure"))
		})

		It("follows the system into the dark", func() {
			red := func(scheme string) int {
				_, err := chromedp.Call(p.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
					Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
				})
				Expect(err).NotTo(HaveOccurred())
				return evaluate[int](p, `+getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]`)
			}
			Expect(red("light")).To(BeNumerically(">", 200))
			Expect(red("dark")).To(BeNumerically("<", 50))
		})
	})

	It("draws the tree and the variables of the picked agent, and stays at the tick", func() {
		p := open("test", "testdata/scene.scenario.yaml")
		Expect(p.texts(".node .label")).To(HaveExactElements("Drive"))
		Expect(p.texts("#vars button")).To(HaveExactElements("at", "goal"))
		Expect(p.text("#moment")).To(HavePrefix("tick 2 "))

		p.do(chromedp.Focus(chromedp.CSS("#agent")), chromedp.KeyEvent(kb.ArrowUp))
		Expect(p.texts(".node .label")).To(HaveExactElements("dog", "behind", "follow"))
		Expect(p.texts("#vars button")).To(HaveExactElements("at"))
		Expect(p.text("#moment")).To(HavePrefix("tick 2 "))
		p.click(".node .label", "follow")
		Expect(p.text("#why")).To(ContainSubstring("robot.at = 2, at = 0"))

		// The robot's tree has no node with the index of the one that is selected.
		p.click("#to-failure", "")
		Expect(p.texts(".node .label")).To(HaveExactElements("Drive"))
		Expect(p.text("#why")).To(HavePrefix("Drive is running"))
	})

	It("keeps names as text", func() {
		p := open("test", "testdata/names.scenario.yaml")
		Expect(p.text("#name")).To(Equal("</script><img src=s onerror=alert(2)>"))
		Expect(p.text("#why")).To(Equal("</script><img src=x onerror=alert(1)> is running."))
		Expect(p.text("#agent")).To(Equal("<img src=a><!--<script>"))
		Expect(p.text("#vars")).To(ContainSubstring("</script><img src=v>"))
		Expect(evaluate[int](p, `document.images.length`)).To(BeZero())
	})

	It("opens a golden's failure at the first tick that differs, with the diff", func() {
		const file = "tree: {type: wait, ms: %d}\nscenarios: {name: s, golden: true, steps: {ticks: 6}}"
		path := write(filepath.Join(GinkgoT().TempDir(), "a.scenario.yaml"), fmt.Sprintf(file, 100))
		Expect(exec.Command(command, "test", path, "--update").Run()).To(Succeed())
		p := open("test", write(path, fmt.Sprintf(file, 300)))
		Expect(p.text("#moment")).To(HavePrefix("tick 2 "))
		Expect(p.text("#failure")).To(ContainSubstring("--update"))
	})

	It("shows counterexamples, and lists what was proved as good news", func() {
		p := open("explore", "../../../scenarios/guard/bugs.scenario.yaml")
		Expect(p.text(".message")).To(HavePrefix("the invariant 'no ghosts' is broken"))
		Expect(p.text("#why")).To(ContainSubstring("did not ask sees again"))
		p.click("#runs .passed", "flees when hurt")
		Expect(p.text("#verdict")).To(HavePrefix("proved"))
	})

	It("holds 200 nodes and 10,000 ticks", func() {
		var children []string
		for i := range 199 {
			children = append(children, fmt.Sprintf("{type: action, name: job %d}", i))
		}
		p := open("test", write(filepath.Join(GinkgoT().TempDir(), "big.scenario.yaml"), `
tree: {type: sequence, children: [`+strings.Join(children, ", ")+`]}
vars: {n: 0}
default_leaf: {takes: 100ms, on_success: n += 1}
scenarios: {name: a long shift, steps: {ticks: 10000, expect: {status: failure}}}`))
		Expect(p.texts(".node .label")).To(HaveLen(200))
		Expect(p.text("#moment")).To(HavePrefix("tick 10000 "))
		evaluate[bool](p, `document.querySelector("#jump").select(), true`)
		Expect(p.press("5001" + kb.Enter)).To(HavePrefix("tick 5001 "))
		p.click(".node .label", "job 198")
		Expect(p.text("#why")).To(Equal("job 198 was not reached: job 0 is running (0s of 100ms)."))
	})
})
