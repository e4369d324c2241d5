package expr

import (
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/rehearse/rehearse/internal/source"
)

func (c *compiler) comparison(n *ast.BinaryNode) term {
	a, b := c.comparedSides(n)
	a = a.as(b.typ)
	c.noteBounds(a, b)
	c.noteBounds(b, a)
	isEquality := n.Operator == "==" || n.Operator == "!="
	if isEquality {
		c.checkAgent(a, n.Right)
		c.checkAgent(b, n.Left)
		c.noteCompared(a, b)
		c.noteCompared(b, a)
	}
	switch {
	case a.typ == anyType:
		return c.boolean(compareAnyTypes(n.Operator, a, b), a, b)
	case a.typ == Number:
		return c.boolean(compare(n.Operator, a.number, b.number), a, b)
	case a.typ == String:
		return c.boolean(compare(n.Operator, a.text, b.text), a, b)
	case a.typ == Bool && !isEquality:
		return c.fail(n, "bools have no order, so '%s' cannot compare them", n.Operator)
	case n.Operator == "==":
		return c.boolean(func(env *Env) bool { return a.test(env) == b.test(env) }, a, b)
	default:
		return c.boolean(func(env *Env) bool { return a.test(env) != b.test(env) }, a, b)
	}
}

// comparedSides compiles both sides of a comparison. A string literal on the left is
// compiled last, since its meaning depends on whether the other side is status().
func (c *compiler) comparedSides(n *ast.BinaryNode) (left, right term) {
	if _, isLiteral := n.Left.(*ast.StringNode); isLiteral {
		right = c.term(n.Right)
		left = c.comparedWith(right, n.Right, n.Left)
		return left, right
	}
	left = c.term(n.Left)
	right = c.comparedWith(left, n.Left, n.Right)
	return left, right
}

// comparedWith compiles n, which is compared with a term that is already compiled, and must have the same type.
func (c *compiler) comparedWith(first term, firstNode, n ast.Node) term {
	literal, isLiteral := n.(*ast.StringNode)
	if isLiteral && first.status != nil && literal.Value != "" {
		return c.statusLiteral(literal)
	}
	second := c.termFor(n, first.typ)
	if second.conflictsWith(first.typ) {
		hints := typeHint(first) + typeHint(second)
		return c.fail(firstNode, "cannot compare %s, a %v, with %s, a %v%s",
			c.show(firstNode), first.typ, c.show(n), second.typ, hints)
	}
	return second.as(first.typ)
}

// statusLiteral compiles a string that is compared with status(), and so must be a status.
func (c *compiler) statusLiteral(literal *ast.StringNode) term {
	status, known := statusWord(literal.Value)
	if !known {
		hint := source.Suggest(literal.Value, statusNames)
		return c.fail(literal, "'%s' is not a status%s", source.Brief(literal.Value), hint)
	}
	return constant(OfString(status))
}

// checkAgent refuses to compare 'agent' with a name that no agent has, since the two would never be equal.
func (c *compiler) checkAgent(t term, other ast.Node) {
	literal, isLiteral := other.(*ast.StringNode)
	if !isLiteral || !t.isAgent || c.scope.Agents == nil || c.errs.Full() {
		return
	}
	if slices.Contains(c.scope.Agents, literal.Value) {
		return
	}
	hint := source.Suggest(literal.Value, c.scope.Agents)
	if first := literal.Value + "_0"; slices.Contains(c.scope.Agents, first) {
		hint = "; 'agent' is a whole name, such as " + source.Brief(first) + ", so give that kind a variable to test"
	}
	c.fail(other, "no agent '%s'%s", source.Brief(literal.Value), hint)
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

// membership compiles "x in low..high" and "x in [a, b]".
func (c *compiler) membership(n *ast.BinaryNode) term {
	if span, ok := n.Right.(*ast.BinaryNode); ok && span.Operator == ".." {
		return c.inRange(n.Left, span)
	}
	if list, ok := n.Right.(*ast.ArrayNode); ok {
		return c.inList(n.Left, list)
	}
	return c.fail(n.Right, `'in' needs a list, as in mode in ["idle", "alert"]`)
}

func (c *compiler) inRange(left ast.Node, span *ast.BinaryNode) term {
	const role = "each part of a range test"
	subject := c.operand(left, Number, role)
	low := c.operand(span.Left, Number, role)
	high := c.operand(span.Right, Number, role)
	c.noteBounds(subject, low, high)
	isWithin := func(env *Env) bool {
		x := subject.number(env)
		return low.number(env) <= x && x <= high.number(env)
	}
	return c.boolean(isWithin, subject, low, high)
}

func (c *compiler) inList(left ast.Node, list *ast.ArrayNode) term {
	subject := c.term(left)
	items := make([]term, len(list.Nodes))
	for i, item := range list.Nodes {
		items[i] = c.comparedWith(subject, left, item)
		subject = subject.as(items[i].typ)
		c.checkAgent(subject, item)
	}
	c.noteCompared(subject, items...)
	c.noteBounds(subject, items...)
	isListed := func(env *Env) bool {
		value := subject.eval(env)
		return slices.ContainsFunc(items, func(item term) bool { return item.eval(env) == value })
	}
	operands := append(slices.Clone(items), subject)
	return c.boolean(isListed, operands...)
}
