package cannotfail

import (
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// checkScenario weighs each step's checks against the scripts and forced answers so far.
func (c *checker) checkScenario(sc *scenario.Scenario) {
	w := newWorld(c.file)
	w.addSetup(sc.Setup)
	for _, step := range sc.Steps {
		w.addStep(sc.Setup, step)
		c.checkStep(step, w)
	}
}

func (c *checker) checkStep(step *scenario.Step, w *world) {
	for _, pos := range step.EmptyChecks {
		c.warnings.Addf(pos, "this is empty, so it checks nothing")
	}
	if step.Until != nil {
		c.checkCondition(step.Until, w)
	}
	for _, check := range step.Checks {
		if check.That != nil {
			c.checkCondition(check.That, w)
		}
	}
	// Beside other checks an empty list is only thorough, and misleads no one.
	onlyEmptyLists := len(step.Checks) > 0 && !slices.ContainsFunc(step.Checks, saysMoreThanNoAction)
	if onlyEmptyLists && !c.anyActionRuns(w) {
		check := step.Checks[0]
		const text = "'%v: []' checks nothing: the scripts of all actions answer at once, so none runs or is halted"
		c.warnings.Addf(check.Pos, text, check.Kind)
	}
}

func (c *checker) checkCondition(e *expr.Expr, w *world) {
	if e.IsConstant() && e.Holds(new(expr.Env)) {
		c.warnings.Addf(e.Pos, "this is always true, so it checks nothing")
	}
	c.checkQuestions(e, w)
}

// saysMoreThanNoAction reports whether a check says more than that no action runs, or is halted.
func saysMoreThanNoAction(check scenario.Check) bool {
	listsActions := check.Kind == scenario.CheckRunning || check.Kind == scenario.CheckHalted
	return !listsActions || len(check.Words) > 0
}

func (c *checker) anyActionRuns(w *world) bool {
	for node := range c.tree.Nodes {
		if c.tree.Nodes[node].Kind == shape.Action && w.answers[node].Has(shape.CanRun) {
			return true
		}
	}
	return false
}
