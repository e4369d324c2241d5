package cannotfail

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// checkQuestions warns of each question about nodes that has only one possible answer.
// The expression is evaluated for some agents.
func (c *checker) checkQuestions(e *expr.Expr, agents scenario.Agents, w *world) {
	for _, asked := range e.Asked {
		if c.warnings.Full() {
			return
		}
		constant, needed := constantAnswer(asked)
		roles := w.rolesOf(askedOf(asked, agents))
		if why := c.whyNoneInAny(asked, needed, roles); why != "" {
			c.warnings.Addf(asked.Pos(), "%s %s, so it checks nothing: %s", asked.Text, constant, why)
		}
	}
}

const asTreesAreMixed = ", as it asks each agent about nodes of different trees; " +
	"ask the other agent by its name, or with any()"

// mixesTrees reports whether a condition has a value for every agent, because each one's tree lacks some of its nodes.
func (c *checker) mixesTrees(e *expr.Expr, value bool) bool {
	if len(c.file.Roles) == 1 {
		return false
	}
	first := c.file.FirstValues()
	noneIsFixed := func(*expr.Var) bool { return false }
	if _, isConstant := e.Decided(first, noneIsFixed); isConstant {
		return false
	}
	for _, role := range c.file.Roles {
		holds, decided := e.DecidedForRole(role.Number, first, noneIsFixed)
		if !decided || holds != value {
			return false
		}
	}
	return true
}

// constantAnswer says how a question comes out, unless some node can have one of the needed outcomes.
func constantAnswer(asked *expr.Asked) (constant string, needed shape.Outcomes) {
	switch asked.Question {
	case expr.AskRunning, expr.AskHalted:
		return "is never true", shape.CanRun
	case expr.AskRunningFor:
		return "is always 0", shape.CanRun
	case expr.AskStarts:
		return "is always 0", 0
	case expr.AskCalled:
		return "is never true", 0
	}
	if needed = outcomesNamed(asked.Statuses); needed == 0 {
		return `is always ""`, 0
	}
	return `is never "` + strings.Join(asked.Statuses, `" or "`) + `"`, needed
}

// askedOf returns the agents that a question is put to, in an expression that is evaluated for some.
func askedOf(asked *expr.Asked, agents scenario.Agents) scenario.Agents {
	switch asked.Agent {
	case expr.Self:
		return agents
	case expr.Each:
		return scenario.Every
	}
	return scenario.One(asked.Agent)
}

// whyNoneInAny is whyNone for the nodes that a question means in the trees of some roles.
func (c *checker) whyNoneInAny(asked *expr.Asked, answers shape.Outcomes, roles []*roleWorld) (why string) {
	for _, role := range roles {
		nodes := asked.Nodes.In(role.number)
		if len(nodes) == 0 {
			continue
		}
		reason := c.whyNone(nodes, answers, role)
		if reason == "" {
			return ""
		}
		why = cmp.Or(why, reason)
	}
	return cmp.Or(why, "only the trees of other agents have that node")
}

// outcomesNamed returns the outcomes that some words name. It returns 0 if one is no status,
// such as "", which any node gives when it is not ticked.
func outcomesNamed(words []string) shape.Outcomes {
	var set shape.Outcomes
	for _, word := range words {
		status := shape.ParseStatus(word)
		if status == 0 {
			return 0
		}
		set |= status.Outcome()
	}
	return set
}

// whyNone says why none of some nodes can give any of some answers, or is "" if one may.
func (c *checker) whyNone(nodes []int, answers shape.Outcomes, w *roleWorld) (why string) {
	for _, node := range nodes {
		for status := shape.Success; status <= shape.Skipped; status++ {
			if !answers.Has(status.Outcome()) {
				continue
			}
			reason := c.whyNever(node, status, w)
			if reason == "" {
				return ""
			}
			why = cmp.Or(why, reason)
		}
	}
	return why
}

// whyNever says why a node's type or script rules out an answer, or is "".
// It does not count the rest of the tree as a reason, since a check is there to test that.
func (c *checker) whyNever(node int, status shape.Status, w *roleWorld) string {
	n := &w.tree.Nodes[node]
	label := source.Printable(n.Label)
	switch {
	case n.Kind == shape.Condition && status == shape.Running:
		return label + " is a condition, which never runs"
	case len(n.Code) > 0 && n.Can.Has(status.Outcome()) && status != shape.Running:
		return "" // a condition may answer in its place
	case n.Never == status, n.IsLeaf() && status == shape.Skipped:
		return fmt.Sprintf("no node of its type answers %v", status)
	case n.IsLeaf() && w.answers[node] != 0 && !w.answers[node].Has(status.Outcome()):
		return scriptReason(label, status, w.unchanged[node])
	case n.IsLeaf():
		return ""
	case status.Finished():
		return c.whyNeverEnds(node, status, w)
	}
	can := c.outcomesIn(w)[node]
	switch {
	case can == 0 || can.Has(status.Outcome()):
		return ""
	case status == shape.Skipped:
		return "nothing can make " + label + " skip"
	case n.Can.Has(shape.CanRun):
		return "the scripts of the actions below " + label + " all answer at once"
	}
	return label + " always finishes in the tick that starts it"
}

// whyNeverEnds says why an inner node never succeeds or never fails, if that is because every leaf below it
// has a constant answer. It says nothing for a scenario's step, where constant scripts are the usual set-up.
func (c *checker) whyNeverEnds(node int, status shape.Status, w *roleWorld) string {
	n := &w.tree.Nodes[node]
	if !w.isWhole || !n.Can.Has(status.Outcome()) || !w.isConstantBelow(node) {
		return ""
	}
	outcomes := w.tree.Program.Outcomes(func(leaf int) shape.Outcomes {
		if leaf < node || leaf >= n.End {
			return shape.AnyAnswer
		}
		return cmp.Or(w.answers[leaf], shape.AnyAnswer)
	})
	if outcomes[node].Has(status.Outcome()) {
		return ""
	}
	return "every leaf below " + source.Printable(n.Label) + " always gives the same answer"
}

func scriptReason(label string, status shape.Status, unchanged []string) string {
	if status == shape.Running && len(unchanged) == 0 {
		return "the script of " + label + " answers at once; give it one that runs, such as {takes: 1s}"
	}
	return fmt.Sprintf("the script of %s never answers %v%s", label, status, asNothingChanges(unchanged))
}

// outcomesIn gives what may become of each node, if only the actions that can run in a world do run.
// Every leaf may still succeed and fail, so that no guard's script rules anything out.
func (c *checker) outcomesIn(w *roleWorld) []shape.Outcomes {
	if w.outcomes != nil {
		return w.outcomes
	}
	allowed := make([]byte, len(w.answers)) // as bytes, so that they can index a map
	for node := range allowed {
		allowed[node] = byte(w.answers[node] | shape.CanSucceed | shape.CanFail)
	}
	key := allowedAnswers{role: w.number, byNode: string(allowed)}
	w.outcomes = c.outcomes[key]
	if w.outcomes == nil {
		w.outcomes = w.tree.Program.Outcomes(func(leaf int) shape.Outcomes { return shape.Outcomes(allowed[leaf]) })
		c.outcomes[key] = w.outcomes
	}
	return w.outcomes
}
