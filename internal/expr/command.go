package expr

import (
	"fmt"
	"regexp"

	"github.com/expr-lang/expr/ast"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/source"
)

// Call is a call of a command as it is written, such as ada.hurt(5).
type Call struct {
	Owner string // the name before the dot, or ""
	Name  string
	Args  []Argument
}

// Argument is a constant that a command is given.
type Argument struct {
	Value
	Pos source.Pos
}

// Command reads a call whose arguments are constants. With none it needs no brackets. After an error it returns nil.
// IsOwner reports whether some agents have a name, which need not be one that an expression could hold.
func Command(v *doc.Value, isOwner func(name string) bool, errs *source.Errors) *Call {
	owner, from := cutOwner(v.Text, isOwner)
	c, root := begin(v, from, Scope{}, errs)
	if root == nil {
		return nil
	}
	call := &Call{Owner: owner}
	if n, hasBrackets := root.(*ast.CallNode); hasBrackets {
		root = n.Callee
		for _, arg := range n.Arguments {
			call.Args = append(call.Args, Argument{Value: c.constant(arg), Pos: c.pos(arg)})
		}
	}
	switch callee := root.(type) {
	case *ast.IdentifierNode:
		call.Name = callee.Value
	case *ast.MemberNode:
		call.Owner, call.Name = memberNames(callee)
	}
	if call.Name == "" {
		errs.Addf(v.Pos, "want a command, such as hurt(5) or ada.hurt(5), got %s", v.Describe())
		return nil
	}
	if c.failed {
		return nil
	}
	return call
}

// plainCall matches the start of a call that has no owner.
var plainCall = regexp.MustCompile(`^` + identifier + `\s*(\(|$)`)

// cutOwner returns the known owner that a call begins with, and the byte offset after its dot. With none, that is 0.
func cutOwner(text string, isOwner func(name string) bool) (owner string, rest int) {
	for at, r := range text {
		if r == '.' && isOwner(text[:at]) && plainCall.MatchString(text[at+1:]) {
			return text[:at], at + 1
		}
	}
	return "", 0
}

// constant evaluates a part of an expression that may read nothing.
func (c *compiler) constant(n ast.Node) Value {
	const rule = "a command takes only constants"
	if word, isName := n.(*ast.IdentifierNode); isName && CheckName(word.Value) == nil {
		c.fail(n, "%s; if this is text, write %q", rule, word.Value)
		return Value{}
	}
	t := c.term(n)
	if c.failed {
		return Value{}
	}
	if t.reads != readsNothing {
		c.fail(n, rule)
		return Value{}
	}
	var env Env
	value := t.eval(&env)
	if env.Err != nil {
		c.fail(n, "%s", env.Err.Message)
	}
	return value
}

// CheckCommandName returns an error if a call could not name a command so.
func CheckCommandName(name string) error {
	root, problem := parse(name + "()")
	call, isCall := root.(*ast.CallNode)
	if problem != nil || !isCall || call.Callee.String() != name || !wholeIdentifier.MatchString(name) {
		const advice = "use letters, digits and '_', and no keyword"
		return fmt.Errorf("'%s' cannot name a command: %s", source.Printable(name), advice)
	}
	return nil
}
