// Package browsertest_test drives the viewer in headless Chromium.
// It is a module of its own, so that users of rehearse do not depend on chromedp.
package browsertest_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestViewer(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	RunSpecs(t, "viewer")
}

var (
	command string
	browser context.Context
)

var _ = BeforeSuite(func() {
	chromium, err := exec.LookPath("chromium")
	Expect(err).NotTo(HaveOccurred(), "these tests need chromium on PATH")

	command = filepath.Join(GinkgoT().TempDir(), "rehearse")
	build := exec.Command("go", "build", "-o", command, "./cmd/rehearse")
	build.Dir = "../../.."
	output, err := build.CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), "%s", output)

	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium), chromedp.DisableGPU, chromedp.WindowSize(1360, 900),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-sync", true))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	DeferCleanup(stop)
	browser, stop = chromedp.NewContext(allocator)
	DeferCleanup(stop)
	Expect(chromedp.Do(browser)).To(Succeed())
})
