package expr

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/source"
)

// maxTerms bounds the work of compiling. The parser uses b twice in a < b < c,
// so nested chains double the number of terms at each level.
const maxTerms = 2 * MaxLength

// Condition compiles an expression of type bool. After an error it returns nil.
func Condition(v *doc.Value, scope Scope, errs *source.Errors) *Expr {
	return compile(v, 0, Bool, scope, errs)
}

// Amount compiles an expression of type number. After an error it returns nil.
func Amount(v *doc.Value, scope Scope, errs *source.Errors) *Expr {
	return compile(v, 0, Number, scope, errs)
}

// compile compiles a scalar's text from a byte offset on. After an error it returns nil.
func compile(v *doc.Value, from int, want Type, scope Scope, errs *source.Errors) *Expr {
	c, root := begin(v, from, scope, errs)
	if root == nil {
		return nil
	}
	c.expr.root = c.operand(root, want, "this")
	if c.failed {
		return nil
	}
	c.noteView(c.expr.root)
	return c.expr
}

// begin parses a scalar's text from a byte offset on, and returns a compiler for it. After an error the root is nil.
func begin(v *doc.Value, from int, scope Scope, errs *source.Errors) (c *compiler, root ast.Node) {
	if v.Kind != doc.Scalar || strings.TrimSpace(v.Text[from:]) == "" {
		errs.Addf(v.Pos, "want an expression, got %s%s", v.Describe(), colonHint(v))
		return nil, nil
	}
	if utf8.RuneCountInString(v.Text) > MaxLength {
		errs.Addf(v.Pos, "the expression is longer than the limit of %d characters", MaxLength)
		return nil, nil
	}
	text := v.Text[from:]
	offset := utf8.RuneCountInString(v.Text[:from])
	root, problem := parse(text)
	if problem != nil {
		errs.Addf(v.At(offset+problem.at), "cannot read the expression: %s", problem.message)
		return nil, nil
	}
	oneLine := strings.ReplaceAll(strings.TrimSpace(text), "\n", " ")
	c = &compiler{
		scope:  scope,
		errs:   errs,
		value:  v,
		offset: offset,
		expr:   &Expr{Text: source.Printable(oneLine), Pos: v.Pos},
	}
	return c, root
}

func colonHint(v *doc.Value) string {
	if v.Kind == doc.Map {
		return "; an expression with ': ' in it must be in quotes"
	}
	return ""
}

// compiler turns the syntax tree of one expression into terms.
type compiler struct {
	scope  Scope
	errs   *source.Errors
	value  *doc.Value // the scalar that the expression is written in
	offset int        // of the expression in the value, in characters
	expr   *Expr      // the result
	terms  int        // how many have been compiled
	failed bool

	aggregates []*Aggregate // those around the part being compiled, outermost first
}

func (c *compiler) pos(n ast.Node) source.Pos { return c.value.At(c.offset + n.Location().From) }

// lazyPos is like pos, but finds the column only if an error needs it, since that takes a walk along the line.
func (c *compiler) lazyPos(n ast.Node) func() source.Pos {
	value := c.value
	at := c.offset + n.Location().From
	return func() source.Pos { return value.At(at) }
}

// fail reports an error at a node. The term that it returns has noType, so it causes no further errors.
func (c *compiler) fail(n ast.Node, format string, args ...any) term {
	if !c.errs.Full() {
		c.errs.Addf(c.pos(n), format, args...)
	}
	c.failed = true
	return term{}
}

// show writes a part of the expression for a message. In a long expression, only names are written out:
// the message's position points at any other part.
func (c *compiler) show(n ast.Node) string {
	const longExpression = 80 // bytes
	_, isName := n.(*ast.IdentifierNode)
	if !isName && len(c.expr.Text) > longExpression {
		return "this part"
	}
	return source.Brief(n.String())
}

// noteView records a term as a view, if it reads just one variable.
func (c *compiler) noteView(t term) {
	if t.reads == readsOneVar {
		c.expr.Views = append(c.expr.Views, View{Var: t.only, Eval: t.eval})
	}
}

// noteReading records a term whose value failures show. It returns the term.
func (c *compiler) noteReading(text string, t term) term {
	c.addReading(reading{text: text, eval: t.eval})
	return t
}

// addReading adds each text once. Inside an aggregate it adds none, as each agent has its own value there.
func (c *compiler) addReading(added reading) {
	known := slices.ContainsFunc(c.expr.readings, func(r reading) bool { return r.text == added.text })
	if !known && len(c.aggregates) == 0 {
		c.expr.readings = append(c.expr.readings, added)
	}
}

// operand compiles a node that must have a type. Role is what to call it in a message.
func (c *compiler) operand(n ast.Node, want Type, role string) term {
	t := c.termFor(n, want)
	if t.conflictsWith(want) {
		return c.fail(n, "%s must be a %v, but %s is a %v%s", role, want, c.show(n), t.typ, typeHint(t))
	}
	return t.as(want)
}

// termFor compiles a node where a type is wanted, and leaves the check of the type to the caller.
// Where a string is wanted, it reports an undeclared name as text that may lack its quotes.
func (c *compiler) termFor(n ast.Node, want Type) term {
	word, isName := n.(*ast.IdentifierNode)
	if isName && want == String && !c.errs.Full() && c.scope.isUndeclared(word.Value) {
		return c.fail(n, "if this is text, write %q; there is %s", word.Value, c.scope.Unknown(word.Value))
	}
	return c.term(n)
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

// term compiles a node of any type.
func (c *compiler) term(n ast.Node) term {
	c.terms++
	if c.terms > maxTerms {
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
		if callee, ok := n.Callee.(*ast.MemberNode); ok {
			return c.agentsQuestion(callee, n.Arguments)
		}
	case *ast.BuiltinNode:
		return c.call(n, n.Name, n.Arguments)
	case *ast.MemberNode:
		return c.member(n)
	}
	return c.fail(n, "%s is not part of the expression language", c.show(n))
}
