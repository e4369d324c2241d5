package harness_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/ratio"
)

const scriptedGuard = `
tree:
  type: reactiveSelector
  children:
    - {type: sequence, children: [{type: condition, name: hurt}, {type: action, name: flee}]}
    - {type: sequence, children: [{type: condition, name: sees}, {type: action, name: chase}]}
    - {type: sequence, children: [{type: action, name: walk}, {type: wait, ms: 2000}]}
dt: 50ms
vars: {hp: 10, sees: false, halts: 0}
leaves:
  hurt: hp < 3
  sees: sees
  flee: {takes: 350ms}
  chase: {takes: 1500ms, on_halt: halts += 1}
  walk: {takes: 750ms}
`

// guardDay is 200 ticks: patrol, two sightings and an injury.
var guardDay = []struct {
	ticks, hp int
	sees      bool
}{{120, 10, false}, {20, 10, true}, {20, 10, false}, {10, 10, true}, {5, 2, true}, {10, 2, false}, {15, 10, false}}

const ticksADay = 200

func guardText(agents, days int) string {
	var steps strings.Builder
	for _, part := range guardDay {
		fmt.Fprintf(&steps, "{set: {hp: %d, sees: %t}, ticks: %d}, ", part.hp, part.sees, part.ticks)
	}
	allSteps := strings.Repeat(steps.String(), days)
	return fmt.Sprintf("%sagents: %d\nscenarios: [{name: days, steps: [%s]}]\n", scriptedGuard, agents, allSteps)
}

func guardScenario(tb testing.TB, text string) *harness.Scenario {
	files, err := harness.Load(".", harness.WithFS(fstest.MapFS{"guard.scenario.yaml": {Data: []byte(text)}}))
	if err != nil || files[0].Errors != nil {
		tb.Fatal(err, files[0].Errors)
	}
	return files[0].Scenarios[0]
}

type sentry struct {
	hp, halts int
	sees      bool
	busy      [3]int // ticks so far, by action
}

// tickSentries takes the engine through the same days as the scripted guard, with leaves in Go.
func tickSentries(agents, days int) {
	takes := func(action, ticks int) func(*sentry, time.Duration) engine.Status {
		return func(s *sentry, _ time.Duration) engine.Status {
			if s.busy[action]++; s.busy[action] <= ticks {
				return engine.Running
			}
			s.busy[action] = 0
			return engine.Success
		}
	}
	tree := engine.Must(engine.New(engine.ReactiveSelector(
		engine.Sequence(engine.Condition("hurt", func(s *sentry) bool { return s.hp < 3 }),
			engine.Action("flee", takes(0, 7))),
		engine.Sequence(engine.Condition("sees", func(s *sentry) bool { return s.sees }),
			engine.Action("chase", takes(1, 30), engine.OnHalt(func(s *sentry) { s.halts, s.busy[1] = s.halts+1, 0 }))),
		engine.Sequence(engine.Action("walk", takes(2, 15), engine.OnHalt(func(s *sentry) { s.busy[2] = 0 })),
			engine.Wait(2*time.Second)),
	)))
	sentries, brains := make([]sentry, agents), make([]*engine.Agent[*sentry], agents)
	for i := range brains {
		brains[i] = tree.NewAgent()
	}
	var now time.Duration
	for _, part := range slices.Repeat(guardDay, days) {
		for range part.ticks {
			for i := range sentries {
				sentries[i].hp, sentries[i].sees = part.hp, part.sees
				brains[i].Tick(&sentries[i], now)
			}
			now += 50 * time.Millisecond
		}
	}
}

// BenchmarkScriptedTick interleaves a scripted guard with the engine's own.
func BenchmarkScriptedTick(b *testing.B) {
	const agents, days = 100, 10
	scenario := guardScenario(b, guardText(agents, days))
	perTick := func(run func()) float64 {
		start := time.Now()
		run()
		return float64(time.Since(start)) / (agents * days * ticksADay)
	}
	ratio.Report(b, "scripted", "engine", func() (float64, float64) {
		return perTick(func() { scenario.Run() }), perTick(func() { tickSentries(agents, days) })
	})
}

func BenchmarkCrowd(b *testing.B) {
	for _, size := range []struct{ agents, days int }{{1000, 5}, {10_000, 5}, {1000, 50}} {
		b.Run(fmt.Sprintf("agents=%d/ticks=%d", size.agents, size.days*ticksADay), func(b *testing.B) {
			scenario := guardScenario(b, guardText(size.agents, size.days))
			b.ReportAllocs()
			for b.Loop() {
				if failure := scenario.Run().Failure; failure != nil {
					b.Fatal(failure)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*size.agents*size.days*ticksADay), "ns/tick")
		})
	}
}

func BenchmarkLoad1000Files(b *testing.B) {
	dir := b.TempDir()
	for i := range 1000 {
		path := filepath.Join(dir, fmt.Sprint(i, ".scenario.yaml"))
		if err := os.WriteFile(path, []byte(guardText(1, 1)), 0o644); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		if files, err := harness.Load(dir); err != nil || len(files) != 1000 {
			b.Fatal(len(files), err)
		}
	}
}

func TestScriptedTicksAllocateNothingOnceWarm(t *testing.T) {
	allocations := func(ticks int) float64 {
		const text = `%sagents: 3
invariants: [{name: few halts, always: 'halts < 9 or status("chase") == ""'}]
scenarios: [{name: long, steps: [{set: {sees: true}, ticks: %d, expect: {halted: [], that: hp == 10}}]}]`
		scenario := guardScenario(t, fmt.Sprintf(text, scriptedGuard, ticks))
		return testing.AllocsPerRun(3, func() {
			if failure := scenario.Run().Failure; failure != nil {
				t.Fatal(failure)
			}
		})
	}
	if short, long := allocations(200), allocations(20_000); long > short {
		t.Errorf("200 ticks allocate %v times, and 20,000 ticks %v times", short, long)
	}
}
