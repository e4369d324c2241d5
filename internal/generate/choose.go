package generate

import (
	"cmp"
	"slices"

	"github.com/rehearse/rehearse/internal/draft"
	"github.com/rehearse/rehearse/internal/mutate"
	"github.com/rehearse/rehearse/internal/parallel"
)

// holder is a run, and the goals that have been given to it.
type holder struct {
	*draft.Recording
	outcomes []*Outcome
	mutants  []*Mutant
}

func (h *holder) goals() int { return len(h.outcomes) + len(h.mutants) }

// choose returns few runs that between them meet every goal which the pool meets, in the order of the tree.
func (g *generator) choose() []*draft.Recording {
	holders := g.assign()
	holders = g.dropNeedless(holders)
	done := 0
	for batch := range slices.Chunk(holders, g.Workers) {
		parallel.Each(g.Workers, batch, g.shrink)
		done += len(batch)
		g.Progress("shortening", done, len(holders))
	}
	holders = g.dropNeedless(holders)
	parallel.Each(g.Workers, holders, func(h *holder) { h.Recording = h.Trimmed(g.meetsGoalsOf(h)) })
	slices.SortStableFunc(holders, func(a, b *holder) int {
		return cmp.Or(cmp.Compare(firstActor(a), firstActor(b)), cmp.Compare(a.Draft.Size(), b.Draft.Size()))
	})
	recordings := make([]*draft.Recording, len(holders))
	for i, h := range holders {
		recordings[i] = h.Recording
	}
	return recordings
}

// firstActor is the node of the last action that a run's first step calls, or -1.
func firstActor(h *holder) int32 {
	acts := h.Steps[0].Acts
	if len(acts) == 0 {
		return -1
	}
	return acts[len(acts)-1].Node
}

// assign gives each mutant to the run that killed it, and each outcome to the first run that has it.
func (g *generator) assign() []*holder {
	holders := make([]*holder, len(g.pool))
	ofRun := map[*draft.Recording]*holder{}
	for i, r := range g.pool {
		holders[i] = &holder{Recording: r}
		ofRun[r] = holders[i]
	}
	for _, m := range g.Mutants {
		if m.Fate == Met {
			ofRun[m.killer].mutants = append(ofRun[m.killer].mutants, m)
		}
	}
	slices.SortStableFunc(holders, func(a, b *holder) int { return cmp.Compare(a.Draft.Size(), b.Draft.Size()) })
	for _, o := range g.Outcomes {
		if o.Fate == Met {
			first := holders[slices.IndexFunc(holders, func(h *holder) bool { return o.isIn(h.Outcomes) })]
			first.outcomes = append(first.outcomes, o)
		}
	}
	return holders
}

// dropNeedless drops each run whose goals the others can take over, those with the fewest goals first.
func (g *generator) dropNeedless(holders []*holder) []*holder {
	fewestFirst := slices.Clone(holders)
	slices.SortStableFunc(fewestFirst, func(a, b *holder) int { return cmp.Compare(a.goals(), b.goals()) })
	for _, h := range fewestFirst {
		others := slices.DeleteFunc(slices.Clone(holders), func(other *holder) bool { return other == h })
		if g.handOver(h, others) {
			holders = others
		}
	}
	return holders
}

// handOver gives all of a run's goals to others, or none. It reports which.
func (g *generator) handOver(h *holder, others []*holder) bool {
	var heirs []int
	findHeir := func(meets func(*draft.Recording) bool) bool {
		heirs = append(heirs, slices.IndexFunc(others, func(other *holder) bool { return meets(other.Recording) }))
		return heirs[len(heirs)-1] >= 0
	}
	for _, o := range h.outcomes {
		if !findHeir(func(r *draft.Recording) bool { return o.isIn(r.Outcomes) }) {
			return false
		}
	}
	for _, m := range h.mutants {
		if !findHeir(m.In(g.world).IsKilledBy) {
			return false
		}
	}
	for i, o := range h.outcomes {
		others[heirs[i]].outcomes = append(others[heirs[i]].outcomes, o)
	}
	for i, m := range h.mutants {
		heir := others[heirs[len(h.outcomes)+i]]
		heir.mutants = append(heir.mutants, m)
	}
	return true
}

func (g *generator) shrink(h *holder) { h.Recording = g.world.Shrink(h.Recording, g.meetsGoalsOf(h)) }

func (g *generator) meetsGoalsOf(h *holder) func(*draft.Recording) bool {
	targets := make([]*mutate.Target, len(h.mutants))
	for i, m := range h.mutants {
		targets[i] = m.In(g.world)
	}
	return func(r *draft.Recording) bool {
		isMissed := func(o *Outcome) bool { return !o.isIn(r.Outcomes) }
		survives := func(t *mutate.Target) bool { return !t.IsKilledBy(r) }
		return !slices.ContainsFunc(h.outcomes, isMissed) && !slices.ContainsFunc(targets, survives)
	}
}
