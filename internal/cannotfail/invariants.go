package cannotfail

import (
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

func (c *checker) invariants(w *world) {
	w.finish()
	for _, inv := range c.file.Invariants {
		for _, e := range inv.Exprs() {
			c.questions(e, w)
			c.rootHalts(e)
		}
		c.decided(inv, inv.Always, true, w)
		c.decided(inv, inv.Never, false, w)
		c.decided(inv, inv.Eventually, true, w)
	}
}

func (c *checker) rootHalts(e *expr.Expr) {
	for _, asked := range e.Asked {
		if asked.Question == expr.AskHalted && slices.Equal(asked.Nodes, []int{0}) {
			const why = "only a reset halts the root, and invariants are not checked after one"
			c.warnings.Addf(asked.Pos(), "%s is never true here, so it checks nothing: %s", asked.Text, why)
		}
	}
}

// decided warns of an expression that the variables which never change hold at its harmless value.
func (c *checker) decided(inv *scenario.Invariant, e *expr.Expr, harmless bool, w *world) {
	if e == nil {
		return
	}
	holds, decided := e.Decided(c.file.FirstValues(), w.isFixed)
	if !decided || holds != harmless {
		return
	}
	why := asNothingChanges(w.fixedIn(e))
	c.warnings.Addf(e.Pos, "the invariant '%s' checks nothing: this is always %t%s", source.Printable(inv.Name), holds, why)
}
