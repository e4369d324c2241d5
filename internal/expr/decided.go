package expr

import (
	"github.com/rehearse/rehearse/internal/source"
)

// This file works out what is known of an expression before any run, to find checks that cannot fail.

// Asked is one question about nodes in an expression.
type Asked struct {
	Query
	Agent int    // the one that it is put to, Self, or Each
	Text  string // as in running("chase")
	Name  string // the name or path that it is about
	Pos   func() source.Pos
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
		if other.reads != readsNothing || other.typ != String {
			return
		}
		words = append(words, other.text(new(Env)))
	}
	t.status.Statuses = words
}

// IsConstant reports whether the expression reads nothing.
func (e *Expr) IsConstant() bool { return e.root.reads == readsNothing }

// Decided returns a condition's value, if the variables that fixed accepts settle it, whatever
// the clock, the nodes and the other variables are. Env gives the fixed variables' values.
func (e *Expr) Decided(env Env, fixed func(*Var) bool) (holds, decided bool) {
	return e.DecidedForRole(anyRole, env, fixed)
}

// DecidedForRole is Decided for the agents of one role. It also knows the answers about nodes that their tree lacks.
func (e *Expr) DecidedForRole(role int, env Env, fixed func(*Var) bool) (holds, decided bool) {
	env.Nodes = noNodes{role: role}
	env.Scene = nil
	if !e.root.isDecided(&env, fixed) {
		return false, false
	}
	holds = e.root.test(&env)
	return holds, env.Err == nil
}

// anyRole stands for a role that is not known.
const anyRole = -1

// noNodes answers every question with a zero value. That is right for a node that its role's tree lacks,
// and Decided uses it elsewhere only where the answers cannot change the result.
type noNodes struct{ role int }

// decidedIfLacking is the rule for a question that is put to the agent itself.
func decidedIfLacking(nodes Nodes) func(*Env, func(*Var) bool) bool {
	return func(env *Env, _ func(*Var) bool) bool {
		role := env.Nodes.(noNodes).role
		return role != anyRole && len(nodes.In(role)) == 0
	}
}

func (noNodes) Ask(q Query) Value { return Value{Type: questionTypes[q.Question]} }

func (t term) isDecided(env *Env, fixed func(*Var) bool) bool {
	return t.decided != nil && t.decided(env, fixed)
}

// allDecided is the rule for most operators: they are decided if every operand is.
func allDecided(operands []term) func(*Env, func(*Var) bool) bool {
	return func(env *Env, fixed func(*Var) bool) bool {
		for _, t := range operands {
			if !t.isDecided(env, fixed) {
				return false
			}
		}
		return true
	}
}

// decidedBy is for an operator that one operand can settle, as false settles an 'and'.
// The term is decided if both operands are, or if a is known to be aSettles, or b to be bSettles.
func (t term) decidedBy(a term, aSettles bool, b term, bSettles bool) term {
	t.decided = func(env *Env, fixed func(*Var) bool) bool {
		aDecided := a.isDecided(env, fixed)
		bDecided := b.isDecided(env, fixed)
		switch {
		case aDecided && bDecided:
			return true
		case aDecided:
			return a.test(env) == aSettles
		case bDecided:
			return b.test(env) == bSettles
		default:
			return false
		}
	}
	return t
}
