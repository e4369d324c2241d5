package watch_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/watch"
)

func TestWatch(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "watch")
}

var _ = Describe("watching a folder", func() {
	const (
		tree   = `{"type": "wait", "ms": 5}`
		shared = "tree: ../trees/shared.json\nscenarios: [{name: s, golden: true, steps: [{ticks: 1}]}]\n"
	)
	var root string
	var reruns chan []string

	// save puts a new file in the old one's place, as editors do.
	save := func(name, text string) {
		path := filepath.Join(root, name)
		Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
		Expect(os.WriteFile(path+"~", []byte(text), 0o644)).To(Succeed())
		Expect(os.Rename(path+"~", path)).To(Succeed())
	}
	expectRerun := func(ctx context.Context, names ...string) {
		GinkgoHelper()
		for i, name := range names {
			names[i] = filepath.Join(root, "tests", name)
		}
		Eventually(ctx, reruns).WithTimeout(time.Minute).Should(Receive(Equal(names)))
	}

	BeforeEach(func(ctx SpecContext) {
		root, reruns = GinkgoT().TempDir(), make(chan []string, 100)
		save("trees/shared.json", tree)
		save("tests/a.scenario.yaml", shared)
		save("tests/b.scenario.yaml", shared)
		save("tests/c.scenario.yaml", "tree: ../trees/missing.json\n")
		save("tests/golden/a/s.trace", "")
		watching, stop := context.WithCancel(context.Background())
		ended := make(chan error)
		go func() {
			ended <- watch.Run(watching, []string{filepath.Join(root, "tests")}, func(paths []string) { reruns <- paths })
		}()
		DeferCleanup(func() error { stop(); return <-ended })
		expectRerun(ctx, "")
	})

	It("reruns just the file that was saved", func(ctx SpecContext) {
		save("tests/notes.txt", "no scenario reads this")
		save("tests/b.scenario.yaml", shared)
		expectRerun(ctx, "b.scenario.yaml")
	})

	It("reruns the files that use a tree outside the folder, save after save", func(ctx SpecContext) {
		for range 2 {
			save("trees/shared.json", tree)
			expectRerun(ctx, "a.scenario.yaml", "b.scenario.yaml")
		}
	})

	It("reruns a file when its golden changes", func(ctx SpecContext) {
		save("tests/golden/a/s.trace", "edited")
		expectRerun(ctx, "a.scenario.yaml")
	})

	It("reruns a file that did not load when its tree appears", func(ctx SpecContext) {
		save("trees/missing.json", tree)
		expectRerun(ctx, "c.scenario.yaml")
	})

	It("runs a new file in a new folder", func(ctx SpecContext) {
		save("tests/more/d.scenario.yaml", shared)
		expectRerun(ctx, "more/d.scenario.yaml")
	})
})
