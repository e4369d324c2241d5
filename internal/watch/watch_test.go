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
	var (
		reruns  chan []string
		options watch.Options
		watched string
		onRerun func()
	)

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
			names[i] = filepath.Join(watched, name)
		}
		Eventually(ctx, reruns).WithTimeout(time.Minute).Should(Receive(Equal(names)))
	}

	move := func(from, to string) {
		GinkgoHelper()
		Expect(os.Rename(filepath.Join(root, from), filepath.Join(root, to))).To(Succeed())
	}
	link := func(name, target string) {
		GinkgoHelper()
		if err := os.Symlink(target, filepath.Join(root, name+"~")); err != nil {
			Skip("this system makes no links")
		}
		move(name+"~", name)
	}

	BeforeEach(func() {
		root = filepath.Join(GinkgoT().TempDir(), "project")
		reruns = make(chan []string, 100)
		options = watch.Options{}
		watched = filepath.Join(root, "tests")
		onRerun = func() {}
		save("trees/shared.json", tree)
		save("tests/a.scenario.yaml", shared)
		save("tests/b.scenario.yaml", shared)
		save("tests/c.scenario.yaml", "tree: ../trees/missing.json\n")
		save("tests/golden/a/s.trace", "")
	})

	JustBeforeEach(func(ctx SpecContext) {
		watching, stop := context.WithCancel(context.Background())
		ended := make(chan error)
		go func() {
			ended <- watch.Run(watching, []string{watched}, options, func(paths []string) {
				onRerun()
				reruns <- paths
			})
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

	// expectWithin waits until a file is rerun. A change of several steps may bring other reruns first.
	expectWithin := func(ctx context.Context, name string) {
		GinkgoHelper()
		Eventually(ctx, reruns).WithTimeout(time.Minute).Should(Receive(ContainElement(filepath.Join(watched, name))))
	}
	expectToHear := func(ctx context.Context) {
		GinkgoHelper()
		expectWithin(ctx, "a.scenario.yaml")
		save("trees/missing.json", tree)
		expectWithin(ctx, "c.scenario.yaml")
		save("tests/d.scenario.yaml", shared)
		expectWithin(ctx, "d.scenario.yaml")
	}
	swap := func(folder string) {
		GinkgoHelper()
		path := filepath.Join(root, folder)
		Expect(os.CopyFS(path+".new", os.DirFS(path))).To(Succeed())
		Expect(os.Rename(path, path+".old")).To(Succeed())
		Expect(os.Rename(path+".new", path)).To(Succeed())
	}
	folders := []TableEntry{
		Entry("the watched folder", "tests"),
		Entry("its parent", "."),
		Entry("the folder of a tree", "trees"),
	}

	DescribeTable("goes on after a folder is swapped by a rename", func(ctx SpecContext, folder string) {
		swap(folder)
		expectToHear(ctx)
	}, folders)

	DescribeTable("goes on after a folder is deleted and restored", func(ctx SpecContext, folder string) {
		path := filepath.Join(root, folder)
		backup := GinkgoT().TempDir()
		Expect(os.CopyFS(backup, os.DirFS(path))).To(Succeed())
		Expect(os.RemoveAll(path)).To(Succeed())
		Expect(os.CopyFS(path, os.DirFS(backup))).To(Succeed())
		expectToHear(ctx)
	}, folders)

	It("reruns when a tree's folder goes, and again when it is back", func(ctx SpecContext) {
		move("trees", "away")
		expectRerun(ctx, "a.scenario.yaml", "b.scenario.yaml")
		move("away", "trees")
		expectRerun(ctx, "a.scenario.yaml", "b.scenario.yaml")
	})

	Context("that is the working folder", func() {
		BeforeEach(func() {
			GinkgoT().Chdir(watched)
			watched = "."
		})

		It("moves into the folder that takes its place", func(ctx SpecContext) {
			swap("tests")
			expectToHear(ctx)
		})
	})

	Context("with a linked tree", func() {
		BeforeEach(func() {
			save("one/tree.json", tree)
			save("two/tree.json", tree)
			link("trees/shared.json", "../one/tree.json")
		})

		It("follows the link, wherever it is pointed", func(ctx SpecContext) {
			save("one/tree.json", tree)
			expectRerun(ctx, "a.scenario.yaml", "b.scenario.yaml")
			link("trees/shared.json", "../two/tree.json")
			expectRerun(ctx, "a.scenario.yaml", "b.scenario.yaml")
			save("two/tree.json", tree)
			expectRerun(ctx, "a.scenario.yaml", "b.scenario.yaml")
		})
	})

	Context("when changes never settle", func() {
		BeforeEach(func() {
			options.After = func(wait time.Duration) <-chan time.Time {
				if wait < time.Second {
					return nil
				}
				return time.After(0)
			}
		})

		It("reruns after the longest wait", func(ctx SpecContext) {
			save("tests/b.scenario.yaml", shared)
			expectRerun(ctx, "b.scenario.yaml")
		})
	})

	Context("when each run writes a golden and a report", func() {
		BeforeEach(func() {
			options.WritesGoldens = true
			onRerun = func() {
				save("tests/golden/a/s.trace", "updated")
				save("tests/out/report.html", "report")
			}
		})

		It("does not rerun for them", func(ctx SpecContext) {
			save("tests/b.scenario.yaml", shared)
			var next []string
			Eventually(ctx, reruns).WithTimeout(time.Minute).Should(Receive(&next))
			Expect(next).To(Equal([]string{filepath.Join(watched, "b.scenario.yaml")}))
		})
	})
})
