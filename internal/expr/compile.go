package expr

import (
	"maps"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/source"
)

// term is a compiled part of an expression. The function for its type is set.
type term struct {
	typ    Type
	test   func(*Env) bool
	number func(*Env) float64
	text   func(*Env) string

	reach   reach
	only    *Var   // for reachOne
	status  *Asked // set if the term is a call of status()
	isAgent bool

	// decided reports whether the fixed variables settle the term's value. It is nil if they never do.
	decided func(env *Env, fixed func(*Var) bool) bool
}

// reach says how much of the world a term reads.
type reach uint8

const (
	reachNone reach = iota
	reachOne
	reachMany
)

func (t term) eval(env *Env) Value {
	switch t.typ {
	case Bool:
		return OfBool(t.test(env))
	case Number:
		return OfNumber(t.number(env))
	default:
		return OfString(t.text(env))
	}
}

func termOf(typ Type, eval func(*Env) Value) term {
	return term{
		typ:    typ,
		test:   func(env *Env) bool { return eval(env).Num != 0 },
		number: func(env *Env) float64 { return eval(env).Num },
		text:   func(env *Env) string { return eval(env).Str },
	}
}

func constant(v Value) term {
	return term{
		typ:    v.Type,
		test:   func(*Env) bool { return v.Num != 0 },
		number: func(*Env) float64 { return v.Num },
		text:   func(*Env) string { return v.Str },

		decided: func(*Env, func(*Var) bool) bool { return true },
	}
}

type compiler struct {
	scope  Scope
	errs   *source.Errors
	value  *doc.Value
	offset int // of the expression in the value, in characters
	expr   *Expr
	terms  int
	failed bool
}

func (c *compiler) pos(n ast.Node) source.Pos { return c.value.At(c.offset + n.Location().From) }

// fail returns a term of the zero Type, about which nothing more is reported.
func (c *compiler) fail(n ast.Node, format string, args ...any) term {
	if !c.errs.Full() {
		c.errs.Addf(c.pos(n), format, args...)
	}
	c.failed = true
	return term{}
}

// show writes a part of the expression for a message. A compound part of a long one is left to the caret.
func (c *compiler) show(n ast.Node) string {
	if _, isName := n.(*ast.IdentifierNode); !isName && len(c.expr.Text) > 80 {
		return "this part"
	}
	return source.Brief(n.String())
}

// merge works out how much of the world some operands read together. Where
// that is more than one variable, each operand that reads just one is a view.
func (c *compiler) merge(operands ...term) term {
	all := term{decided: allDecided(operands)}
	for _, t := range operands {
		switch {
		case t.reach == reachNone:
		case t.reach == reachOne && (all.reach == reachNone || all.only == t.only):
			all.reach, all.only = reachOne, t.only
		default:
			all.reach, all.only = reachMany, nil
		}
	}
	for _, t := range operands {
		if all.reach == reachMany && t.reach == reachOne {
			c.expr.Views = append(c.expr.Views, View{t.only, t.eval})
		}
	}
	return all
}

func (c *compiler) boolean(test func(*Env) bool, operands ...term) term {
	t := c.merge(operands...)
	t.typ, t.test = Bool, test
	return t
}

func (c *compiler) numeric(number func(*Env) float64, operands ...term) term {
	t := c.merge(operands...)
	t.typ, t.number = Number, number
	return t
}

// reading notes something that failures show the value of.
func (c *compiler) reading(text string, t term) term {
	if !slices.ContainsFunc(c.expr.readings, func(r reading) bool { return r.text == text }) {
		c.expr.readings = append(c.expr.readings, reading{text, t.eval})
	}
	return t
}

// operand compiles a node that must have a type. Role is what to call it in a message.
func (c *compiler) operand(n ast.Node, want Type, role string) term {
	t := c.expecting(n, want)
	if t.typ != 0 && want != 0 && t.typ != want {
		return c.fail(n, "%s must be a %v, but %s is a %v%s", role, want, c.show(n), t.typ, typeHint(t))
	}
	return t
}

// typeHint explains a variable that is a string only because of how its first value is written.
func typeHint(t term) string {
	if t.typ != String || t.only == nil {
		return ""
	}
	first := doc.Word(t.only.First.Str)
	if _, err := first.Bool(); err == nil {
		return "; its first value is " + t.only.First.String() + ": write true or false, without quotes"
	}
	if first.LooksGrouped() {
		return "; its first value " + first.GroupedHint()
	}
	if first.LooksNumeric() {
		return "; its first value " + t.only.First.String() + " is in quotes: remove them"
	}
	return ""
}

func (c *compiler) term(n ast.Node) term {
	// The parser uses b twice in a < b < c, so nested chains double at each level.
	if c.terms++; c.terms > 2*MaxLength {
		c.errs.Addf(c.value.Pos, "the expression has too many nested chains such as a < b < c")
		c.failed = true
		return term{}
	}
	switch n := n.(type) {
	case *ast.BoolNode:
		return constant(OfBool(n.Value))
	case *ast.IntegerNode:
		return constant(OfNumber(float64(n.Value)))
	case *ast.FloatNode:
		return constant(OfNumber(n.Value))
	case *ast.StringNode:
		return constant(OfString(n.Value))
	case *ast.IdentifierNode:
		return c.name(n)
	case *ast.UnaryNode:
		return c.unary(n)
	case *ast.BinaryNode:
		return c.binary(n)
	case *ast.ConditionalNode:
		return c.conditional(n)
	case *ast.CallNode:
		if callee, ok := n.Callee.(*ast.IdentifierNode); ok {
			return c.call(callee, callee.Value, n.Arguments)
		}
	case *ast.BuiltinNode:
		return c.call(n, n.Name, n.Arguments)
	case *ast.MemberNode:
		return c.fail(n, "%s is not a variable: an expression sees one agent's variables, by their plain names", c.show(n))
	}
	return c.fail(n, "%s is not part of the expression language", c.show(n))
}

func (c *compiler) name(n *ast.IdentifierNode) term {
	if v := c.scope.Vars[n.Value]; v != nil {
		c.failed = c.failed || v.First.Type == 0
		return c.reading(v.Name, variable(v))
	}
	if value, ok := boolWord(n.Value); ok {
		return constant(OfBool(value))
	}
	if status, ok := statusWord(n.Value); ok {
		return constant(OfString(status))
	}
	switch n.Value {
	case "now":
		c.expr.UsesNow = true
		return c.reading("now", term{typ: Number, reach: reachMany, number: func(env *Env) float64 { return Milliseconds(env.Now) }})
	case "agent":
		c.expr.UsesAgent = true
		return c.reading("agent", term{typ: String, reach: reachMany, isAgent: true, text: func(env *Env) string { return env.Agent }})
	}
	if c.errs.Full() { // a suggestion is slow to find, and would be dropped
		return c.fail(n, "")
	}
	return c.fail(n, "%s", c.scope.Unknown(n.Value))
}

// expecting is term where a type is wanted. Where that is a string, an unknown name may be text without its quotes.
func (c *compiler) expecting(n ast.Node, want Type) term {
	if word, ok := n.(*ast.IdentifierNode); ok && want == String && !c.errs.Full() && c.scope.Vars[word.Value] == nil && CheckName(word.Value) == nil {
		return c.fail(n, "if this is text, write %q; there is %s", word.Value, c.scope.Unknown(word.Value))
	}
	return c.term(n)
}

// Unknown is the message for a variable that is not declared.
func (s Scope) Unknown(name string) string {
	hint := source.Suggest(name, slices.Sorted(maps.Keys(s.Vars)))
	if hint == "" {
		hint = "; declare it under the file's own 'vars'"
	}
	return "no variable '" + source.Brief(name) + "'" + hint
}

func variable(v *Var) term {
	return term{
		typ: v.First.Type, reach: reachOne, only: v,
		test:   func(env *Env) bool { return env.Slot(v).Num != 0 },
		number: func(env *Env) float64 { return env.Slot(v).Num },
		text:   func(env *Env) string { return env.Slot(v).Str },

		decided: func(_ *Env, fixed func(*Var) bool) bool { return fixed(v) },
	}
}

func (c *compiler) conditional(n *ast.ConditionalNode) term {
	if n.Cond == n.Exp1 {
		return c.fail(n.Cond, "'?:' needs both branches, as in sees ? 1 : 0")
	}
	cond, yes := c.operand(n.Cond, Bool, "the condition of '?:'"), c.term(n.Exp1)
	no := c.operand(n.Exp2, yes.typ, "like the first branch of '?:', the second")
	t := termOf(yes.typ, func(env *Env) Value {
		if cond.test(env) {
			return yes.eval(env)
		}
		return no.eval(env)
	})
	all := c.merge(cond, yes, no)
	t.reach, t.only, t.decided = all.reach, all.only, all.decided
	return t
}
