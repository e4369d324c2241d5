package cannotfail

import (
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

func (c *checker) checkInvariants(w *world) {
	w.finish()
	for _, inv := range c.file.Invariants {
		for _, e := range inv.Exprs() {
			c.checkQuestions(e, w)
			c.checkRootHalted(e)
		}
		c.checkConstant(inv, inv.Always, true, w)
		c.checkConstant(inv, inv.Never, false, w)
		c.checkConstant(inv, inv.Eventually, true, w)
	}
}

// checkRootHalted warns of an invariant that asks whether the root was halted.
func (c *checker) checkRootHalted(e *expr.Expr) {
	const root = 0
	if slices.ContainsFunc(c.tree.Nodes[root].Code, func(code shape.Code) bool { return code.IsCondition }) {
		return // a _while halts its own node
	}
	for _, asked := range e.Asked {
		if asked.Question == expr.AskHalted && slices.Equal(asked.Nodes, []int{root}) {
			const why = "only a reset halts the root, and invariants are not checked after one"
			c.warnings.Addf(asked.Pos(), "%s is never true here, so it checks nothing: %s", asked.Text, why)
		}
	}
}

// checkConstant warns if an expression, which may be nil, always has the value with which its invariant passes.
// It goes by the variables that never change.
func (c *checker) checkConstant(inv *scenario.Invariant, e *expr.Expr, passing bool, w *world) {
	if e == nil {
		return
	}
	value, isConstant := e.Decided(c.file.FirstValues(), w.isFixed)
	if !isConstant || value != passing {
		return
	}
	const text = "the invariant '%s' checks nothing: this is always %t%s"
	c.warnings.Addf(e.Pos, text, source.Printable(inv.Name), value, asNothingChanges(w.fixedIn(e)))
}
