package sim_test

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
)

// crowd has each agent read totals that the agents before it have just changed, in every way that a tally follows.
const crowd = `
tree: {type: action, name: act}
agents: [{name: a, count: %d}, boss]
vars: {x: 1, seen: 0}
shared: {bar: 2}
world: [boss.x = (boss.x + 1) %% 5]
leaves:
  act:
    answers: success
    on_tick:
      - seen = %s
      - 'x = (x + seen + now) %% 7'
      - 'bar = x == 0 ? (bar + 1) %% 5 : bar'
      - 'boss.x = x == 1 ? 3 : boss.x'
scenarios: {name: s, steps: {}}
`

func TestATallyAgreesWithCountingAfresh(t *testing.T) {
	g := NewWithT(t)
	totals := []string{
		"count(x > 2)", "sum(x)", "count(x > bar)", "sum(x * boss.x)", "count(x * 9 > sum(x) % 60)", "count(x < now)",
	}
	for _, agents := range []int{8, 16, 37} {
		for _, total := range totals {
			file, err := scenario.Loader{}.LoadText("a.scenario.yaml", fmt.Sprintf(crowd, agents, total))
			g.Expect(err).NotTo(HaveOccurred())
			w := sim.New(sim.Config{File: file, Setup: file.Setup})
			for tick := range 5 {
				w.Begin()
				w.Tick(time.Duration(tick) * time.Millisecond)
				g.Expect(w.Fault).To(BeNil())
				g.Expect(firstMiscount(w)).To(BeEmpty(), "%s of %d agents, tick %d", total, agents, tick+1)
			}
		}
	}
}

// firstMiscount works out each agent's 'seen' again, from the values that there were when its leaf started.
func firstMiscount(w *sim.World) string {
	setSeen := w.Agents[0].Script(0).Effects[scenario.OnTick][0]
	for i, e := range w.Log {
		if e.Kind != sim.Started {
			continue
		}
		past := w.EnvAt(i)
		a := w.Agents[e.Agent]
		if got, want := *a.Env.Slot(setSeen.Target), setSeen.Value(&past); got != want {
			return fmt.Sprintf("%s saw %v, not %v", a.Name, got, want)
		}
	}
	return ""
}

// BenchmarkCount gives the time of an agent's tick in a crowd that all count each other, against one that does not.
func BenchmarkCount(b *testing.B) {
	const text = `{tree: {type: action, name: act}, agents: %d, vars: {on: false, seen: 0},
  leaves: {act: {answers: success, on_tick: [seen = %s, on = %s]}}, scenarios: {name: s, steps: {}}}`
	newWorld := func(agents int, seen, on string) *sim.World {
		file, err := scenario.Loader{}.LoadText("a.scenario.yaml", fmt.Sprintf(text, agents, seen, on))
		NewWithT(b).Expect(err).NotTo(HaveOccurred())
		return sim.New(sim.Config{File: file, Setup: file.Setup})
	}
	timeTick := func(w *sim.World) float64 {
		start := time.Now()
		w.Begin()
		w.Tick(w.Now + time.Second)
		return float64(time.Since(start))
	}
	for _, agents := range []int{1000, 100_000} {
		for name, on := range map[string]string{"still": "true", "all change": "not on"} {
			b.Run(fmt.Sprint(agents, " ", name), func(b *testing.B) {
				counting := newWorld(agents, "count(on)", on)
				plain := newWorld(agents, "1", on)
				var with, without float64
				for b.Loop() {
					with += timeTick(counting)
					without += timeTick(plain)
				}
				b.ReportMetric(with/without, "ratio")
			})
		}
	}
}
