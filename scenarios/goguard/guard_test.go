package goguard

import (
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/harness/match"
	"github.com/rehearse/rehearse/harness/suite"
)

func TestGuard(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "goguard")
}

var _ = suite.Scenarios(".", bound)

var _ = suite.Invariants(".", suite.Demand{Search: harness.Search{Runs: 100}}, bound)

var _ = Describe("a guard", func() {
	It("drops the chase when it is hurt", func() {
		guard := &Guard{HP: 10, Sees: true, Target: 9}
		rig := harness.NewRig(GinkgoT(), Tree, guard)
		rig.For(500 * time.Millisecond)
		Expect(rig).To(match.HaveRunning("chase"))

		guard.HP = 2
		rig.Tick()
		Expect(rig).To(match.HaveRunning("flee"))
		Expect(rig).To(match.HaveHaltOrder("chase", "hunt"))
		Expect(rig).To(match.Golden("testdata/hurt.trace"))
	})

	It("fails when its way is blocked", func() {
		rig := harness.NewRig(GinkgoT(), Tree, New())
		rig.Script("patrol", engine.Running, engine.Failure)
		rig.Ticks(2)
		Expect(rig).To(match.HaveStatus(engine.Failure))
	})

	It("shouts about as often as its nerve says", func() {
		guard := &Guard{HP: 2, Nerve: 0.25}
		rig := harness.NewRig(GinkgoT(), Tree, guard, harness.RigSeed(7))
		for range 400 {
			rig.Tick()
			rig.Reset()
		}
		Expect(guard.Shouts).To(BeNumerically("~", 100, 30))
	})

	It("finishes a long shout without rolling again", func() {
		guard := &Guard{HP: 2, Nerve: 1}
		rig := harness.NewRig(GinkgoT(), Tree, guard)
		rig.Script("shout", engine.Running)
		rig.Tick()
		guard.Nerve = 0
		rig.Tick()
		Expect(rig).To(match.HaveRunning("shout"))
	})
})
