package explore

import (
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
)

// shrinkEffort bounds shrinking in ticks of a small tree, and not in time, so that its result is the same everywhere.
const shrinkEffort = 2_000_000

// shrink drops the ticks, and then the changes, that the example can do without.
func (e *Example) shrink(ticksToo bool) {
	dropTicks := func() {
		if ticksToo {
			e.inChunks(func(from, to int) []move { return slices.Concat(e.moves[:from], e.moves[to:]) })
		}
	}
	dropTicks()
	dt := e.defaultDt()
	e.simplify(func(m move) bool { return len(m.resets) > 0 }, func(m *move) { m.resets, m.resetAnswers = nil, nil })
	e.simplify(func(m move) bool { return len(m.sets) > 0 }, func(m *move) { m.sets = nil })
	e.simplify(func(m move) bool { return len(m.answers)+len(m.resetAnswers) > 0 }, func(m *move) { m.answers, m.resetAnswers = nil, nil })
	e.simplify(func(m move) bool { return m.dt != dt }, func(m *move) { m.dt = dt })
	dropEach(e, func(m *move) *[]int { return &m.resets })
	dropEach(e, func(m *move) *[]scenario.Assignment { return &m.sets })
	dropEach(e, func(m *move) *[]answer { return &m.answers })
	dropEach(e, func(m *move) *[]answer { return &m.resetAnswers })
	dropTicks()
}

// simplify tries an edit on the moves that have something for it to remove.
func (e *Example) simplify(has func(move) bool, edit func(*move)) {
	e.inChunks(func(from, to int) []move {
		if !slices.ContainsFunc(e.moves[from:to], has) {
			return nil
		}
		moves := slices.Clone(e.moves)
		for i := from; i < to; i++ {
			edit(&moves[i])
		}
		return moves
	})
}

// defaultDt is the file's step, if a search may choose it.
func (e *Example) defaultDt() time.Duration {
	if slices.Contains(e.file.Explore.Dts, e.file.Dt) {
		return e.file.Dt
	}
	return e.file.Explore.Dts[0]
}

// inChunks tries an edit on the whole example, then on halves, and so on down to single ticks.
func (e *Example) inChunks(edit func(from, to int) []move) {
	for size := len(e.moves); size > 0; size /= 2 {
		for from := 0; from < len(e.moves) && e.effort < shrinkEffort; {
			before := len(e.moves)
			if e.try(edit(from, min(from+size, before))); len(e.moves) == before {
				from += size
			}
		}
	}
}

func dropEach[T any](e *Example, list func(*move) *[]T) {
	for i := 0; i < len(e.moves) && e.effort < shrinkEffort; i++ {
		for item := len(*list(&e.moves[i])) - 1; item >= 0 && i < len(e.moves) && e.effort < shrinkEffort; item-- {
			moves := slices.Clone(e.moves)
			*list(&moves[i]) = slices.Delete(slices.Clone(*list(&moves[i])), item, item+1)
			e.try(moves)
		}
	}
}

// try keeps the moves if they still fail in the same way, cut at the tick where they do.
func (e *Example) try(moves []move) (kept bool) {
	if len(moves) == 0 {
		return false
	}
	e.effort += (1 + len(moves)) * len(e.file.Agents) * (1 + len(e.file.Tree.Nodes)/32)
	moves[0].resets, moves[0].resetAnswers = nil, nil // a new agent has nothing to reset
	ticks := e.failsAt(moves)
	if kept = ticks == len(moves) || ticks > 0 && e.mayShorten; kept {
		e.moves = moves[:ticks]
	}
	return kept
}

// failsAt returns the tick at which some moves fail in the example's way, or 0.
func (e *Example) failsAt(moves []move) int {
	outcome := run.Scenario(e.scenario(moves), run.Options{})
	w := outcome.World
	switch {
	case outcome.Failure == nil, (w.Fault == nil) != (e.invariant != nil), w.Fault != nil && w.Fault.Pos != e.fault:
		return 0
	case w.IsReset: // the fault is in the reset before the next tick
		return int(w.Ticks) + 1
	}
	return max(1, int(w.Ticks))
}
