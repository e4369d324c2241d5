package harness_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/harness"
)

var _ = Describe("a Rig's explanations", func() {
	var (
		failures fatalities
		rig      *harness.Rig
	)
	BeforeEach(func() {
		failures = nil
		rig = harness.NewRig(&failures, robotTree(), newRobot())
	})

	It("have nothing to say before the first tick", func() {
		Expect(rig.Timeline()).To(BeEmpty())
		Expect(rig.Why("drive")).To(BeEmpty())
		Expect(failures).To(ConsistOf(ContainSubstring("before the first tick")))
	})

	It("fail the test for a name that the tree lacks", func() {
		rig.Tick()
		rig.Why("driv")
		Expect(failures).To(ConsistOf(ContainSubstring("did you mean 'drive'")))
	})

	It("show a reset, and the steps before it", func() {
		rig.Ticks(3)
		rig.Reset()
		Expect(rig.Timeline()).To(And(MatchRegexp(`tick +1-3 +reset`), MatchRegexp(`drive +▸ +H1`)))
		Expect(rig.Why("drive")).To(ContainSubstring("reset"))
	})
})
