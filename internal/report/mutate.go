package report

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/source"
	"github.com/rehearse/rehearse/internal/summary"
)

// Mutation prints the mutants that survived the scenarios of some results, the warnings, and the score.
func (p Printer) Mutation(g *harness.Grade, results []harness.Result, wasSearched bool, warnings harness.Problems) {
	p.mutants(g.Mutants, indexOf(results), wasSearched)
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

// mutants sums up the survivors of large trees by branch, and lists those of the others.
func (p Printer) mutants(mutants []harness.Mutant, index *summary.Index, wasSearched bool) {
	items := make([]summary.Item, len(mutants))
	for i, m := range mutants {
		items[i] = mutantItem(m)
	}
	summaries, isFolded := p.fold(index, items, summaryLines)
	var folded []harness.Mutant
	for i, m := range mutants {
		switch {
		case isFolded[i]:
			folded = append(folded, m)
		case m.Fate == harness.Survived:
			p.survivor(m, index, wasSearched)
		case m.Fate == harness.Equivalent:
			p.printf("%s  %s\n", p.paint(faint, "the same"), describeMutant(m, index))
		}
	}
	if summaries == nil {
		return
	}
	p.summaries(summaries, func(survived, graded int) string {
		return fmt.Sprintf("%d of %s survived", survived, prose.Count(graded, "mutant"))
	})
	p.firstKiller(folded, index)
}

func mutantItem(m harness.Mutant) summary.Item {
	item := summary.Item{Name: nameOf(m.Position, m.Label), Unreached: !m.Reached}
	switch m.Fate {
	case harness.Survived:
		item.Bad = 1
		item.Total = 1
	case harness.Killed:
		item.Total = 1
	case harness.Equivalent, harness.CannotRun:
	}
	return item
}

// firstKiller prints the first of the scenarios that a search has found for folded mutants, and how to see the rest.
func (p Printer) firstKiller(folded []harness.Mutant, index *summary.Index) {
	killable := slices.DeleteFunc(folded, func(m harness.Mutant) bool { return m.Killer == "" })
	hint := "--full lists each survivor"
	if len(killable) > 0 {
		p.survivor(killable[0], index, true)
		hint += fmt.Sprintf(", and the scenarios that kill %d of them", len(killable))
	}
	p.printf("%s\n", p.paint(faint, hint))
}

func describeMutant(m harness.Mutant, index *summary.Index) string {
	return m.Position.String() + ": " + index.Label(nameOf(m.Position, m.Label)) + ": " + source.Printable(m.Change)
}

func (p Printer) survivor(m harness.Mutant, index *summary.Index, wasSearched bool) {
	hint := ""
	if !m.Reached {
		hint = p.paint(faint, " (no scenario reaches it)")
	}
	p.printf("%s  %s%s\n", p.paint(red, "survived"), describeMutant(m, index), hint)
	switch {
	case m.Killer != "":
		p.printf("  to kill it, add to %s:\n%s\n", m.KillerFile, prose.Indent(m.Killer, "  "))
	case wasSearched:
		p.printf("  the search found neither a scenario that kills it nor a proof that none can\n")
	}
}
