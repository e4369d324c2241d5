package native_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/harness/prop"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

func fileOfTree(g Gomega, tree string) *scenario.File {
	file, err := scenario.Loader{}.LoadText("outcomes.scenario.yaml", "default_leaf: success\ntree: "+tree)
	g.ExpectWithOffset(1, err).NotTo(HaveOccurred())
	return file
}

// outcomesShown is what becomes of each node in a long run with random answers, steps and resets.
func outcomesShown(file *scenario.File, ticks int) []shape.Outcomes {
	return outcomesShownBy(file, ticks, nil)
}

// outcomesShownBy keeps each leaf to its allowed answers, if any are given.
func outcomesShownBy(file *scenario.File, ticks int, allowed [][]shape.Status) []shape.Outcomes {
	random, seen := rand.New(rand.NewPCG(1, 2)), run.NewOutcomes(file)
	w := sim.New(sim.Config{File: file, Setup: file.Setup})
	w.Choose = func(_ *sim.Agent, node int) shape.Status {
		switch n := &file.Roles[0].Tree.Nodes[node]; {
		case n.Kind == shape.Chance:
			return 0
		case allowed != nil:
			return allowed[node][random.IntN(len(allowed[node]))]
		case n.Kind == shape.Action && random.IntN(3) == 0:
			return shape.Running
		}
		return shape.StatusOf(random.IntN(2) == 0)
	}
	const ms = time.Millisecond
	steps := []time.Duration{0, 1, 50 * ms, 100 * ms, 100 * ms, 250 * ms, time.Second}
	for range ticks {
		w.Begin()
		if random.IntN(20) == 0 {
			w.Reset(scenario.Every)
		} else {
			w.Tick(w.Now + steps[random.IntN(len(steps))])
		}
		seen.Watch(w)
	}
	return seen[0]
}

func TestNoRunShowsAnOutcomeThatCanLacks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		text, err := json.Marshal(prop.Trees(prop.Grammar{}).Draw(t, "tree"))
		g.Expect(err).NotTo(HaveOccurred())
		// Few random trees have a timeout high enough up to limit much.
		const underTimeout = "{type: timeout, ms: 300, child: {type: selector, children: [%, {type: wait, ms: 250}]}}"
		tree := rapid.SampledFrom([]string{"%", underTimeout}).Draw(t, "frame")
		file := fileOfTree(g, strings.Replace(tree, "%", string(text), 1))
		for node, shown := range outcomesShown(file, 400) {
			tree := file.Roles[0].Tree
			g.Expect((shown &^ tree.Nodes[node].Can).Words()).To(BeEmpty(), "%s in %s", tree.Path(node), text)
		}
	})
}

func TestNoRunShowsAnOutcomeThatScriptsAreSaidToRuleOut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		text, err := json.Marshal(prop.Trees(prop.Grammar{}).Draw(t, "tree"))
		g.Expect(err).NotTo(HaveOccurred())
		file := fileOfTree(g, string(text))
		allowed := make([][]shape.Status, len(file.Roles[0].Tree.Nodes))
		for node := range allowed {
			answers := []shape.Status{shape.Success, shape.Failure}
			if file.Roles[0].Tree.Nodes[node].Kind == shape.Action {
				answers = append(answers, shape.Running)
			}
			allowed[node] = rapid.SliceOfN(rapid.SampledFrom(answers), 1, 2).Draw(t, "answers")
		}
		program := file.Roles[0].Tree.Program
		can := program.Outcomes(func(leaf int) shape.Outcomes { return shape.OutcomesOf(allowed[leaf]) })
		for node, shown := range outcomesShownBy(file, 200, allowed) {
			ruledOut := shown &^ can[node]
			g.Expect(ruledOut.Words()).To(BeEmpty(), "%s in %s, with %v", file.Roles[0].Tree.Path(node), text, allowed)
		}
	})
}

var _ = DescribeTable("a node's possible outcomes are just those that runs show", func(tree, want string) {
	short := strings.NewReplacer(
		"A", "{type: action, name: a}",
		"C", "{type: condition, name: c}",
		"W", "{type: wait, ms: 100}",
		"X", "name: x",
	)
	file := fileOfTree(Default, short.Replace(tree))
	x, err := file.Roles[0].Tree.Find("x")
	Expect(err).NotTo(HaveOccurred())
	Expect(strings.Join(file.Roles[0].Tree.Nodes[x[0]].Can.Words(), " ")).To(Equal(want))
	for node, shown := range outcomesShown(file, 5000) {
		Expect(file.Roles[0].Tree.Nodes[node].Can.Words()).To(Equal(shown.Words()), file.Roles[0].Tree.Path(node))
	}
},
	Entry("a condition never runs", "{type: condition, X}", "success failure"),
	Entry("a wait never fails", "{type: wait, ms: 100, X}", "success running halted"),
	Entry("a wait of nothing never runs", "{type: wait, ms: 0, X}", "success"),
	Entry("a sequence of conditions never runs", "{type: sequence, X, children: [C, C]}", "success failure"),
	Entry("a succeed never fails", "{type: succeed, X, child: A}", "success running halted"),
	Entry("an inverted wait never succeeds", "{type: invert, X, child: W}", "failure running halted"),
	Entry("an endless repeat never succeeds", "{type: repeat, times: forever, X, child: C}", "failure running halted"),
	Entry("an endless retry never fails", "{type: retry, times: forever, X, child: C}", "success running halted"),
	Entry("a single pass never runs", "{type: repeat, times: 1, X, child: C}", "success failure"),
	Entry("nothing follows a child that cannot fail", "{type: selector, children: [W, {type: action, X}]}", ""),
	Entry("nothing is below a chance of 0", "{type: chance, p: 0, child: {type: action, X}}", ""),
	Entry("a certain chance adds no failure", "{type: chance, p: 1, X, child: W}", "success running halted"),
	Entry("a cooldown adds a failure", "{type: cooldown, ms: 1s, X, child: W}", "success failure running halted"),
	Entry("a timeout adds none to a child that never runs",
		"{type: timeout, ms: 1s, X, child: {type: succeed, child: C}}", "success"),
	Entry("a timeout wins a tie with a wait",
		"{type: timeout, ms: 100, child: {type: wait, ms: 100, X}}", "running halted"),
	Entry("waits add up under a timeout",
		"{type: timeout, ms: 200, child: {type: sequence, children: [W, {type: wait, ms: 100, X}]}}",
		"running halted"),
	Entry("a cooldown fails at once, though its child is slow to",
		"{type: timeout, ms: 200, child: {type: selector, children: ["+
			"{type: cooldown, ms: 1s, child: {type: invert, child: W}}, {type: wait, ms: 100, X}]}}",
		"success running halted"),
	Entry("a parallel that ends on its first tick cuts its children short",
		"{type: parallel, succeed: 1, children: ["+
			"{type: wait, ms: 0}, {type: sequence, children: [W, {type: action, X}]}]}",
		""),
	Entry("a parallel that ends on its first tick leaves no time for a second pass",
		"{type: parallel, succeed: 1, children: [C, {type: repeat, times: 2, X, child: C}]}",
		"failure running halted"),
	Entry("a wait that starts again cuts short what follows it",
		"{type: reactiveSequence, children: [W, {type: wait, ms: 100, X}]}", "running halted"),
	Entry("a parallel of conditions may hang",
		"{type: parallel, fail: 2, X, children: [C, C]}", "success failure running halted"),
)
