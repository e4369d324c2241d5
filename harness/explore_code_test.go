package harness_test

import (
	"context"
	"testing/fstest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness"
)

type turret struct {
	sees   bool
	heat   int
	hidden int
}

type turretRun = engine.Run[*turret]

var _ = Describe("a search of Go code whose Vars are its state", func() {
	search := func(fire func(t *turret, run turretRun) engine.Status, vouched bool) (*harness.Exploration, error) {
		sees := engine.Condition("sees", func(t *turret) bool { return t.sees })
		cool := engine.Action("cool", func(t *turret, _ time.Duration) engine.Status {
			t.heat = 0
			return engine.Running
		})
		attack := engine.ReactiveSequence(sees, engine.Custom(engine.Rule[*turret]{Type: "fire", Tick: fire}))
		binding := harness.Binding[*turret]{
			New:  func() *turret { return new(turret) },
			Tree: engine.Must(engine.New(engine.ReactiveSelector(attack, cool))),
			Vars: []harness.Var[*turret]{
				harness.Field("sees", func(t *turret) *bool { return &t.sees }),
				harness.Field("heat", func(t *turret) *int { return &t.heat }),
			},
			VarsAreState: vouched,
		}
		const file = `
go: true
invariants: [{name: stays cool, always: heat < 9}, {name: stays cold, always: heat < 2}]
explore: {vary: {sees: [false, true]}, reset: true}`
		disk := harness.WithFS(fstest.MapFS{"a.scenario.yaml": {Data: []byte(file)}})
		bounds := harness.Search{Runs: 4, RunTicks: 20, Memory: 100_000}
		return harness.Explore(context.Background(), "a.scenario.yaml", bounds, harness.Bind(binding), disk)
	}
	// burst keeps its count in the node's memory, and warms the turret at every third tick.
	burst := func(t *turret, run turretRun) engine.Status {
		shots := engine.State[int](run)
		*shots = (*shots + 1) % 3
		if *shots == 0 {
			t.heat = min(t.heat+1, 5)
		}
		return engine.Running
	}

	It("proves on the real code, names the assumption, and finds the shortest violation", func() {
		found, err := search(burst, true)
		Expect(err).NotTo(HaveOccurred())
		Expect(found.Invariants).To(HaveExactElements(
			And(HaveField("Verdict", harness.Proved), HaveField("Assumes", ContainSubstring("no state but its Vars"))),
			And(HaveField("Ticks", 6), HaveField("Shortest", true), HaveField("Assumes", "")),
		))
	})

	It("makes only random runs unless the binding vouches, and says so", func() {
		found, err := search(burst, false)
		Expect(err).NotTo(HaveOccurred())
		Expect(found.Invariants[0].Verdict).To(Equal(harness.Unproven))
		Expect(found.Invariants[0].Advice.Change).To(ContainSubstring("VarsAreState"))
	})

	It("is an error if the code has other state", func() {
		_, err := search(func(t *turret, _ turretRun) engine.Status {
			t.hidden++
			t.heat = t.hidden / 40
			return engine.Running
		}, true)
		const message = `VarsAreState is set, but the Go code has other state: .* heat is 1, but 0`
		Expect(err).To(MatchError(MatchRegexp(message)))
	})

	DescribeTable("proves nothing of what a state cannot hold",
		func(fire func(t *turret, run turretRun) engine.Status, advice string) {
			found, err := search(fire, true)
			Expect(err).NotTo(HaveOccurred())
			Expect(found.Invariants[0].Verdict).To(Equal(harness.Unproven))
			Expect(found.Invariants[0].Advice.Cause + found.Invariants[0].Advice.Change).To(ContainSubstring(advice))
		},
		Entry("a time that the code keeps", func(t *turret, run turretRun) engine.Status {
			if run.Now()-*engine.StateOr(run, run.Now()) > time.Hour {
				t.heat = 9
			}
			return engine.Running
		}, "keeps or reads the time"),
		Entry("a late hour", func(t *turret, run turretRun) engine.Status {
			if run.Now() > time.Hour {
				t.heat = 9
			}
			return engine.Running
		}, "keeps or reads the time"),
		Entry("a stretch of time that no checked run reaches", func(t *turret, run turretRun) engine.Status {
			if 5*time.Minute < run.Now() && run.Now() < 6*time.Minute {
				t.heat = 9
			}
			return engine.Running
		}, "keeps or reads the time"),
		Entry("a random number", func(t *turret, run turretRun) engine.Status {
			if run.Float64() < 1e-9 {
				t.heat = 9
			}
			return engine.Running
		}, "draws a random number"),
	)
})
