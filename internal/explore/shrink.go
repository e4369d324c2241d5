package explore

import (
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
)

// shrinkEffort bounds shrinking in ticks of a small tree, and not in time, so that its result is the same everywhere.
const shrinkEffort = 2_000_000

// shrink drops the ticks, the resets and then the changes that the example can do without.
func (e *Example) shrink(ticksToo bool) {
	dropMoves := func() {
		if ticksToo {
			e.inChunks(func(from, to int) []move { return slices.Concat(e.moves[:from], e.moves[to:]) })
		}
		e.inChunks(e.withoutResets)
	}
	dropMoves()
	dt := e.defaultDt()
	e.simplify(func(m move) bool { return len(m.sets) > 0 }, func(m *move) { m.sets = nil })
	e.simplify(func(m move) bool { return len(m.answers) > 0 }, func(m *move) { m.answers = nil })
	e.simplify(func(m move) bool { return !m.isReset && m.dt != dt }, func(m *move) { m.dt = dt })
	dropEach(e, func(m *move) *[]scenario.Assignment { return &m.sets })
	dropEach(e, func(m *move) *[]answer { return &m.answers })
	dropMoves()
}

// withoutResets returns the moves without the resets in a stretch of them, or nil if it has none.
func (e *Example) withoutResets(from, to int) []move {
	ticks := slices.DeleteFunc(slices.Clone(e.moves[from:to]), func(m move) bool { return m.isReset })
	if len(ticks) == to-from {
		return nil
	}
	return slices.Concat(e.moves[:from], ticks, e.moves[to:])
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

// try keeps the moves if they still fail in the same way, cut at the move where they do.
func (e *Example) try(moves []move) (kept bool) {
	if len(moves) == 0 {
		return false
	}
	failing := moves[:e.failsAfter(moves)]
	if len(failing) == 0 || !e.mayShorten && ticksOf(failing) < ticksOf(moves) {
		return false
	}
	e.moves = failing
	return true
}

// failsAfter returns how many of some moves it takes to fail in the example's way, or 0.
func (e *Example) failsAfter(moves []move) int {
	const entriesPerTick = 32 // of the log: a tick that loops costs as much as many
	made := 0
	count := func(w *sim.World) {
		made += movesIn(w)
		e.effort += len(w.Log) / entriesPerTick
	}
	e.effort += (1 + len(moves)) * len(e.file.Agents) * (1 + len(e.file.Tree.Nodes)/32)
	outcome := run.Scenario(e.scenario(moves), run.Options{Watchers: []func(*sim.World){count}})
	fault := outcome.World.Fault
	switch {
	case outcome.Failure == nil:
		return 0
	case e.invariant != nil && fault != nil:
		return 0
	case e.invariant == nil && (fault == nil || fault.Pos != e.fault):
		return 0
	}
	return made
}

// movesIn returns how many moves the last beat stood for, as one step may reset several agents.
func movesIn(w *sim.World) int {
	resets := 0
	for i := 0; w.IsReset && i < len(w.Log); i++ {
		if w.Log[i].Kind == sim.WasReset {
			resets++
		}
	}
	return max(1, resets)
}
