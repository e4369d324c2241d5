package harness_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/harness"
)

var _ = Describe("Explore", func() {
	const bugs = "../scenarios/guard/bugs.scenario.yaml"

	write := func(text string) string {
		path := filepath.Join(GinkgoT().TempDir(), "world.scenario.yaml")
		Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
		return path
	}

	It("finds the guard's two bugs, each two ticks long, and proves the rest", func(ctx SpecContext) {
		found, err := harness.Explore(ctx, bugs, harness.Search{})
		Expect(err).NotTo(HaveOccurred())
		inTwoTicks := And(HaveField("Verdict", harness.Violated), HaveField("Ticks", 2), HaveField("Shortest", true))
		Expect(found.Invariants).To(HaveExactElements(inTwoTicks, inTwoTicks, HaveField("Verdict", harness.Proved)))
		Expect(found.Invariants[1].Text).To(ContainSubstring("flee starts, chase is halted, moving = false"))
		Expect(found.Inputs).To(Equal("hp in 0..10; sees in [false, true]; steps of 100ms; no resets"))
	})

	It("saves a file only for a violation", func(ctx SpecContext) {
		found, err := harness.Explore(ctx, bugs, harness.Search{})
		Expect(err).NotTo(HaveOccurred())
		dir := GinkgoT().TempDir()
		for _, finding := range found.Invariants {
			Expect(finding.Save(dir)).To(Succeed())
		}
		Expect(filepath.Glob(filepath.Join(dir, "*"))).To(ConsistOf(found.Invariants[0].File, found.Invariants[1].File))
		Expect(found.Invariants[2].Scenario(dir)).To(BeEmpty())
	})

	It("tells which agent is stuck, and shows that agent's tree", func(ctx SpecContext) {
		found, err := harness.Explore(ctx, write(`
tree: {type: parallel, fail: 2, children: [{type: action, name: work}, {type: condition, name: first}]}
agents: [ada, bo]
leaves: {work: success, first: agent == "ada"}`), harness.Search{})
		Expect(err).NotTo(HaveOccurred())
		Expect(found.Faults).To(HaveExactElements(And(
			HaveField("Message", HavePrefix("agent bo can get stuck")),
			HaveField("Text", ContainSubstring("first failure")),
		)))
	})

	It("leaves the middle out of a long story", func(ctx SpecContext) {
		found, err := harness.Explore(ctx, write(`
tree: {type: action, name: count}
vars: {sum: 0}
leaves: {count: {answers: running, on_tick: sum += 1}}
invariants: [{name: small, always: sum < 100}]`), harness.Search{})
		Expect(err).NotTo(HaveOccurred())
		const shortened = "tick 20 at 1.9s: sum = 20\n… 60 more lines\ntick 81 at 8s: sum = 81\n"
		Expect(found.Invariants[0].Text).To(ContainSubstring(shortened))
	})

	It("names only a few of the nodes that it had no room to reach", func(ctx SpecContext) {
		path := write(`
default_leaf: success
tree: {type: sequence, children: [{type: wait, ms: 100h}` + strings.Repeat(", {type: action, name: a}", 25) + "]}")
		found, err := harness.Explore(ctx, path, harness.Search{Runs: 1, Memory: 1000})
		Expect(err).NotTo(HaveOccurred())
		Expect(found.Faults).To(BeEmpty())
		Expect(found.Warnings).To(HaveLen(10))
		Expect(found.Warnings[9].Message).To(ContainSubstring("and 15 more never ran"))
	})

	DescribeTable("refuses, with Problems,", func(ctx SpecContext, text string, search harness.Search, message string) {
		_, err := harness.Explore(ctx, write(text), search)
		problems, _ := errors.AsType[harness.Problems](err)
		Expect(problems).To(HaveExactElements(HaveField("Message", ContainSubstring(message))))
	},
		Entry("a file that needs Go code", "go: true", harness.Search{}, "needs Go code"),
		Entry("a shard that does not exist", "tree: {type: wait, ms: 0}", harness.Search{Shard: 3, Shards: 2},
			"one of its shards"),
		Entry("a negative budget", "tree: {type: wait, ms: 0}", harness.Search{Budget: -1}, "cannot be negative"),
	)
})
