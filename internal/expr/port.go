package expr

import (
	"github.com/expr-lang/expr/ast"

	"github.com/rehearse/rehearse/internal/source"
)

// Port is what "port.NAME" stands for in the script of one leaf: a variable or, if that is nil, a literal.
// The zero Port is one of a leaf that is not known yet.
type Port struct {
	Var     *Var
	Literal Value
	// Parse reads a text in the variable where a number or a bool is wanted, as a real port would by its type.
	Parse func(text string) Value
}

const portWord = "port"

// port compiles "port.NAME".
func (c *compiler) port(n *ast.MemberNode, name string) term {
	if c.scope.Port == nil {
		return c.fail(n, "only a leaf's script can read port.%s; a check can name the leaf with its port, "+
			`as in called("Blade(on=false)")`, source.Brief(name))
	}
	port, err := c.scope.Port(name)
	text := portWord + "." + name
	switch {
	case err != nil:
		return c.fail(n.Node, "%v", err)
	case port.Var != nil && !port.Var.Shared && len(c.aggregates) > 0:
		const rule = "%s reads this agent's entry '%s', so it cannot be inside count, any, all or sum, " +
			"where each agent reads its own"
		return c.fail(n.Node, rule, text, port.Var.Name)
	case port.Var != nil && port.Var.Undeclared:
		return c.parsedPort(text, port, n.Node)
	case port.Var != nil:
		return c.variable(text, port.Var, n.Node)
	case port.Literal.IsEmpty():
		c.expr.MayFail = true
		unknown := term{typ: anyType, reads: readsMore}
		return unknown.checkedWhenRead(text, func(*Env) Value { return Value{} }, c.lazyPos(n))
	}
	return c.noteReading(text, constant(port.Literal))
}

// parsedPort compiles a port whose entry may hold a text that stands for another type.
func (c *compiler) parsedPort(text string, port Port, n ast.Node) term {
	plain := c.variable(text, port.Var, n)
	parsed := func(env *Env) Value {
		v := *env.Read(port.Var)
		if v.Type == String {
			return port.Parse(v.Str)
		}
		return v
	}
	t := plain.checkedWhenRead(text, parsed, c.lazyPos(n))
	t.text = plain.text
	t.use = nil // the value that is compared is not the variable's
	return t
}
