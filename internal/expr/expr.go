package expr

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/parser"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/source"
)

// MaxLength is the longest expression, in characters.
const MaxLength = 10_000

// Scope is what an expression may name.
type Scope struct {
	Vars map[string]*Var
	// Agents is the names that 'agent' may be compared with; nil for any.
	Agents []string
	// Nodes resolves a node's name or path. It is nil where nodes cannot be asked about.
	Nodes func(name string) ([]int, error)
}

// Expr is a compiled expression.
type Expr struct {
	Text string
	Pos  source.Pos

	// What it reads, for a search to know what belongs to a state.
	Views              []View
	Queries            []Query
	UsesNow, UsesAgent bool

	// Asked is each question about nodes, as it is written.
	Asked []*Asked

	root     term
	readings []reading
}

// View is a largest part of an expression that reads one variable and nothing
// else. Two values on which all of a variable's views agree cannot be told apart.
type View struct {
	Var  *Var
	Eval func(*Env) Value
}

type reading struct {
	text string
	eval func(*Env) Value
}

// Holds evaluates an expression of type bool.
func (e *Expr) Holds(env *Env) bool { return e.root.test(env) }

// Values lists all that the expression reads, as in "hp = 4, sees = true".
func (e *Expr) Values(env Env) string {
	parts := make([]string, len(e.readings))
	for i, r := range e.readings {
		parts[i] = r.text + " = " + r.eval(&env).String()
	}
	return strings.Join(parts, ", ")
}

// With is what to add to a message about the expression: ", with hp = 4", or "" if it reads nothing.
func (e *Expr) With(env Env) string {
	if len(e.readings) == 0 {
		return ""
	}
	return ", with " + e.Values(env)
}

// Explain gives the expression with what it reads, as in "hp < 3, with hp = 4".
func (e *Expr) Explain(env Env) string {
	if len(e.readings) > 0 && e.readings[0].text == e.Text {
		return e.Values(env)
	}
	return e.Text + e.With(env)
}

// Condition compiles an expression of type bool. After an error it returns nil.
func Condition(v *doc.Value, scope Scope, errs *source.Errors) *Expr {
	return compile(v, 0, Bool, scope, errs)
}

// compile compiles a scalar's text from a byte offset on.
func compile(v *doc.Value, from int, want Type, scope Scope, errs *source.Errors) *Expr {
	switch {
	case v.Kind != doc.Scalar || strings.TrimSpace(v.Text[from:]) == "":
		errs.Addf(v.Pos, "want an expression, got %s%s", v.Describe(), colonHint(v))
		return nil
	case utf8.RuneCountInString(v.Text) > MaxLength:
		errs.Addf(v.Pos, "the expression is longer than the limit of %d characters", MaxLength)
		return nil
	}
	text := v.Text[from:]
	c := compiler{
		scope: scope, errs: errs, value: v, offset: utf8.RuneCountInString(v.Text[:from]),
		expr: &Expr{Text: source.Printable(strings.ReplaceAll(strings.TrimSpace(text), "\n", " ")), Pos: v.Pos},
	}
	tree, err := parser.ParseWithConfig(text, &conf.Config{Disabled: disabledBuiltins(), DisableIfOperator: true})
	if at, message := syntaxError(text, err); message != "" {
		errs.Addf(v.At(c.offset+at), "cannot read the expression: %s", message)
		return nil
	}
	c.expr.root = c.operand(tree.Node, want, "this")
	c.merge(c.expr.root, term{reach: reachMany})
	if c.failed {
		return nil
	}
	return c.expr
}

func colonHint(v *doc.Value) string {
	if v.Kind == doc.Map {
		return "; an expression with ': ' in it must be in quotes"
	}
	return ""
}

const identifier = `[\pL_][\pL\p{Nd}_]*`

var (
	wholeIdentifier = regexp.MustCompile(`^` + identifier + `$`)
	keywords        = []string{
		"and", "or", "not", "in", "nil", "let", "if", "else", "matches", "contains", "startsWith", "endsWith", "now", "agent",
	}
)

// CheckName returns an error if a variable cannot have the name.
func CheckName(name string) error {
	_, isBool := boolWord(name)
	_, isStatus := statusWord(name)
	switch {
	case !wholeIdentifier.MatchString(name):
		return fmt.Errorf("'%s' cannot name a variable: use letters, digits and '_', and begin with a letter", source.Printable(name))
	case isBool || isStatus || slices.Contains(keywords, name) || slices.Contains(functionNames(), name):
		return fmt.Errorf("'%s' cannot name a variable, as it means something in expressions; try 'is_%s' or 'my_%s'", name, name, name)
	}
	return nil
}

func boolWord(word string) (value, ok bool) {
	value = strings.EqualFold(word, "true")
	return value, value || strings.EqualFold(word, "false")
}

var statusNames = []string{"success", "failure", "running", "skipped"}

func statusWord(word string) (string, bool) {
	word = source.Fold(word)
	return word, slices.Contains(statusNames, word)
}
