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
		if inv.Possibly != nil { // one that can never be true fails, so only the reverse is news
			c.checkConstant(inv, inv.Possibly, true, w)
			continue
		}
		for _, e := range inv.Exprs() {
			c.checkQuestions(e, scenario.Every, w)
			c.checkRootHalted(e)
		}
		c.checkConstant(inv, inv.Always, true, w)
		c.checkConstant(inv, inv.Never, false, w)
		c.checkConstant(inv, inv.Eventually, true, w)
	}
}

// checkRootHalted warns of an invariant that asks whether the root was halted.
func (c *checker) checkRootHalted(e *expr.Expr) {
	for _, asked := range e.Asked {
		if asked.Question == expr.AskHalted && c.meansOnlyPlainRoots(asked.Nodes) {
			const why = "only a reset halts the root, and invariants are not checked after one"
			c.warnings.Addf(asked.Pos(), "%s is never true here, so it checks nothing: %s", asked.Text, why)
		}
	}
}

// meansOnlyPlainRoots reports whether some nodes are all roots that have no _while, which halts its own node.
func (c *checker) meansOnlyPlainRoots(nodes expr.Nodes) bool {
	const root = 0
	isCondition := func(code shape.Code) bool { return code.IsCondition }
	return !slices.ContainsFunc(c.file.Roles, func(role *scenario.Role) bool {
		return slices.ContainsFunc(nodes.In(role.Number), func(node int) bool {
			return node != root || slices.ContainsFunc(role.Tree.Nodes[root].Code, isCondition)
		})
	})
}

// checkConstant warns if an expression, which may be nil, always has the value with which its invariant passes.
// It goes by the variables that never change.
func (c *checker) checkConstant(inv *scenario.Invariant, e *expr.Expr, passing bool, w *world) {
	if e == nil {
		return
	}
	value, isConstant := e.Decided(c.file.FirstValues(), w.isFixed)
	var why string
	switch {
	case isConstant && value == passing:
		why = asNothingChanges(w.fixedIn(e))
	case c.mixesTrees(e, passing):
		why = asTreesAreMixed
	default:
		return
	}
	const text = "the invariant '%s' checks nothing: this is always %t%s"
	c.warnings.Addf(e.Pos, text, source.Printable(inv.Name), passing, why)
}
