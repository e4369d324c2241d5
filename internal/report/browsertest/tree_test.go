package browsertest_test

import (
	"strings"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("A robot's tree on a laptop", func() {
	var p page
	BeforeEach(func() {
		p = open("test", "testdata/robot.scenario.yaml")
		p.resize(1366, 625)
	})

	It("keeps the running leaf in view, with its whole name and many other nodes", func() {
		p.click(".node .label", "NavigateWithRecovery")
		for _, leaf := range []string{"FollowThePlannedPath", "FollowThePlannedPath", "DockAtTheChargingStation"} {
			p.press(strings.Repeat(kb.ArrowRight, 4))
			Expect(p.inSight(".node .label")).To(ContainElement(leaf))
		}
		Expect(len(p.inSight(".node .label"))).To(BeNumerically(">", 14))

		p.click("#follow", "")
		p.click(".node .label", "NavigateWithRecovery")
		p.press(kb.ArrowRight)
		Expect(p.inSight(".node .label")).To(ContainElement("NavigateWithRecovery"))
	})

	It("folds idle branches, and any on request", func() {
		Expect(p.texts(".node .label")).NotTo(ContainElement("Spin"))
		p.click(`.node:last-child .twist`, "+")
		Expect(p.texts(".node .label")).To(ContainElement("Spin"))
		p.click(".node .label", "NavigateWithReplanning")
		p.press(" ")
		Expect(p.texts(".node .label")).To(HaveLen(6))
		p.click("#fold", "")
		Expect(p.texts(".node .label")).To(HaveLen(33))
	})

	It("finds a node that is folded away", func() {
		p.press("/")
		Expect(evaluate[string](p, "document.activeElement.id")).To(Equal("find"))
		p.press(kb.Backspace + "help") // the driver types the slash too, which a keyboard does not
		Expect(p.text("#found")).To(Equal("2 found"))
		Expect(p.inSight(`[aria-selected="true"] .label`)).To(HaveExactElements("WouldClearingHelp"))
		p.press(kb.Enter)
		Expect(p.inSight(`[aria-selected="true"] .label`)).To(HaveExactElements("AskForHelp"))
	})

	It("zooms with the wheel", func() {
		before := len(p.inSight(".node .label"))
		for range 3 {
			wheel := input.DispatchMouseEventParams{Type: "mouseWheel", X: 600, Y: 200, DeltaX: 1, DeltaY: 100}
			wheel.Modifiers = 2 // Ctrl
			_, err := chromedp.Call(p.tab, input.DispatchMouseEvent, wheel)
			Expect(err).NotTo(HaveOccurred())
		}
		Eventually(func() int { return len(p.inSight(".node .label")) }).Should(BeNumerically(">", before+5))
	})

	It("selects the node of a lane that is clicked", func() {
		at := evaluate[[2]float64](p, `{
			const box = document.querySelector("#timeline").getBoundingClientRect(); [box.right - 5, box.y + 24] }`)
		p.do(chromedp.MouseClickXY(at[0], at[1]))
		Expect(p.text("#moment")).To(HavePrefix("tick 15 "))
		Expect(p.text("#why")).To(HavePrefix("NavigateWithRecovery "))
	})

	It("has the tree, the controls and the why together in a narrow window", func() {
		p.resize(683, 625)
		p.press(kb.ArrowRight)
		Expect(p.inSight("#forward, #why, #scrub")).To(HaveLen(3))
		Expect(p.inSight(".node .label")).To(ContainElement("FollowThePlannedPath"))
		Expect(p.inSight("#runs a")).To(BeEmpty())
		p.click("#menu", "")
		Expect(p.inSight("#runs a")).To(HaveLen(1))
	})
})

var _ = Describe("A page of all the examples", func() {
	var p page
	BeforeEach(func() { p = open("test", "../../../scenarios") })

	It("lists the gaps in coverage, each a link to its node", func() {
		p.click("#coverage", "")
		Expect(len(p.texts("#gaps a[href]"))).To(BeNumerically(">", 10))
		p.click("#gaps a", "cross failure")
		Expect(p.text("#at")).To(ContainSubstring("stale-guard"))
		Expect(p.inSight(`[aria-selected="true"] :is(.label, .gap)`)).To(HaveExactElements(
			"cross", HavePrefix("missing")))
		Expect(p.inSight(".gap")).To(Equal(p.texts(".gap")), "no label covers another")
	})

	It("has a list that a few presses of Tab pass", func() {
		Expect(len(p.texts("#runs a"))).To(BeNumerically(">", 60))
		p.do(chromedp.Focus(chromedp.CSS("#search")))
		p.press(kb.Tab + kb.ArrowDown + kb.ArrowDown)
		third := evaluate[string](p, "document.activeElement.textContent")
		Expect(third).To(Equal(p.texts("#runs a")[2]))
		p.press(kb.Tab)
		Expect(evaluate[bool](p, `document.querySelector("main").contains(document.activeElement)`)).To(BeTrue())
	})
})
