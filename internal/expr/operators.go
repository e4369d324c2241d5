package expr

import (
	"math"

	"github.com/expr-lang/expr/ast"

	"github.com/rehearse/rehearse/internal/source"
)

func (c *compiler) unary(n *ast.UnaryNode) term {
	if n.Operator == "not" || n.Operator == "!" {
		return c.not(n)
	}
	t := c.operand(n.Node, Number, "the operand of '"+n.Operator+"'")
	if n.Operator == "+" {
		return t
	}
	return c.numeric(func(env *Env) float64 { return -t.number(env) }, t)
}

func (c *compiler) not(n *ast.UnaryNode) term {
	t := c.term(n.Node).as(Bool)
	switch t.typ {
	case noType:
		return t
	case Bool:
		return c.boolean(func(env *Env) bool { return !t.test(env) }, t)
	}
	hint := "; it binds tightly, so use brackets, as in not (hp < 3)" + typeHint(t)
	return c.fail(n, "'%s' needs a bool, but %s is a %v%s", n.Operator, c.show(n.Node), t.typ, hint)
}

func (c *compiler) binary(n *ast.BinaryNode) term {
	switch n.Operator {
	case "and", "&&":
		a, b := c.sides(n, Bool)
		both := c.boolean(func(env *Env) bool { return a.test(env) && b.test(env) }, a, b)
		return both.decidedBy(a, false, b, false)
	case "or", "||":
		a, b := c.sides(n, Bool)
		either := c.boolean(func(env *Env) bool { return a.test(env) || b.test(env) }, a, b)
		return either.decidedBy(a, true, b, true)
	case "==", "!=", "<", "<=", ">", ">=":
		return c.comparison(n)
	case "in":
		return c.membership(n)
	case "+", "-", "*", "/", "%", "**", "^":
		a, b := c.sides(n, Number)
		result := arithmetic(n.Operator, a.number, b.number, c.lazyPos(n))
		return c.noteArithmetic(n.Operator, a, b, c.numeric(result, a, b))
	}
	return c.fail(n, "'%s' is not part of the expression language", n.Operator)
}

// sides compiles both operands of an operator, which must have a type.
func (c *compiler) sides(n *ast.BinaryNode, want Type) (left, right term) {
	role := "each side of '" + n.Operator + "'"
	left = c.operand(n.Left, want, role)
	right = c.operand(n.Right, want, role)
	return left, right
}

// conditional compiles "condition ? yes : no".
func (c *compiler) conditional(n *ast.ConditionalNode) term {
	if n.Cond == n.Exp1 { // the parser reads "a ?: b" as "a ? a : b"
		return c.fail(n.Cond, "'?:' needs both branches, as in sees ? 1 : 0")
	}
	condition := c.operand(n.Cond, Bool, "the condition of '?:'")
	yes := c.term(n.Exp1)
	no := c.operand(n.Exp2, yes.typ, "like the first branch of '?:', the second")
	yes = yes.as(no.typ)
	choose := func(env *Env) Value {
		if condition.test(env) {
			return yes.eval(env)
		}
		return no.eval(env)
	}
	t := c.combine(condition, yes, no).evaluatedBy(yes.typ, choose)
	if t.typ == anyType {
		return t.checkedWhenRead(c.show(n), choose, c.lazyPos(n))
	}
	return t
}

// arithmetic applies an operator to two numbers. If the result is not finite, it sets Env.Err and gives 0.
func arithmetic(operator string, a, b func(*Env) float64, pos func() source.Pos) func(*Env) float64 {
	apply := operation(operator)
	return func(env *Env) float64 {
		x := a(env)
		y := b(env)
		result := apply(x, y)
		if isFinite(result) {
			return result
		}
		if env.Err == nil {
			env.Err = source.Errorf(pos(), "%s: %v %s %v", whyNotFinite(y, result), OfNumber(x), operator, OfNumber(y))
		}
		return 0
	}
}

func operation(operator string) func(x, y float64) float64 {
	switch operator {
	case "+":
		return func(x, y float64) float64 { return x + y }
	case "-":
		return func(x, y float64) float64 { return x - y }
	case "*":
		return func(x, y float64) float64 { return x * y }
	case "/":
		return func(x, y float64) float64 { return x / y }
	case "%":
		return math.Mod
	default: // "**" and "^"
		return math.Pow
	}
}

// isFinite is false for infinities and for NaN.
func isFinite(n float64) bool { return math.Abs(n) <= math.MaxFloat64 }

func whyNotFinite(rightOperand, result float64) string {
	switch {
	case rightOperand == 0:
		return "division by zero"
	case math.IsNaN(result):
		return "the result is not a number (NaN)"
	default:
		return "the result is too large"
	}
}
