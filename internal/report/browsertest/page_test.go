package browsertest_test

import (
	"context"
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

type page struct{ tab context.Context }

// open runs the command with --html and opens what it wrote. The spec fails if
// the page asks for anything but itself, or writes to the console.
func open(args ...string) page {
	GinkgoHelper()
	return openAddress(writePage(args...))
}

// writePage returns the address of the page that the command writes.
func writePage(args ...string) string {
	GinkgoHelper()
	path := filepath.Join(GinkgoT().TempDir(), "page.html")
	// Most of these runs fail on purpose.
	output, _ := exec.Command(command, append(args, "--html", path)...).CombinedOutput()
	Expect(path).To(BeARegularFile(), "%s", output)
	return (&url.URL{Scheme: "file", Path: path}).String()
}

func openAddress(address string) page {
	GinkgoHelper()
	tab, closeTab := chromedp.NewContext(browser)
	DeferCleanup(closeTab)
	var mutex sync.Mutex
	var heard []string
	Expect(chromedp.Listen(tab, func(event any) {
		mutex.Lock()
		defer mutex.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			heard = append(heard, e.Request.URL)
		case *runtime.EventExceptionThrown:
			heard = append(heard, "exception: "+e.ExceptionDetails.Exception.Description)
		case *runtime.EventConsoleAPICalled:
			heard = append(heard, fmt.Sprint("console.", e.Type))
		case *log.EventEntryAdded:
			heard = append(heard, "log: "+e.Entry.Text)
		}
	})).To(Succeed())
	DeferCleanup(func() {
		mutex.Lock()
		defer mutex.Unlock()
		file, _, _ := strings.Cut(address, "#")
		Expect(heard).To(HaveEach(file))
	})

	bounded, cancel := context.WithTimeout(tab, time.Minute)
	DeferCleanup(cancel)
	p := page{bounded}
	p.do(chromedp.Navigate(address))
	return p
}

func (p page) do(steps ...chromedp.Action[chromedp.Void]) {
	GinkgoHelper()
	Expect(chromedp.Do(p.tab, steps...)).To(Succeed())
}

func evaluate[T any](p page, format string, args ...any) T {
	GinkgoHelper()
	value, err := chromedp.Run(p.tab, chromedp.Evaluate[T](fmt.Sprintf(format, args...)))
	Expect(err).NotTo(HaveOccurred())
	return value
}

// texts returns the text of each visible element that a selector matches.
func (p page) texts(selector string) []string {
	GinkgoHelper()
	return evaluate[[]string](p, `[...document.querySelectorAll(%q)]
		.filter(e => e.checkVisibility() && e.getBoundingClientRect().width > 0)
		.map(e => e.textContent)`, selector)
}

func (p page) text(selector string) string {
	GinkgoHelper()
	texts := p.texts(selector)
	Expect(texts).To(HaveLen(1), selector)
	return texts[0]
}

// clickAt presses the mouse some fraction of the way across the first match that holds a text.
func (p page) clickAt(selector, text string, across float64) {
	GinkgoHelper()
	at := evaluate[[2]float64](p, `{
		const element = [...document.querySelectorAll(%q)].find(e => e.textContent.includes(%q));
		element.scrollIntoView({block: "nearest", inline: "nearest"});
		const box = element.getBoundingClientRect();
		[box.x + box.width * %v, box.y + box.height / 2] }`, selector, text, across)
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (p page) click(selector, text string) {
	GinkgoHelper()
	p.clickAt(selector, text, 0.5)
}

// press returns the moment that the keys lead to.
func (p page) press(keys string, options ...chromedp.KeyOption) string {
	GinkgoHelper()
	p.do(chromedp.KeyEvent(keys, options...))
	return p.text("#moment")
}

// place returns all that the page and its controls say of where it is.
func (p page) place() []string {
	GinkgoHelper()
	return evaluate[[]string](p, "%s", placeScript)
}

const placeScript = `[
	...["#name", "#runs [aria-current]", "#moment", "#why", "#vars"].map(s => document.querySelector(s).textContent),
	...["#agent", "#jump", "#scrub"].map(s => document.querySelector(s).value)]`

// resize waits until the page has drawn itself again.
func (p page) resize(width, height int64) {
	GinkgoHelper()
	metrics := emulation.SetDeviceMetricsOverrideParams{Width: width, Height: height, DeviceScaleFactor: 1}
	_, err := chromedp.Call(p.tab, emulation.SetDeviceMetricsOverride, metrics)
	Expect(err).NotTo(HaveOccurred())
	evaluate[bool](p, `dispatchEvent(new Event("resize"))`)
}

// inSight returns the text of each match that the user can see without scrolling, with nothing on top of it.
func (p page) inSight(selector string) []string {
	GinkgoHelper()
	return evaluate[[]string](p, `[...document.querySelectorAll(%q)].filter(e => {
		const box = e.getBoundingClientRect();
		const isOnTop = x => e.contains(document.elementFromPoint(x, box.y + box.height / 2));
		return box.width > 0 && isOnTop(box.left + 2) && isOnTop(box.right - 2);
	}).map(e => e.textContent)`, selector)
}

// events returns those of the tick, without their marks.
func (p page) events() []string {
	GinkgoHelper()
	return p.texts("#events li span")
}
