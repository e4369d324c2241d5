package draft

import (
	"slices"

	"github.com/rehearse/rehearse/internal/explore"
)

// Separate returns a recording in the old world that does not pass in the new one, given a run in which they part.
// It returns nil if no scenario is found that gives both worlds the inputs of that run.
func Separate(old, changed *World, parting *explore.Parting, isEnough func(Verdict) bool) *Recording {
	try := func(d Draft) *Recording {
		if r := old.Record(old.Normal(d)); !r.Faults && isEnough(changed.Check(r)) {
			return r
		}
		return nil
	}
	var first Draft
	for _, style := range []Style{Scripts, Paths} {
		ofOld := old.FromMoves(parting.Old, style)
		d := ofOld.With(changed.FromMoves(parting.New, style))
		if r := try(d); r != nil {
			return r
		}
		if style == Scripts {
			first = leaveToChance(d, ofOld, changed.FromMoves(parting.New, style))
		}
	}
	if first == nil {
		return nil
	}
	// Forcing would give both worlds the same roll, so the generator must. Each round moves it on.
	const mostRounds = 40
	var rounds Draft
	for range mostRounds {
		if r := try(slices.Concat(rounds, first)); r != nil {
			return r
		}
		rounds = slices.Concat(rounds, first, resetsOf(len(old.File.Agents)))
	}
	return nil
}

func resetsOf(agents int) Draft {
	resets := make(Draft, agents)
	for agent := range resets {
		resets[agent] = Beat{IsReset: true, Agent: agent}
	}
	return resets
}

// leaveToChance drops the rolls and picks that differ between two drafts of a run. It returns nil if none does.
func leaveToChance(d, ofOld, ofNew Draft) Draft {
	left := slices.Clone(d)
	hasDropped := false
	for i := range left {
		left[i].Changes = slices.DeleteFunc(slices.Clone(d[i].Changes), func(c Change) bool {
			at := slices.IndexFunc(ofNew[i].Changes, c.isFor)
			isDraw := (c.IsRoll || c.Picks != nil) && slices.ContainsFunc(ofOld[i].Changes, c.isFor)
			differs := isDraw && (at < 0 || !sameAnswers(c, ofNew[i].Changes[at]))
			hasDropped = hasDropped || differs
			return differs
		})
	}
	if !hasDropped {
		return nil
	}
	return left
}

func sameAnswers(a, b Change) bool {
	return slices.Equal(a.Answers, b.Answers) && slices.Equal(a.Picks, b.Picks)
}
