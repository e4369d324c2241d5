package expr

import (
	"fmt"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/source"
)

// The function that asks each Question, and the type of its answer.
var (
	questionNames = []string{"running", "halted", "status", "starts", "running_for", "called"}
	questionTypes = []Type{Bool, Bool, String, Number, Number, Bool}
)

func functionNames() []string {
	return slices.Concat([]string{"implies", "min", "max", "abs"}, questionNames, aggregateNames)
}

func (c *compiler) call(n ast.Node, name string, args []ast.Node) term {
	if question := slices.Index(questionNames, name); question >= 0 {
		return c.question(n, Self, Question(question), args)
	}
	role := "each argument of " + name
	switch {
	case name == "implies" && len(args) == 2:
		a := c.operand(args[0], Bool, role)
		b := c.operand(args[1], Bool, role)
		implies := c.boolean(func(env *Env) bool { return !a.test(env) || b.test(env) }, a, b)
		return implies.decidedBy(a, false, b, true)
	case name == "abs" && len(args) == 1:
		a := c.operand(args[0], Number, role)
		return c.numeric(func(env *Env) float64 { return math.Abs(a.number(env)) }, a)
	case name == "min" && len(args) > 0:
		return c.reduce(math.Min, args, role)
	case name == "max" && len(args) > 0:
		return c.reduce(math.Max, args, role)
	case slices.Contains(aggregateNames, name) && len(args) == 1:
		return c.aggregate(n, name, args[0])
	case slices.Contains(functionNames(), name):
		return c.fail(n, "%s cannot take %s", name, prose.Count(len(args), "argument"))
	case name == "now":
		return c.fail(n, "'now' is not a function: write it without brackets")
	}
	return c.fail(n, "no function '%s'%s", source.Brief(name), source.Suggest(name, functionNames()))
}

// reduce compiles a call with one or more numbers as pick(pick(first, second), third), and so on.
func (c *compiler) reduce(pick func(x, y float64) float64, args []ast.Node, role string) term {
	result := c.operand(args[0], Number, role)
	for _, arg := range args[1:] {
		a := result
		b := c.operand(arg, Number, role)
		result = c.numeric(func(env *Env) float64 { return pick(a.number(env), b.number(env)) }, a, b)
	}
	return result
}

// question compiles a call such as running("chase"), which is put to one agent.
func (c *compiler) question(n ast.Node, agent int, question Question, args []ast.Node) term {
	name := questionNames[question]
	if c.scope.Nodes == nil {
		return c.fail(n, "a leaf's script cannot ask about nodes; only checks and invariants can use %s()", name)
	}
	literal := onlyString(args)
	if literal == nil {
		return c.fail(n, `%s takes one node's name or path in quotes, as in %s("chase")`, name, name)
	}
	if c.errs.Full() { // a suggestion is slow to find, and would be dropped
		return c.fail(n, "")
	}
	nodes, err := c.scope.Nodes(literal.Value)
	if err != nil {
		return c.fail(literal, "%v", err)
	}

	query := Query{Question: question, Nodes: nodes}
	asked := &Asked{
		Query: query,
		Agent: agent,
		Text:  fmt.Sprintf("%s(%q)", name, literal.Value),
		Name:  literal.Value,
		Pos:   c.lazyPos(n),
	}
	switch {
	case agent != Self:
		asked.Text = c.scope.Agents[agent] + "." + asked.Text
	case len(c.aggregates) > 0:
		asked.Agent = Each
	default:
		c.noteSelf(asked.Text)
	}
	c.expr.Queries = append(c.expr.Queries, query)
	c.expr.Asked = append(c.expr.Asked, asked)

	ask := func(env *Env) Value { return env.Of(agent).Nodes.Ask(query) }
	t := term{reads: readsMore}.evaluatedBy(questionTypes[question], ask)
	if asked.Agent == Self {
		t.decided = decidedIfLacking(nodes)
	}
	if question == AskStatus {
		t.status = asked
	}
	return c.noteUse(Use{Query: &query}, c.noteReading(asked.Text, t))
}

// onlyString returns a call's argument, if it has just one and that is a string literal. Otherwise it returns nil.
func onlyString(args []ast.Node) *ast.StringNode {
	if len(args) != 1 {
		return nil
	}
	literal, _ := args[0].(*ast.StringNode)
	return literal
}
