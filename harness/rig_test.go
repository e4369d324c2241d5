package harness_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/fakeclock"
	"github.com/rehearse/rehearse/harness"
)

// fatalities takes the place of a test that is meant to fail.
type fatalities []string

func (*fatalities) Helper() {}

func (f *fatalities) Fatalf(format string, args ...any) {
	*f = append(*f, fmt.Sprintf(format, args...))
}

var _ = Describe("a Rig", func() {
	var (
		r   *robot
		rig *harness.Rig
	)
	BeforeEach(func() {
		r = newRobot()
		rig = harness.NewRig(GinkgoT(), robotTree(), r)
	})

	It("ticks first at 0, and then a step after the last tick", func() {
		Expect(rig.Status()).To(BeZero())
		Expect(rig.Tick()).To(Equal(engine.Running))
		Expect(rig.Now()).To(BeZero())
		rig.For(250 * time.Millisecond)
		Expect(rig.Now()).To(Equal(300 * time.Millisecond))
		rig.At(1001 * time.Millisecond)
		rig.Ticks(2)
		Expect(rig.Now()).To(Equal(1201 * time.Millisecond))
		Expect(r.driven).To(Equal(7))
	})

	It("follows a clock of the test's own", func() {
		clock := fakeclock.NewRate(60)
		rig = harness.NewRig(GinkgoT(), robotTree(), r, harness.RigClock(clock))
		rig.For(time.Second)
		rig.Tick()
		Expect(r.driven).To(Equal(61))
		Expect(clock.Now()).To(Equal(time.Second))
	})

	It("tells what happened in the latest step only", func() {
		rig.Tick()
		Expect(rig.Running()).To(Equal([]string{"drive"}))
		r.charge = 0
		rig.Ticks(2)
		Expect(rig.Events()).To(Equal([]string{"charged failure", "drive halted", "park success", "charged failure"}))
		Expect(rig.Halted()).To(Equal([]string{"drive"}))
		Expect(rig.HaltOrder()).To(Equal([]string{"drive", "drain", "trip"}))
		Expect(rig.Trace()).To(HavePrefix("errand failure\n  charged failure\n  beep ·"))
		rig.Tick()
		Expect(rig.Halted()).To(BeEmpty())
	})

	It("resets through the real hooks, and keeps the time", func() {
		rig.Ticks(2)
		rig.Reset()
		Expect(rig.Status()).To(BeZero())
		Expect(rig.Halted()).To(Equal([]string{"drive"}))
		Expect([]int{r.stops, r.parked}).To(Equal([]int{1, 1}))
		rig.Tick()
		Expect(rig.Now()).To(Equal(200 * time.Millisecond))
	})

	It("scripts leaves and cleanups in place of their code, repeating the last answer", func() {
		rig.Script("drive", engine.Running, engine.Success)
		rig.Script("park", engine.Success)
		answers := []engine.Status{rig.Tick(), rig.Tick(), rig.Tick()}
		Expect(answers).To(Equal([]engine.Status{engine.Running, engine.Success, engine.Success}))
		Expect(r.driven + r.parked).To(BeZero())
	})

	It("rolls as a scenario file with the same seed does", func() {
		tree := engine.Must(engine.New(engine.Chance(0.5, engine.Action("park", (*robot).park))))
		rolls := func(seed uint64) (steps string) {
			rig := harness.NewRig(GinkgoT(), tree, r, harness.RigSeed(seed))
			for range 20 {
				steps += fmt.Sprintf("{expect: {status: %v}},", rig.Tick())
			}
			return steps
		}
		Expect(rolls(7)).NotTo(Equal(rolls(8)))
		text := "seed: 7\nscenarios: [{name: s, steps: [" + rolls(7) + "]}]"
		Expect(boundFailures(harness.Binding[*robot]{New: newRobot, Tree: tree}, text)).To(ConsistOf(""))
	})

	It("keeps a transcript of all its steps", func() {
		rig.Ticks(4)
		rig.Reset()
		Expect(rig.Transcript()).To(And(
			HavePrefix("rehearse golden v1, from a Go test\ntick 1 at 0s: errand started\n"),
			HaveSuffix("after tick 4 at 300ms: errand halted: the agent was reset\n")))
	})

	DescribeTable("fails the test, once", func(misuse func(), message string) {
		var said fatalities
		rig = harness.NewRig(&said, robotTree(), r)
		misuse()
		Expect(said).To(ConsistOf(MatchRegexp(message)))
	},
		Entry("on an unknown leaf", func() { rig.Script("drvie", engine.Success) },
			"no leaf 'drvie'.*did you mean 'drive'"),
		Entry("on an empty script", func() { rig.Script("drive") }, "at least one answer"),
		Entry("on an answer that is no status", func() { rig.Script("drive", 0) }, "not success, failure or running"),
		Entry("on a running condition", func() { rig.Script("charged", engine.Running) }, "only an action can"),
		Entry("on a step with no tick", func() { rig.For(0) }, "at least one tick"),
		Entry("on time going backwards", func() { rig.At(time.Second); rig.At(0) },
			"time cannot go backwards: 0s is before the clock's 1s"),
		Entry("on a panic", func() { r.faulty = "drive"; rig.Ticks(3) },
			`(?s)^drive panicked: a short circuit\n`+
				`.*robot_test.go.*tick 1 at 0s\nerrand`),
	)

	It("fails the test without a tree", func() {
		var said fatalities
		harness.NewRig(&said, nil, r)
		Expect(said).To(ConsistOf("a rig needs a tree, and got nil"))
	})
})

var _ = It("says whether any node of a rig is running, a wait too", func() {
	tree := engine.Must(engine.New(engine.Sequence(engine.Named[int]("rest", engine.Wait(time.Second)))))
	rig := harness.NewRig(GinkgoT(), tree, 0)
	rig.Tick()
	Expect([]bool{rig.IsRunning("rest"), rig.IsRunning("$")}).To(HaveEach(true))
	rig.At(time.Second)
	Expect(rig.IsRunning("rest")).To(BeFalse())
})
