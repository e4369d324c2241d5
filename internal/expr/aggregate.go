package expr

import (
	"math"

	"github.com/expr-lang/expr/ast"

	"github.com/rehearse/rehearse/internal/source"
)

// aggregateNames is the functions that range over the agents.
var aggregateNames = []string{"count", "any", "all", "sum"}

const (
	// maxNesting bounds aggregates within aggregates, as each level multiplies the work.
	maxNesting = 3
	// mostDeciders is how many agents a message names beside an aggregate's value.
	mostDeciders = 4
)

// Aggregate is a call of count, any, all or sum. Each agent has a share, and the call's value follows from their total.
type Aggregate struct {
	// OwnVars is the variables of which a change can alter only the share of the agent that has them.
	OwnVars []*Var
	// CommonVars is those of which a change can alter any share.
	CommonVars []*Var

	share func(*Env) float64
}

// Sum adds up, in order, the shares of the agents from one index up to another.
// It is NaN if one of them cannot be evaluated.
func (a *Aggregate) Sum(scene Scene, from, to int) float64 {
	total := 0.0
	for agent := from; agent < to; agent++ {
		share, err := a.shareOf(scene.Env(agent))
		if err != nil {
			return math.NaN()
		}
		total += share
	}
	return total
}

// shareOf leaves the agent's own error as it was.
func (a *Aggregate) shareOf(env *Env) (float64, *source.Error) {
	earlier := env.Err
	env.Err = nil
	share := a.share(env)
	err := env.Err
	env.Err = earlier
	return share, err
}

// aggregate compiles a call of count, any, all or sum.
func (c *compiler) aggregate(n ast.Node, name string, arg ast.Node) term {
	if len(c.aggregates) == maxNesting {
		return c.fail(n, "count, any, all and sum can be nested only %d deep", maxNesting)
	}
	a := new(Aggregate)
	c.aggregates = append(c.aggregates, a)
	inner := c.aggregated(a, name, arg)
	c.aggregates = c.aggregates[:len(c.aggregates)-1]
	c.noteView(inner)
	c.expr.ReadsOthers = true

	agents := len(c.scope.Agents)
	total := a.totalOf(agents, c.lazyPos(n))
	t := term{typ: Number, number: total, reads: readsMore, decided: inner.decided}
	switch name {
	case "any":
		t.typ = Bool
		t.test = func(env *Env) bool { return total(env) > 0 }
	case "all":
		t.typ = Bool
		t.test = func(env *Env) bool { return total(env) == 0 }
	}
	r := reading{text: name + "(" + source.Brief(arg.String()) + ")", eval: t.eval}
	if name != "sum" {
		r.deciders = func(env *Env) []int { return a.firstWithShare(env, agents) }
	}
	c.addReading(r)
	return t
}

// aggregated compiles the argument of an aggregate, and gives the aggregate its shares.
// In 'all' the agents for which it is false have a share, and in 'count' and 'any' those for which it is true.
func (c *compiler) aggregated(a *Aggregate, name string, arg ast.Node) term {
	role := "the argument of " + name
	if name == "sum" {
		inner := c.operand(arg, Number, role)
		a.share = inner.number
		c.expr.MayFail = true
		return inner
	}
	inner := c.operand(arg, Bool, role)
	counted := name != "all"
	a.share = func(env *Env) float64 { return OfBool(inner.test(env) == counted).Num }
	return inner
}

// totalOf returns the function that gives the total for so many agents. After an error that gives 0.
func (a *Aggregate) totalOf(agents int, pos func() source.Pos) func(*Env) float64 {
	return func(env *Env) float64 {
		if env.Scene == nil {
			return float64(agents) * a.share(env)
		}
		total := env.Scene.Total(a)
		if isFinite(total) {
			return total
		}
		if env.Err == nil {
			env.Err = a.whyNoTotal(env.Scene, agents, pos())
		}
		return 0
	}
}

func (a *Aggregate) whyNoTotal(scene Scene, agents int, pos source.Pos) *source.Error {
	for agent := range agents {
		env := scene.Env(agent)
		if _, err := a.shareOf(env); err != nil {
			return source.Errorf(err.Pos, "for agent %s, %s", source.Printable(env.Agent), err.Message)
		}
	}
	return source.Errorf(pos, "the sum is too large")
}

// firstWithShare lists the first agents whose shares are not 0. It lists one more than a message names.
func (a *Aggregate) firstWithShare(env *Env, agents int) (found []int) {
	if env.Scene == nil || agents == 1 {
		return nil
	}
	for agent := 0; agent < agents && len(found) <= mostDeciders; agent++ {
		share, err := a.shareOf(env.Of(agent))
		if err == nil && share != 0 {
			found = append(found, agent)
		}
	}
	return found
}
