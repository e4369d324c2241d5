package report

import (
	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/source"
)

// Mutation prints each mutant that survived, the warnings, and the score.
func (p Printer) Mutation(g *harness.Grade, wasSearched bool, warnings harness.Problems) {
	for _, m := range g.Mutants {
		switch m.Fate {
		case harness.Survived:
			p.survivor(m, wasSearched)
		case harness.Equivalent:
			p.printf("%s  %s\n", p.paint(faint, "the same"), describeMutant(m))
		case harness.Killed, harness.CannotRun:
		}
	}
	p.Warnings(warnings)
	if count := g.Count(harness.CannotRun); count > 0 {
		p.printf("left out of the score: %s that can only spin or throw\n", prose.Count(count, "mutant"))
	}
	if count := g.Count(harness.Equivalent); count > 0 {
		p.printf("left out of the score: %s proved to act as the tree does\n", prose.Count(count, "mutant"))
	}
	score, scored := g.Score()
	if !scored {
		p.printf("score: none\n")
		return
	}
	killed := g.Count(harness.Killed)
	survived := g.Count(harness.Survived)
	graded := prose.Count(killed+survived, "mutant")
	p.printf("score: %s (%d of %s killed, %d survived)\n", prose.Percent(score), killed, graded, survived)
}

func describeMutant(m harness.Mutant) string {
	return m.Position.String() + ": " + source.Printable(m.Label) + ": " + source.Printable(m.Change)
}

func (p Printer) survivor(m harness.Mutant, wasSearched bool) {
	hint := ""
	if !m.Reached {
		hint = p.paint(faint, " (no scenario reaches it)")
	}
	p.printf("%s  %s%s\n", p.paint(red, "survived"), describeMutant(m), hint)
	switch {
	case m.Killer != "":
		p.printf("  to kill it, add to %s:\n%s\n", m.KillerFile, prose.Indent(m.Killer, "  "))
	case wasSearched:
		p.printf("  the search found neither a scenario that kills it nor a proof that none can\n")
	}
}
