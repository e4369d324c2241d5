package suite_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"
)

func TestSuite(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "suite")
}

const (
	head = "tree: {type: action, name: go}\nleaves: {go: success}\nscenarios:\n"
	good = head + `  - {name: it goes, tags: [fast, "a/b (c)", ":"], steps: [{expect: {status: success}}]}` + "\n"
	both = good + "  - name: it stays\n    tags: slow\n    steps: [{expect: {status: failure}}]\n"
)

var _ = Describe("a suite", Ordered, ContinueOnFailure, func() {
	// Ginkgo runs a built suite in the folder that holds it.
	var dir, fixture string
	BeforeAll(func() {
		var err error
		dir, err = filepath.EvalSymlinks(GinkgoT().TempDir())
		Expect(err).NotTo(HaveOccurred())
		fixture = filepath.Join(dir, "fixture.test")
		out, err := exec.Command("go", "test", "-c", "-vet=off", "-o", fixture, "./testdata/fixture").CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), "%s", out)
	})
	BeforeEach(func() {
		GinkgoT().Setenv("REHEARSE_UPDATE", "")
		Expect(os.RemoveAll(filepath.Join(dir, "s"))).To(Succeed())
		Expect(os.Mkdir(filepath.Join(dir, "s"), 0o755)).To(Succeed())
	})
	write := func(stem, text string) {
		Expect(os.WriteFile(filepath.Join(dir, "s", stem+".scenario.yaml"), []byte(text), 0o644)).To(Succeed())
	}
	reportOf := func(cmd *exec.Cmd) types.Report {
		GinkgoHelper()
		out, exit := cmd.CombinedOutput()
		data, err := os.ReadFile(filepath.Join(dir, "report.json"))
		Expect(err).NotTo(HaveOccurred(), "%s", out)
		Expect(os.Remove(filepath.Join(dir, "report.json"))).To(Succeed())
		var reports []types.Report
		Expect(json.Unmarshal(data, &reports)).To(Succeed())
		failed := reports[0].SpecReports.WithState(types.SpecStateFailureStates)
		Expect(exit == nil).To(Equal(len(failed) == 0), "%s", out)
		return reports[0]
	}
	run := func(flags ...string) types.SpecReports {
		GinkgoHelper()
		cmd := exec.Command(fixture, append(flags, "-ginkgo.json-report=report.json")...)
		cmd.Dir = dir
		return reportOf(cmd).SpecReports.WithLeafNodeType(types.NodeTypeIt)
	}
	spec := func(name string, state types.SpecState) OmegaMatcher {
		return And(HaveField("LeafNodeText", name), HaveField("State", state))
	}
	at := func(stem string, line int) OmegaMatcher {
		path := filepath.Join(dir, "s", stem+".scenario.yaml")
		return HaveField("LeafNodeLocation", types.CodeLocation{FileName: path, LineNumber: line})
	}
	saying := func(pattern string) OmegaMatcher { return HaveField("Failure.Message", MatchRegexp(pattern)) }
	warning := func(text string) OmegaMatcher {
		return HaveField("ReportEntries", ContainElement(And(
			HaveField("Visibility", types.ReportEntryVisibilityAlways),
			HaveField("StringRepresentation()", ContainSubstring(text)),
		)))
	}

	It("has a spec for each scenario, at its YAML line and with its tags as labels", func() {
		write("x", both)
		Expect(run()).To(ConsistOf(
			And(spec("it goes", types.SpecStatePassed), at("x", 4),
				HaveField("LeafNodeLabels", ConsistOf("fast", "a-b -c-"))),
			And(spec("it stays", types.SpecStateFailed), at("x", 5),
				saying(`(?s)^s.x.scenario.yaml:7:\d+: step 1.*want failure, got success`)),
		))
	})

	DescribeTable("leaves scenarios out", func(flag string) {
		write("x", both)
		Expect(run(flag)).To(ConsistOf(
			spec("it goes", types.SpecStatePassed),
			spec("it stays", types.SpecStateSkipped),
		))
	},
		Entry(nil, "-ginkgo.focus=goes"),
		Entry(nil, "-ginkgo.label-filter=!slow"),
		Entry(nil, "-ginkgo.focus-file=x.scenario.yaml:4"),
	)

	DescribeTable("fails on a file that does not load, and runs the rest", func(mode string, flags ...string) {
		GinkgoT().Setenv("FIXTURE", mode)
		write("broken", head+"  - {name: s, tags: fast, steps: [{tick: 1}]}")
		write("x", good)
		Expect(run(flags...)).To(ConsistOf(
			And(spec("loads", types.SpecStateFailed), at("broken", 4), saying("did you mean 'ticks'")),
			spec("it goes", types.SpecStatePassed),
		))
	},
		Entry("with no filter", ""),
		Entry("under a label filter", "", "-ginkgo.label-filter=fast"),
		Entry("under a focus, inside a container", "nested", "-ginkgo.focus=goes"),
	)

	It("fails on an empty folder, under a filter too", func() {
		Expect(run("-ginkgo.label-filter=fast")).To(ConsistOf(saying("no scenario file in s")))
	})

	It("fails on a folder whose files have no scenario", func() {
		write("x", head)
		Expect(run()).To(ConsistOf(saying("no scenario in s"), warning("the file has no scenarios")))
	})

	It("skips a file that needs Go code", func() {
		write("x", "go: true\n"+good)
		write("y", good)
		skipped := And(spec("it goes", types.SpecStateSkipped), saying("harness.Bind"))
		Expect(run()).To(ConsistOf(skipped, spec("it goes", types.SpecStatePassed)))
	})

	DescribeTable("fails if it would skip everything", func(mode, name, what string) {
		GinkgoT().Setenv("FIXTURE", mode)
		write("x", "go: true\n"+good+"invariants: [{name: a, always: hp > 0}]")
		failed := And(HaveField("State", types.SpecStateFailed), saying("every "+what+" in s needs Go code"))
		Expect(run()).To(ConsistOf(failed, spec(name, types.SpecStateSkipped)))
	},
		Entry("among scenarios", "", "it goes", "scenario"),
		Entry("among invariants", "proof", "keeps its invariants", "invariant"),
	)

	It("shows a deadline that no scenario put to the test", func() {
		write("x", good+"invariants: [{name: a, while: now >= 0, eventually: now > 5000, within: 1s}]")
		Expect(run()).To(ConsistOf(And(spec("it goes", types.SpecStatePassed), warning("neither met nor reached"))))
	})

	It("writes goldens from parallel processes with REHEARSE_UPDATE=1", func() {
		text := []byte(head)
		for ticks := 1; ticks <= 12; ticks++ {
			text = fmt.Appendf(text, "  - {name: run %d, golden: true, steps: [{ticks: %[1]d}]}\n", ticks)
		}
		write("x", string(text))
		Expect(run()).To(HaveEach(saying("there is no golden")))

		cmd := exec.Command("go", "run", "github.com/onsi/ginkgo/v2/ginkgo",
			"--procs=2", "--json-report=report.json", "--output-dir="+dir, fixture)
		cmd.Env = append(os.Environ(), "REHEARSE_UPDATE=1")
		Expect(reportOf(cmd).SuiteConfig.ParallelTotal).To(Equal(2))
		Expect(os.ReadDir(filepath.Join(dir, "s", "golden", "x"))).To(HaveLen(12))
		Expect(run()).To(And(HaveLen(12), HaveEach(HaveField("State", types.SpecStatePassed))))
	})

	DescribeTable("searches for a broken invariant", func(mode, most string, state types.SpecState, message string) {
		GinkgoT().Setenv("FIXTURE", mode)
		const world = "vars: {hp: 0}\nexplore: {vary: {hp: [0, 5]}}\n"
		write("x", good+world+"invariants: [{name: capped, always: hp <= "+most+"}]")
		write("plain", good)
		searchSpec := And(spec("keeps its invariants", state), at("x", 7), saying(message))
		Expect(run("-ginkgo.label-filter=explore")).To(ConsistOf(searchSpec))
	},
		Entry("passing a proof", "proof", "5", types.SpecStatePassed, "^$"),
		Entry("passing an unproven one", "bound search", "5", types.SpecStatePassed, "^$"),
		Entry("failing an unproven one if a proof is demanded", "bound proof", "5", types.SpecStateFailed,
			"'capped' is unproven, and a proof is demanded"),
		Entry("failing a violated one, with a file to save", "bound search", "4", types.SpecStateFailed,
			`(?s)^s.x.scenario.yaml:7:\d+: 'capped' is violated.*As a scenario file.*set: \{hp: 5\}`),
	)

	DescribeTable("asks whether a thing can happen", func(form string, state types.SpecState, message string) {
		GinkgoT().Setenv("FIXTURE", "proof")
		write("x", good+"vars: {hp: 0}\nexplore: {vary: {hp: [1, 5]}}\ninvariants: [{name: a, "+form+"}]")
		Expect(run()).To(ContainElement(And(spec("keeps its invariants", state), saying(message))))
	},
		Entry("passing one that can", "possibly: hp == 5", types.SpecStatePassed, "^$"),
		Entry("failing one that cannot", "possibly: hp == 4", types.SpecStateFailed, "no run makes this true"),
		Entry("failing one that can only at first", "always_possibly: hp == 0", types.SpecStateFailed,
			"(?s)from here on, no run.*As a scenario file"),
	)

	It("fails a search of files with no invariant", func() {
		GinkgoT().Setenv("FIXTURE", "proof")
		write("x", good)
		Expect(run()).To(ConsistOf(saying("no invariant in s")))
	})
})
