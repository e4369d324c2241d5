package browsertest_test

import (
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("The address", func() {
	var p page
	var picked []string
	BeforeEach(func() {
		p = open("test", "testdata/guards.scenario.yaml")
		p.do(chromedp.Focus(chromedp.CSS("#agent")), chromedp.KeyEvent(kb.ArrowUp))
		p.do(chromedp.Blur(chromedp.CSS("#agent")))
		p.press(kb.ArrowLeft + kb.ArrowLeft + kb.ArrowLeft)
		p.click(".node .label", "sees")
		picked = p.place()
		Expect(picked).To(ContainElements("an injury", "ada", "17", HavePrefix("sees was not reached")))
	})

	It("leads to the same place after a reload, and in another tab", func() {
		address := evaluate[string](p, "location.href")
		p.do(chromedp.Reload())
		Expect(p.place()).To(Equal(picked))
		Expect(openAddress(address).place()).To(Equal(picked))
	})

	It("has Back and Forward restore the page and its controls", func() {
		p.click("#runs a", "a reset")
		p.press(kb.End)
		other := p.place()
		Eventually(func() string { return evaluate[string](p, "location.hash") }).Should(ContainSubstring("reset=1"))
		evaluate[bool](p, "history.back(), true")
		Eventually(p.place).Should(Equal(picked))
		evaluate[bool](p, "history.forward(), true")
		Eventually(p.place).Should(Equal(other))
	})

	It("leads somewhere whatever it says", func() {
		evaluate[bool](p, `location.hash = location.hash.replace("ada", "zed")
			.replace(/(tick|node)=\d+/g, "$1=9e9"), true`)
		Eventually(p.place).Should(ContainElements("bob", "20"))
		evaluate[bool](p, `location.hash = "run=%%", true`)
		Eventually(p.place).Should(ContainElement(HavePrefix("chase was halted")))
	})
})
