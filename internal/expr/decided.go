package expr

import (
	"slices"

	"github.com/rehearse/rehearse/internal/source"
)

// What can be told of an expression without running anything, to find checks that cannot fail.

// Asked is one question about nodes in an expression.
type Asked struct {
	Query
	Text string // as in running("chase")
	Name string // the name or path that it is about
	Pos  func() source.Pos
	// Statuses is the words that a status() is tested for. It is nil unless they are all constants.
	Statuses []string
}

// noteCompared records what a call of status() is tested for.
func (c *compiler) noteCompared(t term, others ...term) {
	if t.status == nil || c.failed {
		return
	}
	var words []string
	for _, other := range others {
		if other.reach != reachNone || other.typ != String {
			return
		}
		words = append(words, other.text(new(Env)))
	}
	t.status.Statuses = words
}

// IsConstant reports whether the expression reads nothing.
func (e *Expr) IsConstant() bool { return e.root.reach == reachNone }

// Decided returns a condition's value, if the variables that fixed accepts settle it, whatever
// the clock, the nodes and the other variables are. Env gives the fixed variables' values.
func (e *Expr) Decided(env Env, fixed func(*Var) bool) (holds, decided bool) {
	env.Nodes = noNodes{}
	if !e.root.isDecided(&env, fixed) {
		return false, false
	}
	holds = e.root.test(&env)
	return holds, env.Err == nil
}

// noNodes answers the questions whose answers make no difference.
type noNodes struct{}

func (noNodes) Ask(q Query) Value { return Value{Type: questionTypes[q.Question]} }

func (t term) isDecided(env *Env, fixed func(*Var) bool) bool {
	return t.decided != nil && t.decided(env, fixed)
}

func allDecided(operands []term) func(*Env, func(*Var) bool) bool {
	return func(env *Env, fixed func(*Var) bool) bool {
		return !slices.ContainsFunc(operands, func(t term) bool { return !t.isDecided(env, fixed) })
	}
}

// decidedBy is for an operator that one operand can settle, as false settles an 'and'.
func (t term) decidedBy(a term, aSettles bool, b term, bSettles bool) term {
	t.decided = func(env *Env, fixed func(*Var) bool) bool {
		aDecided := a.isDecided(env, fixed)
		bDecided := b.isDecided(env, fixed)
		return aDecided && bDecided || aDecided && a.test(env) == aSettles || bDecided && b.test(env) == bSettles
	}
	return t
}
