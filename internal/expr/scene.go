package expr

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/expr-lang/expr/ast"

	"github.com/rehearse/rehearse/internal/source"
)

// Scene is what lies beyond one agent: the other agents, and the clock's last step.
type Scene interface {
	// Env returns the view of the agent with an index among the file's.
	Env(agent int) *Env
	// Total adds up the shares of all agents. It is NaN if one of them cannot be evaluated.
	Total(a *Aggregate) float64
	// Dt is the time from the tick before the last to the last. It is 0 at the first.
	Dt() time.Duration
}

// These stand in place of an agent's index.
const (
	Self = -1 // the agent that an expression is evaluated for
	Each = -2 // each agent in turn, inside an aggregate
)

// Of returns an agent's view. With no Scene, every agent is taken to be like this one.
func (env *Env) Of(agent int) *Env {
	if agent == Self || env.Scene == nil {
		return env
	}
	return env.Scene.Env(agent)
}

// member compiles "port.clip" and "fox.at".
func (c *compiler) member(n *ast.MemberNode) term {
	owner, name := memberNames(n)
	switch {
	case owner == "":
		return c.fail(n, "%s is not a variable; another agent's is written as in fox.at", c.show(n))
	case owner == portWord && (c.scope.Port != nil || !slices.Contains(c.scope.Agents, portWord)):
		return c.port(n, name)
	}
	agent, found := c.namedAgent(n.Node, owner)
	if !found {
		return term{}
	}
	v := c.scope.lookup(name)
	if v == nil {
		return c.fail(n.Property, "%s", c.scope.Unknown(name))
	}
	return c.variableOf(agent, owner+"."+name, v, n.Node)
}

// memberNames returns the two names of "fox.at", or "" for any other member.
func memberNames(n *ast.MemberNode) (owner, name string) {
	left, isName := n.Node.(*ast.IdentifierNode)
	right, isText := n.Property.(*ast.StringNode)
	if !isName || !isText {
		return "", ""
	}
	return left.Value, right.Value
}

// namedAgent finds the agent that an expression names, and notes that it does.
func (c *compiler) namedAgent(n ast.Node, name string) (agent int, found bool) {
	if c.scope.Agent == nil || c.errs.Full() {
		c.fail(n, "no agent can be named here")
		return 0, false
	}
	agent, err := c.scope.Agent(name)
	if err != nil {
		c.fail(n, "%v", err)
		return 0, false
	}
	c.expr.ReadsOthers = true
	c.expr.Named = append(c.expr.Named, agent)
	return agent, true
}

// agentsQuestion compiles a call such as fox.running("stalk").
func (c *compiler) agentsQuestion(callee *ast.MemberNode, args []ast.Node) term {
	owner, name := memberNames(callee)
	question := slices.Index(questionNames, name)
	if owner == "" || question < 0 {
		const text = "an agent can be asked only %s"
		return c.fail(callee, text, strings.Join(questionNames, "(), ")+"()")
	}
	agent, found := c.namedAgent(callee.Node, owner)
	if !found {
		return term{}
	}
	return c.question(callee.Node, agent, Question(question), args)
}

// noteSelf records that the expression, or the aggregate being compiled, reads the agent that it is evaluated for.
func (c *compiler) noteSelf(text string) {
	if len(c.aggregates) == 0 && c.expr.ReadsSelf == "" {
		c.expr.ReadsSelf = text
	}
}

// noteVar records which of the aggregates being compiled a change of a variable can affect, and how.
func (c *compiler) noteVar(agent int, v *Var) {
	isOwn := agent == Self && !v.Shared
	if isOwn {
		c.noteSelf(v.Name)
	}
	for depth, a := range c.aggregates {
		if isOwn && depth == len(c.aggregates)-1 {
			a.OwnVars = append(a.OwnVars, v)
		} else {
			a.CommonVars = append(a.CommonVars, v)
		}
	}
}

// Involved lists the first few agents that the expression names, or that decide one of its aggregates.
func (e *Expr) Involved(env Env) []int {
	agents := slices.Clone(e.Named)
	for _, r := range e.readings {
		if r.deciders != nil {
			agents = append(agents, r.deciders(&env)...)
		}
	}
	slices.Sort(agents)
	return slices.Compact(agents)
}

// nameDeciders writes the agents that decide an aggregate, as in " (ada, bo)", or "" if there are none.
func nameDeciders(env *Env, agents []int) string {
	var names []string
	for _, agent := range agents {
		names = append(names, source.Printable(env.Of(agent).Agent))
	}
	if len(names) > mostDeciders {
		names[mostDeciders] = "…"
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf(" (%s)", strings.Join(names, ", "))
}

func dtTerm() term {
	dt := func(env *Env) float64 {
		if env.Scene == nil {
			return 0
		}
		return Milliseconds(env.Scene.Dt())
	}
	return term{typ: Number, number: dt, reads: readsMore, mostOfDt: longestDt}
}
