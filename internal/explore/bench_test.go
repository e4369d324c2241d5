package explore

import (
	"testing"
	"time"

	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
)

// BenchmarkSearchStep compares a step of the search (restore a state, choose, tick, check, key and look up)
// with a tick of a scenario of the same file. They take turns, so that noise hits both.
func BenchmarkSearchStep(b *testing.B) {
	const ticks = 2000
	file, err := scenario.Loader{}.Load("../../scenarios/guard/bugs.scenario.yaml")
	if err != nil {
		b.Fatal(err)
	}
	p := divide(file, agentsApart)[0]
	search := func() (steps int) {
		g := p.newGraph()
		for steps < ticks {
			for from := int32(0); int(from) < len(g.states); from++ {
				g.eachMove(from, tickMoves, func() bool { g.addState(from); steps++; return true })
			}
		}
		return steps
	}
	script := scriptOf(p, ticks)
	var searching, scripted time.Duration
	steps := 0
	for b.Loop() {
		start := time.Now()
		steps += search()
		between := time.Now()
		if outcome := run.Scenario(script, run.Options{}); outcome.World.Ticks != ticks {
			b.Fatalf("the scenario stopped at tick %d", outcome.World.Ticks)
		}
		searching, scripted = searching+between.Sub(start), scripted+time.Since(between)
	}
	step, tick := float64(searching)/float64(steps), float64(scripted)/float64(b.N*ticks)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(step, "ns/step")
	b.ReportMetric(tick, "ns/tick")
	b.ReportMetric(step/tick, "step/tick")
}

// scriptOf is a scenario with no invariants, which holds each of the search's choices for a second in turn.
func scriptOf(p *part, ticks int) *scenario.Scenario {
	const hold = 10
	var choices odometer
	s := p.newStepper(&choices)
	moves := make([]move, ticks)
	for i := range moves {
		moves[i].dt = p.file.Dt
		if i%hold == 0 {
			s.tick(i == 0)
			moves[i].sets = s.move.clone().sets
			choices.next()
		}
	}
	return (&Example{file: p.file}).scenarioOf(moves)
}
