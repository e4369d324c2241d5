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
		c.checkCondition(step.Until, scenario.Every, w)
	}
	for _, check := range step.Checks {
		if check.That != nil {
			c.checkCondition(check.That, check.Agents, w)
		}
	}
	// Beside other checks an empty list is only thorough, and misleads no one.
	onlyEmptyLists := len(step.Checks) > 0 && !slices.ContainsFunc(step.Checks, saysMoreThanNoAction)
	mayRunAction := func(check scenario.Check) bool {
		return slices.ContainsFunc(w.rolesOf(check.Agents), (*roleWorld).anyActionRuns)
	}
	if onlyEmptyLists && !slices.ContainsFunc(step.Checks, mayRunAction) {
		check := step.Checks[0]
		const text = "'%v: []' checks nothing: the scripts of all actions answer at once, so none runs or is halted"
		c.warnings.Addf(check.Pos, text, check.Kind)
	}
}

func (c *checker) checkCondition(e *expr.Expr, agents scenario.Agents, w *world) {
	if e.IsConstant() && e.Holds(new(expr.Env)) {
		c.warnings.Addf(e.Pos, "this is always true, so it checks nothing")
	} else if c.mixesTrees(e, true) {
		c.warnings.Addf(e.Pos, "this checks nothing: it is always true%s", asTreesAreMixed)
	}
	c.checkQuestions(e, agents, w)
}

// saysMoreThanNoAction reports whether a check says more than that no action runs, or is halted.
func saysMoreThanNoAction(check scenario.Check) bool {
	listsActions := check.Kind == scenario.CheckRunning || check.Kind == scenario.CheckHalted
	return !listsActions || len(check.Words) > 0
}

func (w *roleWorld) anyActionRuns() bool {
	for node := range w.tree.Nodes {
		if w.tree.Nodes[node].Kind == shape.Action && w.answers[node].Has(shape.CanRun) {
			return true
		}
	}
	return false
}
