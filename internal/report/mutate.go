package report

import (
	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/mutate"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/source"
)

// Mutation prints each mutant that survived, the warnings, and the score.
func (p Printer) Mutation(r mutate.Result, warnings harness.Problems) {
	for _, m := range r.Mutants {
		if m.Outcome != mutate.Survived {
			continue
		}
		hint := ""
		if !m.Reached {
			hint = p.paint(faint, " (no scenario reaches it)")
		}
		label := p.paint(red, "survived")
		p.printf("%s  %v: %s: %s%s\n", label, m.Pos, source.Printable(m.Label), source.Printable(m.Change), hint)
	}
	p.Warnings(warnings)
	if count := r.Count(mutate.CannotRun); count > 0 {
		p.printf("left out of the score: %s that can only spin or throw\n", prose.Count(count, "mutant"))
	}
	score, scored := r.Score()
	if !scored {
		p.printf("score: none\n")
		return
	}
	killed := r.Count(mutate.Killed)
	survived := r.Count(mutate.Survived)
	graded := prose.Count(killed+survived, "mutant")
	p.printf("score: %s (%d of %s killed, %d survived)\n", prose.Percent(score), killed, graded, survived)
}
