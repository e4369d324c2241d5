package harness_test

import (
	"cmp"
	"os"
	"os/exec"
	"testing"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/harness"
)

// TestFolder is also run by the specs below, in another process and on folders that fail.
func TestFolder(t *testing.T) {
	harness.Test(t, cmp.Or(os.Getenv("HARNESS_TEST_FOLDER"), "testdata/door"), harness.WithCoverage())
}

var _ = Describe("Test", func() {
	const (
		head = "tree: {type: action, name: go}\nleaves: {go: success}\nscenarios:\n"
		good = head + "  - {name: it goes, steps: [{expect: {status: success}}]}\n"
		bad  = "  - {name: it stays, steps: [{expect: {status: failure}}]}\n"
	)
	goTest := func(files map[string]string, pattern string) (output string, err error) {
		dir, folder := GinkgoT().TempDir(), fstest.MapFS{}
		for name, text := range files {
			folder[name] = &fstest.MapFile{Data: []byte(text)}
		}
		Expect(os.CopyFS(dir, folder)).To(Succeed())
		self, err := os.Executable()
		Expect(err).NotTo(HaveOccurred())
		cmd := exec.Command(self, "-test.v", "-test.run=^TestFolder$"+pattern)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "HARNESS_TEST_FOLDER=.")
		out, err := cmd.CombinedOutput()
		return string(out), err
	}

	It("has a subtest for each scenario, under its file's path, and fails at the YAML line", func() {
		out, err := goTest(map[string]string{"a/x.scenario.yaml": good + bad, "b/x.scenario.yaml": good}, "")
		Expect(err).To(HaveOccurred())
		Expect(out).To(And(
			ContainSubstring("--- PASS: TestFolder/a/x.scenario.yaml/it_goes"),
			ContainSubstring("--- FAIL: TestFolder/a/x.scenario.yaml/it_stays"),
			ContainSubstring("--- PASS: TestFolder/b/x.scenario.yaml/it_goes"),
			MatchRegexp(`(?m)^ +a.x.scenario.yaml:5:\d+: step 1, tick 1`),
			ContainSubstring("want failure, got success"),
		))
	})

	It("logs the coverage, out of all the files' trees", func() {
		files := map[string]string{"x.scenario.yaml": good, "y.scenario.yaml": good}
		Expect(goTest(files, "/^x")).To(And(
			ContainSubstring("x.scenario.yaml:1:7: go is missing: failure, running, halted"),
			ContainSubstring("y.scenario.yaml: none of its nodes was ticked"),
			ContainSubstring("coverage: 12.5% of outcomes (1 of 8)"),
		))
	})

	It("lets -run pick a scenario", func() {
		files := map[string]string{"x.scenario.yaml": good + bad}
		Expect(goTest(files, "/x/goes")).To(And(ContainSubstring("it_goes"), Not(ContainSubstring("it_stays"))))
	})

	It("fails on a file that does not load, whatever -run picks, and runs the rest", func() {
		out, err := goTest(map[string]string{"a.scenario.yaml": "tre: x", "x.scenario.yaml": good}, "/^x/goes")
		Expect(err).To(HaveOccurred())
		Expect(out).To(And(
			ContainSubstring("a.scenario.yaml:1:1:"),
			ContainSubstring("--- PASS: TestFolder/x.scenario.yaml/it_goes"),
		))
	})

	DescribeTable("fails with nothing to run", func(files map[string]string, message string) {
		out, err := goTest(files, "")
		Expect(err).To(HaveOccurred())
		Expect(out).To(ContainSubstring(message))
	},
		Entry("in an empty folder", nil, "no scenario file in ."),
		Entry("in a file with no scenario", map[string]string{"x.scenario.yaml": head}, "no scenario in ."),
		Entry("when every scenario is skipped", map[string]string{"x.scenario.yaml": "go: true\n" + good},
			"every scenario in . needs Go code"),
	)

	It("skips a file that needs Go code", func() {
		files := map[string]string{"x.scenario.yaml": "go: true\n" + good, "y.scenario.yaml": good}
		Expect(goTest(files, "")).To(ContainSubstring("--- SKIP: TestFolder/x.scenario.yaml/it_goes"))
	})

	It("logs the files that it does not run", func() {
		files := map[string]string{"x.scenario.yaml": good, "empty.scenario.yaml": head, "y.scenarios.yaml": good}
		Expect(goTest(files, "")).To(And(
			ContainSubstring("warning: empty.scenario.yaml: the file has no scenarios"),
			ContainSubstring("warning: y.scenarios.yaml: this was not run"),
		))
	})

	It("logs a 'while' that never held", func() {
		const idle = "invariants: [{name: idle, while: now < 0, eventually: now > 0, within: 1s}]"
		Expect(goTest(map[string]string{"x.scenario.yaml": good + idle}, "")).
			To(ContainSubstring("'idle' never held"))
	})
})
