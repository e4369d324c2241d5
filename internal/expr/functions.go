package expr

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"

	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/source"
)

var (
	questionNames = []string{"running", "halted", "status", "starts", "running_for"}
	questionTypes = []Type{Bool, Bool, String, Number, Number}
)

func functionNames() []string {
	return append([]string{"implies", "min", "max", "abs"}, questionNames...)
}

// disabledBuiltins makes the parser treat its own functions as unknown names.
var disabledBuiltins = sync.OnceValue(func() map[string]bool {
	disabled := map[string]bool{}
	for _, name := range builtin.Names {
		disabled[name] = true
	}
	return disabled
})

func (c *compiler) call(n ast.Node, name string, args []ast.Node) term {
	if question := slices.Index(questionNames, name); question >= 0 {
		return c.question(n, Question(question), args)
	}
	role := "each argument of " + name
	switch {
	case name == "implies" && len(args) == 2:
		a, b := c.operand(args[0], Bool, role), c.operand(args[1], Bool, role)
		implies := c.boolean(func(env *Env) bool { return !a.test(env) || b.test(env) }, a, b)
		return implies.decidedBy(a, false, b, true)
	case name == "abs" && len(args) == 1:
		a := c.operand(args[0], Number, role)
		return c.numeric(func(env *Env) float64 { return math.Abs(a.number(env)) }, a)
	case (name == "min" || name == "max") && len(args) > 0:
		pick, result := math.Max, c.operand(args[0], Number, role)
		if name == "min" {
			pick = math.Min
		}
		for _, arg := range args[1:] {
			a, b := result, c.operand(arg, Number, role)
			result = c.numeric(func(env *Env) float64 { return pick(a.number(env), b.number(env)) }, a, b)
		}
		return result
	case slices.Contains(functionNames(), name):
		return c.fail(n, "%s cannot take %s", name, prose.Count(len(args), "argument"))
	case name == "now":
		return c.fail(n, "'now' is not a function: write it without brackets")
	}
	return c.fail(n, "no function '%s'%s", source.Brief(name), source.Suggest(name, functionNames()))
}

func (c *compiler) question(n ast.Node, question Question, args []ast.Node) term {
	name := questionNames[question]
	if c.scope.Nodes == nil {
		return c.fail(n, "a leaf's script cannot ask about nodes; only checks and invariants can use %s()", name)
	}
	var literal *ast.StringNode
	if len(args) == 1 {
		literal, _ = args[0].(*ast.StringNode)
	}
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
	query := Query{question, nodes}
	c.expr.Queries = append(c.expr.Queries, query)
	t := termOf(questionTypes[question], func(env *Env) Value { return env.Nodes.Ask(query) })
	t.reach = reachMany
	asked := &Asked{Query: query, Text: fmt.Sprintf("%s(%q)", name, literal.Value), Name: literal.Value, Pos: c.lazyPos(n)}
	c.expr.Asked = append(c.expr.Asked, asked)
	if question == AskStatus {
		t.status = asked
	}
	return c.reading(asked.Text, t)
}
