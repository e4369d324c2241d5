package explore_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

func drawXML(t *rapid.T, depth int) string {
	if depth == 0 || rapid.IntRange(0, 3).Draw(t, "leaf") == 0 {
		return oneOf(t, "<A/>", "<B/>", "<C/>", `<Sleep msec="150"/>`)
	}
	tag := oneOf(t, `RecoveryNode number_of_retries="2"`, "RecoveryNode", "PipelineSequence", "Sequence",
		"ReactiveFallback", "RoundRobin", "ParallelAll", "SequenceWithMemory",
		`RateController hz="5"`, `Timeout msec="200"`, `Repeat num_cycles="2"`, "RunOnce")
	name, _, _ := strings.Cut(tag, " ")
	children := drawXML(t, depth-1)
	if !slices.Contains([]string{"RateController", "Timeout", "Repeat", "RunOnce"}, name) {
		children += drawXML(t, depth-1)
	}
	return fmt.Sprintf("<%s>%s</%s>", tag, children, name)
}

// An invariant that reads halted() turns merging off, so the same search can be made both ways.
var _ = It("merges the retries of one tick without changing any result", func() {
	tasks := rapid.Custom(func(t *rapid.T) string { return drawXML(t, 1) })
	rules := []string{`n < 3`, `not (running("B") and n == 2)`, `not (running("A") and running("C"))`}
	for seed := range 24 {
		tree := `<root BTCPP_format="4"><BehaviorTree><RecoveryNode number_of_retries="2"><Sequence><A/>` +
			tasks.Example(seed) + `</Sequence><Fallback><B/><C/></Fallback></RecoveryNode></BehaviorTree></root>`
		search := func(tautology string) *explore.Result {
			loader := scenario.Loader{Disk: source.Disk{FS: fstest.MapFS{"t.xml": {Data: []byte(tree)}}}}
			file, err := loader.LoadText("a.scenario.yaml", fmt.Sprintf(`
tree: t.xml
vars: {n: 0}
leaves:
  A: {answers: running, on_failure: 'n = min(n + 1, 3)'}
  B: {answers: success, on_halt: n = 0}
  C: [failure, running, success]
invariants: [{name: rule, always: '%s'}, {name: tautology, always: '%s'}]
explore: {free: [A, B]}`, rules[seed%len(rules)], tautology))
			Expect(err).NotTo(HaveOccurred())
			return explore.File(context.Background(), file, bounded(1, 1<<30))
		}
		merged, whole := search("true"), search(`halted("A") or true`)
		Expect(whole.Complete).To(BeTrue(), tree)
		Expect(verdicts(merged)).To(Equal(verdicts(whole)), tree)
		Expect(merged.States).To(Equal(whole.States), tree)
	}
})

var _ = DescribeTable("a tick that comes back to a retry of its own proves nothing", func(rest string) {
	// Each Repeat yields once, and the ReactiveSequence then halts the other, so the root is ticked for ever.
	const tree = `<root BTCPP_format="4"><BehaviorTree><ReactiveSequence>
		<ForceSuccess><RecoveryNode number_of_retries="1"><Dock/><Wiggle/></RecoveryNode></ForceSuccess>
		<Repeat num_cycles="2"><Beep/></Repeat><Repeat num_cycles="2"><Blink/></Repeat>
		</ReactiveSequence></BehaviorTree></root>`
	loader := scenario.Loader{Disk: source.Disk{FS: fstest.MapFS{"t.xml": {Data: []byte(tree)}}}}
	file, err := loader.LoadText("a.scenario.yaml", "tree: t.xml\ninvariants: [{name: a, always: 1 > 0}]\n"+rest)
	Expect(err).NotTo(HaveOccurred())
	result := explore.File(context.Background(), file, bounded(1, 1<<20))
	Expect(verdicts(result)).To(Equal([]string{"unproven", "fault in 1"}))
	Expect(result.Findings[1].Example.Replay().World.Fault.Reason).To(ContainSubstring("spins"))
},
	Entry("when scripts take it there", "leaves: {Dock: failure}\ndefault_leaf: success"),
	Entry("when the answers of a free leaf do",
		"leaves: {Dock: failure}\ndefault_leaf: success\nexplore: {free: Wiggle}"),
	Entry("when only those do",
		"leaves: {Dock: failure, Blink: running}\ndefault_leaf: success\nexplore: {free: Blink}"),
)
