package explore_test

import (
	"context"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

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
