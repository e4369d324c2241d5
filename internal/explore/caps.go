package explore

import (
	"math"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
)

// A counter that only rises, and is only compared with constants, acts alike at all values above the greatest
// of them: each comparison gives the same result there, and the counter stays there until an effect replaces it.
// So a state key holds one value for them all. The same goes for a counter that only falls.

// span is the least and the greatest constant that a number is compared with.
type span struct{ low, high float64 }

var wholeSpan = span{low: math.Inf(-1), high: math.Inf(1)}

func (g *group) spanOf(use *expr.Use) span {
	if !g.uses(Caps) {
		return wholeSpan
	}
	return span{low: use.Low, high: use.High}
}

func (s span) with(other span) span { return span{min(s.low, other.low), max(s.high, other.high)} }

// above returns a number that is greater than x, if there is one.
func above(x float64) float64 { return max(math.Floor(x)+1, math.Nextafter(x, math.Inf(1))) }

// countAbove returns a count of units that is greater than x, or the greatest count of all. It is at least 1.
func countAbove[T time.Duration | int64](x float64, unit T) T {
	const farBelowOverflow = 1 << 40
	if x >= farBelowOverflow {
		return math.MaxInt64
	}
	return T(max(1, above(x))) * unit
}

// keyPlan says what the group's state keys must hold for the sake of its expressions.
func (g *group) keyPlan() *sim.KeyPlan {
	plan := new(sim.KeyPlan)
	for _, role := range g.file.Roles {
		plan.Roles = append(plan.Roles, g.newRolePlan(role))
	}
	spans := map[*expr.Var]span{}
	for _, e := range slices.Concat(g.cone.exprs, exprsOf(g.invariants)) {
		// The world's effects run only once the next tick has its own dt.
		plan.HasDt = plan.HasDt || e.UsesDt && !isOfWorld(g.file, e)
		for _, use := range e.Uses {
			includeUse(plan, spans, use, g.spanOf(use))
		}
	}
	for _, v := range g.file.Vars {
		if g.cone.vars[v] {
			plan.Vars = append(plan.Vars, g.keep(v, spans))
		}
	}
	return plan
}

// includeUse notes what a variable, a question about a node, or the clock is compared with.
func includeUse(plan *sim.KeyPlan, spans map[*expr.Var]span, use *expr.Use, compared span) {
	switch {
	case use.Var != nil:
		if known, is := spans[use.Var]; is {
			compared = compared.with(known)
		}
		spans[use.Var] = compared
	case use.Query != nil:
		includeQuery(plan, *use.Query, compared)
	default:
		plan.MaxNow = max(plan.MaxNow, countAbove(compared.high, time.Millisecond))
	}
}

func (g *group) newRolePlan(role *scenario.Role) sim.RolePlan {
	plan := blankRolePlan(role)
	copy(plan.Imposed, g.cone.still[role.Number])
	for node, free := range g.file.Explore.Free[role.Number] {
		plan.Imposed[node] = plan.Imposed[node] || free != 0
	}
	return plan
}

func blankRolePlan(role *scenario.Role) sim.RolePlan {
	nodes := len(role.Tree.Nodes)
	return sim.RolePlan{
		MaxAge:    make([]time.Duration, nodes),
		MaxStarts: make([]int64, nodes),
		Imposed:   make([]bool, nodes),
	}
}

func isOfWorld(file *scenario.File, e *expr.Expr) bool {
	return slices.ContainsFunc(file.World, func(effect *expr.Effect) bool { return effect.Expr == e })
}

// includeQuery caps each node by itself. The answer for several is their sum or their greatest,
// which is beyond the span as soon as one of them is.
func includeQuery(plan *sim.KeyPlan, query expr.Query, compared span) {
	if query.Question.IsAboutLastTick() {
		plan.OfLastTick = append(plan.OfLastTick, query)
	}
	for role, nodes := range query.Nodes {
		own := &plan.Roles[role]
		for _, node := range nodes {
			if query.Question == expr.AskStarts {
				own.MaxStarts[node] = max(own.MaxStarts[node], countAbove(compared.high, int64(1)))
			}
			if query.Question == expr.AskRunningFor {
				own.MaxAge[node] = max(own.MaxAge[node], countAbove(compared.high, time.Millisecond))
			}
		}
	}
}

// keep caps a variable if it is a counter, and only expressions can see it.
func (g *group) keep(v *expr.Var, spans map[*expr.Var]span) sim.KeptVar {
	kept := sim.KeptVar{Var: v, Low: wholeSpan.low, High: wholeSpan.high}
	compared, isRead := spans[v]
	if !isRead || v.First.Type != expr.Number || g.isInput(v) || g.isSeenByTree(v) {
		return kept
	}
	hasTrend := func(trend expr.Trend) bool {
		movesSo := func(e *expr.Effect) bool { return e.Target == v && e.Trend == trend }
		return slices.ContainsFunc(g.cone.effects, movesSo)
	}
	if hasTrend(expr.Drifts) {
		return kept
	}
	if !hasTrend(expr.Falls) {
		kept.High = above(compared.high)
	}
	if !hasTrend(expr.Rises) {
		kept.Low = -above(-compared.low)
	}
	return kept
}
