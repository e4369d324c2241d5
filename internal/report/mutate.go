package report

import (
	"github.com/rehearse/rehearse/internal/mutate"
	"github.com/rehearse/rehearse/internal/source"
)

// Mutation prints each mutant that survived, and the score.
func (p Printer) Mutation(r mutate.Result) {
	for _, m := range r.Mutants {
		if m.Killed {
			continue
		}
		hint := ""
		if !m.Reached {
			hint = p.paint(faint, " (no scenario reaches it)")
		}
		p.printf("%s  %v: %s: %s%s\n", p.paint(red, "survived"), m.Pos, source.Line(m.Label), source.Line(m.Change), hint)
	}
	p.printf("score: %s (%d of %s killed, %d survived)\n",
		Percent(r.Score()), r.Killed(), source.Count(len(r.Mutants), "mutant"), len(r.Mutants)-r.Killed())
}
