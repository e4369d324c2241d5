package expr

import (
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/rehearse/rehearse/internal/source"
)

func isNot(n ast.Node) bool {
	unary, ok := n.(*ast.UnaryNode)
	return ok && (unary.Operator == "not" || unary.Operator == "!")
}

func (c *compiler) unary(n *ast.UnaryNode) term {
	if isNot(n) {
		t := c.term(n.Node)
		if t.typ != 0 && t.typ != Bool {
			return c.fail(n, "'%s' needs a bool, but %s is a %v; it binds tightly, so use brackets, as in not (hp < 3)%s",
				n.Operator, c.show(n.Node), t.typ, typeHint(t))
		}
		if t.typ == 0 {
			return t
		}
		return c.boolean(func(env *Env) bool { return !t.test(env) }, t)
	}
	t := c.operand(n.Node, Number, "the operand of '"+n.Operator+"'")
	if n.Operator == "+" {
		return t
	}
	return c.numeric(func(env *Env) float64 { return -t.number(env) }, t)
}

func (c *compiler) binary(n *ast.BinaryNode) term {
	role := "each side of '" + n.Operator + "'"
	switch n.Operator {
	case "and", "&&":
		a, b := c.operand(n.Left, Bool, role), c.operand(n.Right, Bool, role)
		both := c.boolean(func(env *Env) bool { return a.test(env) && b.test(env) }, a, b)
		return both.decidedBy(a, false, b, false)
	case "or", "||":
		a, b := c.operand(n.Left, Bool, role), c.operand(n.Right, Bool, role)
		either := c.boolean(func(env *Env) bool { return a.test(env) || b.test(env) }, a, b)
		return either.decidedBy(a, true, b, true)
	case "==", "!=", "<", "<=", ">", ">=":
		return c.comparison(n)
	case "in":
		return c.membership(n)
	case "+", "-", "*", "/", "%", "**", "^":
		a, b := c.operand(n.Left, Number, role), c.operand(n.Right, Number, role)
		return c.numeric(arithmetic(n.Operator, a.number, b.number, c.lazyPos(n)), a, b)
	}
	return c.fail(n, "'%s' is not part of the expression language", n.Operator)
}

// lazyPos puts off finding a column, which takes a walk along the line, until an error needs it.
func (c *compiler) lazyPos(n ast.Node) func() source.Pos {
	value, at := c.value, c.offset+n.Location().From
	return func() source.Pos { return value.At(at) }
}

func arithmetic(operator string, a, b func(*Env) float64, pos func() source.Pos) func(*Env) float64 {
	apply := math.Pow
	switch operator {
	case "+":
		apply = func(x, y float64) float64 { return x + y }
	case "-":
		apply = func(x, y float64) float64 { return x - y }
	case "*":
		apply = func(x, y float64) float64 { return x * y }
	case "/":
		apply = func(x, y float64) float64 { return x / y }
	case "%":
		apply = math.Mod
	}
	return func(env *Env) float64 {
		x, y := a(env), b(env)
		result := apply(x, y)
		if math.Abs(result) <= math.MaxFloat64 {
			return result
		}
		reason := "the result is too large"
		if y == 0 {
			reason = "division by zero"
		} else if math.IsNaN(result) {
			reason = "the result is not a number (NaN)"
		}
		if env.Err == nil {
			env.Err = source.Errorf(pos(), "%s: %v %s %v", reason, OfNumber(x), operator, OfNumber(y))
		}
		return 0
	}
}

// alike compiles the other side of a comparison with a. A literal that is
// compared with status() must be a status.
func (c *compiler) alike(a term, left, right ast.Node) term {
	if literal, ok := right.(*ast.StringNode); ok && a.status != nil && literal.Value != "" {
		status, known := statusWord(literal.Value)
		if !known {
			return c.fail(right, "'%s' is not a status%s", source.Brief(literal.Value), source.Suggest(literal.Value, statusNames))
		}
		return constant(OfString(status))
	}
	b := c.expecting(right, a.typ)
	if a.typ != 0 && b.typ != 0 && a.typ != b.typ {
		return c.fail(left, "cannot compare %s, a %v, with %s, a %v%s%s", c.show(left), a.typ, c.show(right), b.typ, typeHint(a), typeHint(b))
	}
	return b
}

// checkAgent refuses to test 'agent' for a name that no agent has, which would quietly never hold.
func (c *compiler) checkAgent(a term, other ast.Node) {
	literal, ok := other.(*ast.StringNode)
	if ok && a.isAgent && c.scope.Agents != nil && !c.errs.Full() && !slices.Contains(c.scope.Agents, literal.Value) {
		c.fail(other, "no agent '%s'%s", source.Brief(literal.Value), source.Suggest(literal.Value, c.scope.Agents))
	}
}

func (c *compiler) comparison(n *ast.BinaryNode) term {
	var a, b term
	if _, literal := n.Left.(*ast.StringNode); literal {
		b = c.term(n.Right)
		a = c.alike(b, n.Right, n.Left)
	} else {
		a = c.term(n.Left)
		b = c.alike(a, n.Left, n.Right)
	}
	if n.Operator == "==" || n.Operator == "!=" {
		c.checkAgent(a, n.Right)
		c.checkAgent(b, n.Left)
		c.noteCompared(a, b)
		c.noteCompared(b, a)
	}
	switch {
	case a.typ == Number:
		return c.boolean(compare(n.Operator, a.number, b.number), a, b)
	case a.typ == String:
		return c.boolean(compare(n.Operator, a.text, b.text), a, b)
	case a.typ == Bool && n.Operator != "==" && n.Operator != "!=":
		return c.fail(n, "bools have no order, so '%s' cannot compare them", n.Operator)
	}
	same := n.Operator == "=="
	return c.boolean(func(env *Env) bool { return (a.test(env) == b.test(env)) == same }, a, b)
}

func compare[T float64 | string](operator string, a, b func(*Env) T) func(*Env) bool {
	switch operator {
	case "==":
		return func(env *Env) bool { return a(env) == b(env) }
	case "!=":
		return func(env *Env) bool { return a(env) != b(env) }
	case "<":
		return func(env *Env) bool { return a(env) < b(env) }
	case "<=":
		return func(env *Env) bool { return a(env) <= b(env) }
	case ">":
		return func(env *Env) bool { return a(env) > b(env) }
	default:
		return func(env *Env) bool { return a(env) >= b(env) }
	}
}

func (c *compiler) membership(n *ast.BinaryNode) term {
	if span, ok := n.Right.(*ast.BinaryNode); ok && span.Operator == ".." {
		const role = "each part of a range test"
		a, low, high := c.operand(n.Left, Number, role), c.operand(span.Left, Number, role), c.operand(span.Right, Number, role)
		return c.boolean(func(env *Env) bool { x := a.number(env); return low.number(env) <= x && x <= high.number(env) }, a, low, high)
	}
	list, ok := n.Right.(*ast.ArrayNode)
	if !ok {
		return c.fail(n.Right, "'in' needs a list, as in mode in [\"idle\", \"alert\"]")
	}
	a, items := c.term(n.Left), make([]term, len(list.Nodes))
	for i, item := range list.Nodes {
		items[i] = c.alike(a, n.Left, item)
		c.checkAgent(a, item)
	}
	c.noteCompared(a, items...)
	return c.boolean(func(env *Env) bool {
		value := a.eval(env)
		return slices.ContainsFunc(items, func(item term) bool { return item.eval(env) == value })
	}, append(slices.Clone(items), a)...)
}
