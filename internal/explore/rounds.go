package explore

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/rehearse/rehearse/internal/parallel"
)

const (
	// fixedWork bounds the walks of a part when the result must not depend on the machine's speed.
	fixedWork = 4_000_000
	// A pass's turn has firstTurnWork, and then twice as much each round up to longestTurnWork.
	// Small parts end in their first turn, and a short counterexample in one part spares the others.
	firstTurnWork   = 10_000
	longestTurnWork = 160_000
	// mostMergeBytes bounds the merge points that one pass remembers from state to state.
	mostMergeBytes = 64 << 20
	// collectAbove is the bytes of a pass above which its end is worth a garbage collection.
	collectAbove = 16 << 20
)

// rounds gives every pass of a division a turn in each round, on all cores. So one that never ends
// holds up no other. A turn is measured in work, so the number of cores makes no difference to the result.
//
// Each part has an exact pass, as a loose one can have far more states.
// It gets its loosest pass if it needs a second turn.
type rounds struct {
	Options
	*division
	passes []*pass

	falseClaim error
	footprint  Footprint
}

// run goes on until every pass has ended, or ctx does.
func (r *rounds) run(ctx context.Context) {
	for _, p := range r.parts {
		if r.LooseFirst {
			r.addPass(p, passKind{loose: p.loosest()})
		} else {
			r.addPass(p, passKind{})
		}
	}
	work := firstTurnWork
	for round := 0; len(r.passes) > 0 && ctx.Err() == nil; round++ {
		r.takeTurns(ctx, work)
		r.removeEnded()
		if round == 0 && !r.LooseFirst && ctx.Err() == nil {
			r.addLoosestPasses()
		}
		r.showProgress(r.division)
		work = min(2*work, longestTurnWork)
	}
	for _, p := range r.passes {
		r.giveUp(p)
	}
}

// addPass adds one for all the aims that a part needs.
func (r *rounds) addPass(p *part, kind passKind) {
	added := newPass(p, kind)
	for aim := range p.aims {
		added.wants[aim] = p.needs(aim)
	}
	r.passes = append(r.passes, added)
}

func (r *rounds) addLoosestPasses() {
	loosest := map[*group]looseness{}
	for _, p := range r.parts {
		if !p.needsAny() {
			continue
		}
		if _, known := loosest[p.group]; !known {
			loosest[p.group] = p.loosest()
		}
		if loose := loosest[p.group]; !loose.isExact() {
			r.addPass(p, passKind{loose: loose})
		}
	}
}

// takeTurns gives each pass an equal share of the memory that is free.
func (r *rounds) takeTurns(ctx context.Context, work int) {
	passes := r.passes
	share := (r.Memory - r.bytes()) / int64(len(passes))
	const sharesForMerging = 4
	mergeBytes := min(mostMergeBytes, r.Memory/int64(sharesForMerging*len(passes)))
	parallel.Each(r.Workers, passes, func(p *pass) {
		p.takeTurn(ctx, allowance{work: work, bytes: p.bytes() + share, mergeBytes: mergeBytes})
	})
	r.noteMemory()
	for _, p := range passes {
		p.tellPart()
	}
	if doubter := slices.IndexFunc(passes, func(p *pass) bool { return p.turn.doubt != nil }); doubter >= 0 {
		r.heedDoubt(passes[doubter])
		return
	}
	byPart := map[*part][]*pass{}
	for _, p := range passes {
		byPart[p.part] = append(byPart[p.part], p)
	}
	for _, p := range passes {
		for _, h := range p.turn.handOffs {
			byPart[p.part] = r.handOff(p.part, h, byPart[p.part])
		}
	}
}

// handOff gives an aim to one of a part's passes, or to a new one. It returns the passes.
func (r *rounds) handOff(p *part, h handOff, passes []*pass) []*pass {
	at := slices.IndexFunc(passes, func(other *pass) bool { return !other.ended && other.kind.equals(h.kind) })
	if at < 0 {
		at = len(passes)
		passes = append(passes, newPass(p, h.kind))
		r.passes = append(r.passes, passes[at])
	}
	passes[at].wants[h.aim] = true
	return passes
}

// removeEnded also removes the passes that nobody needs, and those that are out of work or memory.
func (r *rounds) removeEnded() {
	before := r.bytes()
	r.passes = slices.DeleteFunc(r.passes, func(p *pass) bool {
		if p.ended || !p.dropSettledAims() {
			return true
		}
		isOutOfWork := r.Runs > 0 && p.part.work >= cmp.Or(r.Work, fixedWork)
		if isOutOfWork || p.isAtLimit() {
			r.giveUp(p)
		}
		return p.ended
	})
	r.makeRoom()
	// Left uncollected, their states would take memory beside those of the others.
	if before-r.bytes() > collectAbove {
		runtime.GC()
	}
}

// makeRoom gives up the largest passes, once the memory is nearly full.
func (r *rounds) makeRoom() {
	const spareShare = 16
	excess := r.bytes() - (r.Memory - r.Memory/spareShare)
	if excess < 0 {
		return
	}
	largestFirst := slices.Clone(r.passes)
	slices.SortStableFunc(largestFirst, func(a, b *pass) int { return cmp.Compare(b.bytes(), a.bytes()) })
	for _, p := range largestFirst {
		if excess >= 0 {
			excess -= p.bytes()
			r.giveUp(p)
		}
	}
	r.passes = slices.DeleteFunc(r.passes, func(p *pass) bool { return p.ended })
}

// giveUp ends a pass that has more states to visit, and notes why they are so many.
func (r *rounds) giveUp(p *pass) {
	p.turn = turnFindings{trails: map[int]*trail{}}
	p.end()
	p.tellPart()
	advice := sync.OnceValue(p.advise)
	for index, a := range p.part.aims {
		// What is left in a loose pass is what the search cannot do without.
		isBetter := a.advice == nil || a.advice.isOfExactPass && !p.kind.loose.isExact()
		if p.wants[index] && isBetter {
			a.advice = advice()
		}
	}
}

func (r *rounds) bytes() (total int64) {
	for _, p := range r.passes {
		total += p.bytes()
	}
	return total
}

func (r *rounds) noteMemory() {
	var now Footprint
	for _, p := range r.passes {
		now.States += int64(p.states.size())
		now.Bytes += p.states.bytes()
		now.KeyBytes += p.states.keyBytes
	}
	if now.Bytes > r.footprint.Bytes {
		r.footprint = now
	}
}
