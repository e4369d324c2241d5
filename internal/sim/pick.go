package sim

import (
	"math"
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// Choose is part of shape.PickingHost. A forced child uses up an item of the script's list, as a forced answer does.
func (a *Agent) Choose(node int) int {
	a.culprit = int32(node)
	script := a.Script(node)
	child, forced := a.imposedChild(node, func(int) bool { return true })
	if !forced {
		child = a.scriptedChild(script, node)
	}
	if script != nil && len(script.Picks) > 1 {
		a.advance(node, len(script.Picks), script.Cycle)
	}
	a.logPick(node, child, forced)
	return child
}

// Pick is part of shape.PickingHost.
func (a *Agent) Pick(node, drawn int, isOpen func(child int) bool) int {
	child, forced := a.imposedChild(node, isOpen)
	if !forced {
		child = drawn
	}
	a.logPick(node, child, forced)
	return child
}

// imposedChild returns the child that a step forces or a search chooses, if there is one.
// It uses up a forced child, and before it any that are not open.
func (a *Agent) imposedChild(node int, isOpen func(child int) bool) (child int, imposed bool) {
	for i := range a.forces() {
		force := &a.extra.forced[i]
		for len(force.Picks) > 0 && slices.Contains(force.Nodes, node) {
			child = force.Picks[0]
			force.Picks = force.Picks[1:]
			if isOpen(child) {
				return child, true
			}
		}
	}
	if a.world.ChooseChild == nil {
		return 0, false
	}
	var among []int
	for child := range a.Tree.Nodes[node].Children {
		if isOpen(child) {
			among = append(among, child)
		}
	}
	return a.world.ChooseChild(a, node, among), true
}

// scriptedChild is the child that a choice's script numbers. With a script that numbers none, it is the first.
func (a *Agent) scriptedChild(s *scenario.Script, node int) int {
	switch {
	case s != nil && s.PickExpr != nil:
		return a.workOutChild(s.PickExpr, node)
	case s != nil && len(s.Picks) > 0:
		return s.Picks[a.extras().nextAnswer[a.Role.Scripting.ScriptOf[node]]]
	default:
		return 0
	}
}

func (a *Agent) workOutChild(pick *expr.Expr, node int) int {
	n := &a.Tree.Nodes[node]
	number := pick.Number(&a.Env)
	if number == math.Trunc(number) && number >= 0 && number < float64(len(n.Children)) {
		return int(number)
	}
	if a.Env.Err == nil {
		const text = "%s has no child %v%s"
		a.Env.Err = source.Errorf(pick.Pos, text, source.Printable(n.Label), expr.OfNumber(number), pick.With(a.Env))
	}
	return 0
}

func (a *Agent) logPick(node, child int, forced bool) {
	e := a.log(Picked, node)
	e.Ref = int32(child)
	e.Forced = forced
}
