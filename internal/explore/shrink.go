package explore

import (
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
)

// shrinkEffort bounds shrinking in ticks replayed, and not in time, so that its result is the same everywhere.
const shrinkEffort = 1_000_000

// shrink drops the ticks, and then the changes, that the example can do without.
func (e *Example) shrink(ticksToo bool) {
	if ticksToo {
		e.inChunks(func(moves []move, from, to int) []move { return slices.Delete(moves, from, to) })
	}
	for _, simplify := range []func(*move){
		func(m *move) { m.resets, m.resetAnswers = nil, nil },
		func(m *move) { m.sets = nil },
		func(m *move) { m.answers, m.resetAnswers = nil, nil },
		func(m *move) { m.dt = e.defaultDt() },
	} {
		e.inChunks(func(moves []move, from, to int) []move {
			for i := from; i < to; i++ {
				simplify(&moves[i])
			}
			return moves
		})
	}
	dropEach(e, func(m *move) *[]int { return &m.resets })
	dropEach(e, func(m *move) *[]scenario.Assignment { return &m.sets })
	dropEach(e, func(m *move) *[]answer { return &m.answers })
	dropEach(e, func(m *move) *[]answer { return &m.resetAnswers })
	if ticksToo {
		e.inChunks(func(moves []move, from, to int) []move { return slices.Delete(moves, from, to) })
	}
}

// defaultDt is the file's step, if a search may choose it.
func (e *Example) defaultDt() time.Duration {
	if slices.Contains(e.file.Explore.Dts, e.file.Dt) {
		return e.file.Dt
	}
	return e.file.Explore.Dts[0]
}

// inChunks tries an edit on the whole example, then on halves, and so on down to single ticks.
func (e *Example) inChunks(edit func(moves []move, from, to int) []move) {
	for size := len(e.moves); size > 0; size /= 2 {
		for from := 0; from < len(e.moves) && e.effort < shrinkEffort; {
			before := len(e.moves)
			if e.try(edit(slices.Clone(e.moves), from, min(from+size, before))); len(e.moves) == before {
				from += size
			}
		}
	}
}

func dropEach[T any](e *Example, list func(*move) *[]T) {
	for i := 0; i < len(e.moves); i++ {
		for item := len(*list(&e.moves[i])) - 1; item >= 0 && i < len(e.moves) && e.effort < shrinkEffort; item-- {
			moves := slices.Clone(e.moves)
			*list(&moves[i]) = slices.Delete(slices.Clone(*list(&moves[i])), item, item+1)
			e.try(moves)
		}
	}
}

// try keeps the moves if they still fail in the same way, cut at the tick where they do.
func (e *Example) try(moves []move) {
	e.effort += (1 + len(moves)) * len(e.file.Agents)
	if len(moves) == 0 {
		return
	}
	moves[0].resets, moves[0].resetAnswers = nil, nil // a new agent has nothing to reset
	outcome := run.Scenario(e.scenario(moves), run.Options{})
	w := outcome.World
	if outcome.Failure == nil || (w.Fault == nil) != (e.invariant != nil) {
		return
	}
	ticks := int(w.Ticks)
	if w.IsReset { // the fault is in the reset before the next tick
		ticks++
	}
	e.moves = moves[:max(1, ticks)]
}
