package btcpp_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/btcpp"
	"github.com/rehearse/rehearse/internal/shape"
)

// firstDifference runs a tree twice. One run moves before every step, by way of its key, to
// another time and to a machine that was last in another state.
func firstDifference(tree *shape.Tree, seed uint64) string {
	plain, moved := newWanderer(tree, seed), newWanderer(tree, seed)
	spare, shift := moved.newMachine(), time.Duration(0)
	want, got := make([]shape.Status, len(tree.Nodes)), make([]shape.Status, len(tree.Nodes))
	for step := range 30 {
		key := moved.machine.AppendKey(nil, moved.now+shift)
		if !bytes.Equal(key, plain.machine.AppendKey(nil, plain.now)) {
			return fmt.Sprintf("step %d: the keys differ", step)
		}
		shift = []time.Duration{-moved.now, time.Hour + 7, 33 * time.Millisecond}[step%3]
		moved.machine, spare = spare, moved.machine
		moved.machine.RestoreKey(key, moved.now+shift)

		status, ok := plain.wander(0)
		movedStatus, _ := moved.wander(shift)
		plain.machine.Statuses(want)
		moved.machine.Statuses(got)
		if status != movedStatus || !slices.Equal(plain.events, moved.events) ||
			!slices.Equal(plain.heard, moved.heard) || !slices.Equal(want, got) {
			return fmt.Sprintf("step %d: want %v %v, got %v %v", step, plain.events, plain.heard, moved.events,
				moved.heard)
		}
		if !ok {
			break
		}
	}
	return ""
}

// outcomesSeen is what becomes of each node in some random runs.
func outcomesSeen(tree *shape.Tree, runs uint64) []shape.Outcomes {
	seen := make([]shape.Outcomes, len(tree.Nodes))
	for seed := range runs {
		w := newWanderer(tree, seed)
		w.seen = seen
		for step, ok := 0, true; step < 30 && ok; step++ {
			_, ok = w.wander(0)
		}
	}
	return seen
}

var _ = DescribeTableSubtree("what a proof rests on", func(options btcpp.Options) {
	It("behaves the same when restored from its key, at another time, before every step", func() {
		for seed, s := range samples(options) {
			Expect(firstDifference(s.tree, uint64(seed))).To(BeEmpty(), s.name)
		}
	})

	It("never gives a node an outcome that it is said to lack", func() {
		var missed []string
		for _, s := range samples(options) {
			for i, seen := range outcomesSeen(s.tree, 4) {
				if lacks := seen &^ s.tree.Nodes[i].Can; lacks != 0 {
					missed = append(missed,
						fmt.Sprintf("%s: %s %v, or skipped", s.name, s.tree.Title(i), lacks.Words()))
				}
			}
		}
		slices.SortFunc(missed, func(a, b string) int { return len(a) - len(b) })
		Expect(missed[:min(len(missed), 5)]).To(BeEmpty())
	})

	It("never gives a node an outcome that its leaves' answers are said to rule out", func() {
		for seed, s := range samples(options) {
			rng := rand.New(rand.NewPCG(uint64(seed), 3))
			allowed := make([][]shape.Status, len(s.tree.Nodes))
			for i := range allowed {
				allowed[i] = []shape.Status{oneOf(rng, shape.Success, shape.Failure),
					oneOf(rng, shape.Success, shape.Failure)}
				if s.tree.Nodes[i].CanAnswerRunning() && rng.IntN(2) == 0 {
					allowed[i] = append(allowed[i][rng.IntN(3):], shape.Running)
				}
			}
			places := map[*shape.Node]int{}
			for i := range s.tree.Nodes {
				places[&s.tree.Nodes[i]] = i
			}
			w := newWanderer(s.tree, uint64(seed))
			w.answer = func(n *shape.Node) shape.Status {
				if !n.IsLeaf() {
					return oneOf(rng, shape.Success, shape.Failure)
				}
				return oneOf(rng, allowed[places[n]]...)
			}
			for step, ok := 0, true; step < 30 && ok; step++ {
				_, ok = w.wander(0)
			}
			can := s.tree.Program.Outcomes(func(leaf int) shape.Outcomes { return shape.OutcomesOf(allowed[leaf]) })
			for i, seen := range w.seen {
				Expect(seen&^can[i]).To(BeZero(), "%s: %s, with %v", s.name, s.tree.Title(i), allowed)
			}
		}
	})

	It("knows of each source of skips", func() {
		for _, s := range samples(options) {
			for i, seen := range outcomesSeen(s.tree, 2) {
				Expect(!seen.Has(shape.CanSkip) || btcpp.MaySkip(s.tree, i)).To(BeTrue(), "%s: %s", s.name,
					s.tree.Title(i))
			}
		}
	})

	It("is tried on every type in the catalog", func() {
		ticked := map[string]bool{}
		for _, s := range samples(options) {
			for i, seen := range outcomesSeen(s.tree, 1) {
				ticked[s.tree.Nodes[i].Type] = ticked[s.tree.Nodes[i].Type] || seen != 0
			}
		}
		for _, id := range btcpp.TypesOf(options) {
			Expect(ticked[id]).To(BeTrue(), "no random tree has run a %s", id)
		}
	})
},
	Entry("with tickOnce", once),
	Entry("with tickExactlyOnce", exactlyOnce),
	Entry("in version 4", version4),
	Entry("on Jazzy, with tickExactlyOnce", btcpp.Options{Nav2: btcpp.Jazzy, ExactlyOnce: true}),
	Entry("in version 3", version3),
)

var _ = DescribeTableSubtree("the analysis of outcomes", func(options btcpp.Options) {
	DescribeTable("claims no outcome that coverage could never reach", func(nodes string) {
		tree := document(nodes, `<TreeNodesModel><Condition ID="C"/></TreeNodesModel>`).tree(options)
		for i, seen := range outcomesSeen(tree, 200) {
			Expect(tree.Nodes[i].Can.Words()).To(Equal(seen.Words()), tree.Title(i))
		}
	},
		Entry("in replanning with recovery", `<RecoveryNode number_of_retries="2">
			<PipelineSequence><RateController><A/></RateController>
			<DistanceController><C/></DistanceController><A/></PipelineSequence>
			<ReactiveFallback><C/><RoundRobin><A/><Sequence><C/><A/></Sequence><A/></RoundRobin>
			</ReactiveFallback></RecoveryNode>`),
		Entry("in loops over conditions",
			`<Fallback><RetryUntilSuccessful num_attempts="3"><C/></RetryUntilSuccessful><AsyncSequence><C/>`+
				`<C/></AsyncSequence></Fallback>`),
		Entry("in a guarded loop", `<ReactiveSequence><C/><Repeat num_cycles="2"><C/></Repeat></ReactiveSequence>`),
		Entry("in forced answers",
			`<Sequence><ForceSuccess><A/></ForceSuccess><Inverter><ForceFailure><C/></ForceFailure>`+
				`</Inverter><KeepRunningUntilFailure><C/></KeepRunningUntilFailure><A/></Sequence>`),
		Entry("in timers",
			`<Fallback><Timeout msec="100"><Sleep msec="300"/></Timeout><Timeout msec="100"><C/></Timeout>`+
				`<Delay delay_msec="50"><C/></Delay></Fallback>`),
		Entry("in rounds",
			`<Fallback><RoundRobin><A/></RoundRobin><RoundRobin wrap_around="true"><C/><AlwaysSuccess/>`+
				`</RoundRobin></Fallback>`),
		Entry("in parallels",
			`<Parallel success_count="1" failure_count="2"><ParallelAll><A/><C/></ParallelAll>`+
				`<NonblockingSequence><A/><C/></NonblockingSequence></Parallel>`),
		Entry("in branches",
			`<TryCatch><IfThenElse><C/><A/><AlwaysSuccess/></IfThenElse><WhileDoElse><C/><A/></WhileDoElse>`+
				`<RunOnce><A/></RunOnce><C/></TryCatch>`),
	)
},
	Entry("with tickOnce", once),
	Entry("with tickExactlyOnce", exactlyOnce),
)

var _ = DescribeTable("a tree that runs for ever has few keys", func(nodes string, answers scripts) {
	r, keys := answers.on(document(nodes).tree(exactlyOnce)), map[string]bool{}
	for now := range time.Duration(200) {
		r.tick(now * 100)
		keys[string(r.machine.AppendKey(nil, now*100*time.Millisecond))] = true
	}
	Expect(len(keys)).To(BeNumerically("<", 15))
},
	Entry("under an endless loop", `<Repeat num_cycles="-1"><Sleep msec="300"/></Repeat>`, nil),
	Entry("under a RateController that is long due", `<RateController hz="1"><A/></RateController>`,
		scripts{"A": "running"}),
)

var _ = It("has every type of every catalog in the docs' table of nodes", func() {
	page, err := os.ReadFile("../../docs/btcpp.md")
	Expect(err).NotTo(HaveOccurred())
	_, table, _ := strings.Cut(string(page), "## What runs")
	table, _, _ = strings.Cut(table, "###")
	table = strings.Replace(table, "`Switch2` to `Switch6`", "`Switch2` `Switch3` `Switch4` `Switch5` `Switch6`", 1)
	for _, id := range slices.Concat(btcpp.TypesOf(version3), btcpp.TypesOf(version4)) {
		Expect(strings.Contains(table, "`"+id+"`")).To(BeTrue(), "docs/btcpp.md lacks %s", id)
	}
})
