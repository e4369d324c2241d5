package explore

import (
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
)

// A loose input is forgotten at every merge point, so a tick that reads it again chooses it again. Ticks then
// merge whatever they have read. A real run is one in which each choice is the same, so none is lost.
// That holds only if nothing writes the input.
//
// A loose input goes back to its first value, even one that is not declared. A move can then always leave it
// there, where a real run can only until it first changes.

// looseInput is what a stepper knows of one.
type looseInput struct {
	isLoose    bool
	first      expr.Value
	chosenIn   int // the number of the last move that chose it, from 1
	choice     int // in that move
	wasChanged bool
}

// canBeLoose leaves out the inputs that would gain nothing, and those that would mostly give false runs.
// It must leave out those that an aggregate reads, as a crowd keeps its total for the whole tick.
func (g *group) canBeLoose(in *input) bool {
	if !g.uses(LooseInputs) || !in.isLazy || in.readAnywhere || g.file.TreeWrites(in.Var) {
		return false
	}
	effects := slices.Concat(effectsOf(allScripts(g.setup), allHooks...), g.file.World)
	isInEffect := slices.ContainsFunc(effects, func(e *expr.Effect) bool {
		return e.Target == in.Var || !g.cone.skips(e) && len(viewsOf(in.Var, []*expr.Expr{e.Expr})) > 0
	})
	return !isInEffect && (!in.isReadOnce || !in.declared[in.Var.First])
}

func (s *stepper) noteLooseChoice(in *agentInput, choice int) {
	isLeft := choice == len(in.choices)
	isAnother := in.chosenIn == s.moves && in.choice != choice
	s.noteLoose(in.item, isAnother || isLeft && in.wasChanged)
	in.chosenIn = s.moves
	in.choice = choice
	in.wasChanged = in.wasChanged || !isLeft
}
