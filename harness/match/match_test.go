package match_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness"
	. "github.com/rehearse/rehearse/harness/match"
)

func TestMatch(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "match")
}

func busy(name string) engine.Node[*bool] {
	return engine.Action(name, func(*bool, time.Duration) engine.Status { return engine.Running })
}

var guard = engine.Must(engine.New(engine.Named("guard", engine.ReactiveSelector(
	engine.Sequence(engine.Condition("hurt", func(hurt *bool) bool { return *hurt }), busy("flee")),
	engine.Named("hunt", engine.Parallel(engine.All, 1,
		engine.Sequence(busy("chase")),
		engine.Finally(busy("shout"), busy("hush")),
	)),
))))

var _ = Describe("a matcher, just after an injury", func() {
	var rig *harness.Rig
	BeforeEach(func() {
		GinkgoT().Setenv("REHEARSE_UPDATE", "")
		hurt := false
		rig = harness.NewRig(GinkgoT(), guard, &hurt)
		rig.Tick()
		hurt = true
		rig.Tick()
	})
	failureOf := func(matcher types.GomegaMatcher) error {
		return InterceptGomegaFailure(func() { Expect(rig).To(matcher) })
	}
	showsTree := And(
		ContainSubstring("tick 2 at 100ms\nguard running\n"),
		MatchRegexp(`chase · +halt 1: preempted by guard`),
	)

	DescribeTable("passes what happened, and shows the tree when negated", func(matcher types.GomegaMatcher) {
		Expect(rig).To(matcher)
		Expect(failureOf(Not(matcher))).To(MatchError(And(ContainSubstring("not to match"), showsTree)))
	},
		Entry("HaveStatus", HaveStatus(engine.Running)),
		Entry("HaveRunning", HaveRunning("flee")),
		Entry("HaveHalted", HaveHalted("chase", "shout")),
		Entry("HaveHaltOrder by name", HaveHaltOrder("chase", "sequence", "shout", "finally", "hunt")),
		Entry("HaveHaltOrder by path",
			HaveHaltOrder("chase", "$.children[1].children[0]", "shout", "finally", "$.children[1]")),
		Entry("HaveEvents", HaveEvents("hurt success", "flee running", "chase halted", "shout halted", "hush running")),
		Entry("HaveTrace", HaveTrace(`
			guard running
			  sequence running
			    hurt success
			    flee running
			  hunt ·
			    sequence ·
			      chase ·
			    finally ·
			      shout ·
		`)),
	)

	DescribeTable("fails with the difference and the tree", func(matcher types.GomegaMatcher, difference string) {
		Expect(rig).NotTo(matcher)
		Expect(failureOf(matcher)).To(MatchError(And(ContainSubstring(difference), showsTree)))
	},
		Entry("HaveStatus", HaveStatus(engine.Success), "the status:\nwant success, got running"),
		Entry("HaveRunning", HaveRunning("chase"), "the running actions:\nwant [chase], got [flee]"),
		Entry("HaveRunning nothing", HaveRunning(), "want [], got [flee]"),
		Entry("HaveHalted in another order", HaveHalted("shout", "chase"), "want [shout, chase], got [chase, shout]"),
		Entry("HaveHaltOrder with a namesake",
			HaveHaltOrder("chase", "$.children[0]", "shout", "finally", "hunt"),
			"got  [chase, $.children[1].children[0], shout"),
		Entry("HaveEvents", HaveEvents("hurt failure"), "want [hurt failure]\ngot  [hurt success, flee running"),
		Entry("HaveTrace", HaveTrace("guard failure"), "-guard failure\n+guard running"),
	)

	DescribeTable("refuses what could never match, even when negated", func(
		matcher types.GomegaMatcher, message string,
	) {
		Expect(failureOf(Not(matcher))).To(MatchError(MatchRegexp(message)))
	},
		Entry("a misspelt action", HaveRunning("chsae"), "no action 'chsae'.*did you mean 'chase'"),
		Entry("an inner node as an action", HaveHalted("hunt"), "no action 'hunt'"),
		Entry("a path to nowhere", HaveHaltOrder("$.children[5]"), "no node at"),
		Entry("a misspelt event", HaveEvents("chase haltd"), "did you mean 'chase halted'"),
		Entry("a missing golden", Golden("testdata/none.trace"), "REHEARSE_UPDATE=1"),
	)

	It("says that a reset agent has no status", func() {
		rig.Reset()
		Expect(failureOf(HaveStatus(engine.Running))).To(MatchError(ContainSubstring("has no status")))
	})

	It("needs a rig", func() {
		Expect(HaveRunning().Match(engine.Running)).Error().
			To(MatchError("this matcher needs a *harness.Rig, got engine.Status"))
	})

	It("writes a golden when asked, and then holds the run to it", func() {
		path := filepath.Join(GinkgoT().TempDir(), "new", "hurt.trace")
		GinkgoT().Setenv("REHEARSE_UPDATE", "1")
		Expect(rig).To(Golden(path))
		Expect(os.ReadFile(path)).To(ContainSubstring("tick 2 at 100ms: chase halted: preempted by guard"))

		GinkgoT().Setenv("REHEARSE_UPDATE", "")
		Expect(rig).To(Golden(path))
		rig.Reset()
		Expect(failureOf(Golden(path))).To(MatchError(And(
			ContainSubstring("+after tick 2 at 100ms: flee halted"),
			ContainSubstring("REHEARSE_UPDATE=1"),
			MatchRegexp(`flee · +halt 1`),
		)))
	})
})
