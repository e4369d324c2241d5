package explore

import (
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
)

// maxShrinkEffort bounds shrinking. It is in ticks of a small tree, and not in time,
// so that the result is the same on every machine.
const maxShrinkEffort = 2_000_000

func (e *Example) hasEffortLeft() bool { return e.effort < maxShrinkEffort }

// shrink drops the moves, changes and forced answers that the example can do without.
// It only drops choices or puts a declared step in their place, and it replays each edit before it keeps it.
func (e *Example) shrink(dropTicks bool) {
	e.dropMoves(dropTicks)

	dt := e.defaultDt()
	e.simplify(func(m Move) bool { return len(m.Sets) > 0 }, func(m *Move) { m.Sets = nil })
	e.simplify(func(m Move) bool { return len(m.Calls) > 0 }, func(m *Move) { m.Calls = nil })
	e.simplify(func(m Move) bool { return len(m.Answers) > 0 }, func(m *Move) { m.Answers = nil })
	e.simplify(func(m Move) bool { return !m.IsReset && m.Dt != dt }, func(m *Move) { m.Dt = dt })
	dropEach(e, func(m *Move) *[]scenario.Assignment { return &m.Sets })
	dropEach(e, func(m *Move) *[]scenario.Call { return &m.Calls })
	dropEach(e, func(m *Move) *[]Answer { return &m.Answers })

	e.dropMoves(dropTicks) // with fewer changes, more moves may be needless
}

func (e *Example) dropMoves(dropTicks bool) {
	if dropTicks {
		e.editInChunks(func(from, to int) []Move { return slices.Concat(e.moves[:from], e.moves[to:]) })
	}
	e.editInChunks(e.withoutResets)
}

// withoutResets returns the moves without the resets in a chunk of them, or nil if it has none.
func (e *Example) withoutResets(from, to int) []Move {
	ticks := slices.DeleteFunc(slices.Clone(e.moves[from:to]), func(m Move) bool { return m.IsReset })
	if len(ticks) == to-from {
		return nil
	}
	return slices.Concat(e.moves[:from], ticks, e.moves[to:])
}

// simplify tries an edit on each chunk of moves in which some move needs it.
func (e *Example) simplify(needsEdit func(Move) bool, edit func(*Move)) {
	e.editInChunks(func(from, to int) []Move {
		if !slices.ContainsFunc(e.moves[from:to], needsEdit) {
			return nil
		}
		moves := slices.Clone(e.moves)
		for i := from; i < to; i++ {
			edit(&moves[i])
		}
		return moves
	})
}

// defaultDt is the file's step if a search may choose it, and otherwise the first that it may.
func (e *Example) defaultDt() time.Duration {
	if slices.Contains(e.file.Explore.Dts, e.file.Dt) {
		return e.file.Dt
	}
	return e.file.Explore.Dts[0]
}

// editInChunks tries an edit on the whole example, then on halves, and so on down to single moves.
// The edit returns all the moves with one chunk of them changed, or nil if it has nothing to change.
func (e *Example) editInChunks(edit func(from, to int) []Move) {
	for size := len(e.moves); size > 0; size /= 2 {
		from := 0
		for from < len(e.moves) && e.hasEffortLeft() {
			before := len(e.moves)
			to := min(from+size, before)
			e.adoptIfFails(edit(from, to))
			if len(e.moves) == before { // otherwise later moves have taken the chunk's place
				from += size
			}
		}
	}
}

// mostToDropSingly is far fewer than the answers of a tick that spins.
const mostToDropSingly = 256

// dropEach tries to drop each item of one of the lists of each move, the last item first.
func dropEach[T any](e *Example, listOf func(*Move) *[]T) {
	// An edit that is kept may make the example fail sooner, and so cut off the move at hand.
	canEdit := func(i int) bool { return i < len(e.moves) && e.hasEffortLeft() }
	for i := 0; canEdit(i); i++ {
		items := len(*listOf(&e.moves[i]))
		if items > mostToDropSingly {
			continue
		}
		for item := items - 1; item >= 0 && canEdit(i); item-- {
			moves := slices.Clone(e.moves)
			list := listOf(&moves[i])
			*list = slices.Delete(slices.Clone(*list), item, item+1)
			e.adoptIfFails(moves)
		}
	}
}

// adoptIfFails makes some moves the example's if they fail in its way. It cuts off those after the failure.
func (e *Example) adoptIfFails(moves []Move) (adopted bool) {
	if len(moves) == 0 {
		return false
	}
	failing := moves[:e.movesToFail(moves)]
	if len(failing) == 0 {
		return false
	}
	if !e.mayShorten && ticksOf(failing) < ticksOf(moves) {
		return false
	}
	e.moves = failing
	return true
}

// movesToFail runs some moves, and returns how many it takes to fail in the example's way, or 0 if they do not.
func (e *Example) movesToFail(moves []Move) int {
	// A big tree, or a tick that loops and so has a long log, takes the effort of many ticks.
	const nodesPerTick = 32
	const entriesPerTick = 32
	effortPerMove := len(e.file.Agents) + e.file.AgentNodes()/nodesPerTick
	e.effort += (1 + len(moves)) * effortPerMove

	made := 0
	madeWhenMet := 0
	isDeclared := true
	watch := func(w *sim.World) {
		made += movesIn(w)
		e.effort += len(w.Log) / entriesPerTick
		if madeWhenMet == 0 {
			isDeclared = isDeclared && hasOnlyListedAnswers(w)
		}
		if madeWhenMet == 0 && e.isMetIn(w) {
			madeWhenMet = made
		}
	}
	outcome := run.Scenario(e.scenarioOf(moves), run.Options{Watchers: []func(*sim.World){watch}})
	switch {
	case !isDeclared:
		return 0
	case e.kind == meets:
		return madeWhenMet
	case e.isSameFailure(outcome):
		return made
	default:
		return 0
	}
}

// hasOnlyListedAnswers reports whether the last beat kept to the answers that 'free' lists.
// A leaf whose forced answer has been dropped answers by its script, which may give any.
func hasOnlyListedAnswers(w *sim.World) bool {
	explore := &w.File.Explore
	return len(explore.Limited) == 0 || !slices.ContainsFunc(w.Log, func(e sim.Entry) bool {
		listed := explore.Free[w.Agents[e.Agent].Role.Number][e.Node]
		return e.Kind == sim.Called && listed != 0 && !listed.Has(e.Status.Outcome())
	})
}

func (e *Example) isMetIn(w *sim.World) bool {
	return e.kind == meets && slices.ContainsFunc(w.Met, func(m sim.Meeting) bool {
		return m.Agent.Index == e.agent || !e.invariant.ReadsSelf()
	})
}

// isSameFailure reports whether a run of the example's scenario broke its invariant or, if it has none, hit its fault.
func (e *Example) isSameFailure(outcome run.Outcome) bool {
	if outcome.Failure == nil {
		return false
	}
	fault := outcome.World.Fault
	if e.invariant != nil {
		return fault == nil // the scenario checks nothing but that invariant
	}
	return fault != nil && fault.Pos == e.faultPos
}

// movesIn returns how many moves the last beat stood for, as one step may reset several agents.
func movesIn(w *sim.World) int {
	if !w.IsReset {
		return 1
	}
	resets := 0
	for _, e := range w.Log {
		if e.Kind == sim.WasReset {
			resets++
		}
	}
	return max(1, resets)
}
