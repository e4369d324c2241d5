package expr

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/rehearse/rehearse/internal/source"
)

// Scope is what an expression may name.
type Scope struct {
	Vars map[string]*Var
	// Agents is the names of all agents. If it is nil, 'agent' may be compared with any name.
	Agents []string
	// Agent returns the index of the one agent that has a name.
	Agent func(name string) (int, error)
	// Nodes resolves a node's name or path. It is nil where nodes cannot be asked about.
	Nodes func(name string) (Nodes, error)
	// Port resolves port.NAME. It is nil outside a leaf's script.
	Port func(name string) (Port, error)
	// Entry, if set, may make a variable for a name that Vars lacks.
	Entry func(name string) *Var
}

// lookup returns nil if there is no such variable.
func (s Scope) lookup(name string) *Var {
	if v := s.Vars[name]; v != nil || s.Entry == nil {
		return v
	}
	return s.Entry(name)
}

// Unknown is the message for a variable that is not declared.
func (s Scope) Unknown(name string) string {
	declared := slices.Sorted(maps.Keys(s.Vars))
	hint := source.Suggest(name, declared)
	if hint == "" {
		hint = "; declare it under the file's own 'vars'"
	}
	return "no variable '" + source.Brief(name) + "'" + hint
}

const identifier = `[\pL_][\pL\p{Nd}_]*`

var wholeIdentifier = regexp.MustCompile(`^` + identifier + `$`)

var keywords = []string{
	"and", "or", "not", "in", "nil", "let", "if", "else",
	"matches", "contains", "startsWith", "endsWith",
	"now", "agent",
}

var statusNames = []string{"success", "failure", "running", "skipped"}

// CheckName returns an error if a variable cannot have the name.
func CheckName(name string) error {
	if !wholeIdentifier.MatchString(name) {
		const advice = "use letters, digits and '_', and begin with a letter"
		return fmt.Errorf("'%s' cannot name a variable: %s", source.Printable(name), advice)
	}
	if isReserved(name) {
		advice := fmt.Sprintf("try 'is_%s' or 'my_%s'", name, name)
		return fmt.Errorf("'%s' cannot name a variable, as it means something in expressions; %s", name, advice)
	}
	return nil
}

func isReserved(name string) bool {
	_, isBool := boolWord(name)
	_, isStatus := statusWord(name)
	// Stored files may have variables with the names of the later functions. A call is told apart by its brackets.
	isLater := name == questionNames[AskCalled] || slices.Contains(aggregateNames, name)
	isFunction := slices.Contains(functionNames(), name) && !isLater
	return isBool || isStatus || slices.Contains(keywords, name) || isFunction
}

// boolWord reads "true" or "false", in any case.
func boolWord(word string) (value, ok bool) {
	if strings.EqualFold(word, "true") {
		return true, true
	}
	return false, strings.EqualFold(word, "false")
}

// statusWord reads a status in any case, and returns it in lower case.
func statusWord(word string) (status string, ok bool) {
	status = source.Fold(word)
	return status, slices.Contains(statusNames, status)
}

// name compiles a variable, a bool or status word, 'now', 'dt' or 'agent'.
func (c *compiler) name(n *ast.IdentifierNode) term {
	if v := c.scope.lookup(n.Value); v != nil {
		return c.variable(v.Name, v, n)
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
		return c.noteUse(Use{}, c.noteReading("now", nowTerm()))
	case "dt":
		c.expr.UsesDt = true
		return c.noteReading("dt", dtTerm())
	case "agent":
		c.expr.UsesAgent = true
		c.noteSelf("agent")
		return c.noteReading("agent", agentTerm())
	}
	if c.errs.Full() { // a suggestion is slow to find, and would be dropped
		return c.fail(n, "")
	}
	return c.fail(n, "%s", c.scope.Unknown(n.Value))
}

const noCopyOfShared = "'%s' is shared, so it has no copy for one agent"

// variable compiles a variable, which the expression writes as some text.
func (c *compiler) variable(text string, v *Var, n ast.Node) term {
	return c.variableOf(Self, text, v, n)
}

// variableOf is variable for one agent's copy.
func (c *compiler) variableOf(agent int, text string, v *Var, n ast.Node) term {
	if v.Shared && agent != Self {
		return c.fail(n, noCopyOfShared, v.Name)
	}
	c.noteVar(agent, v)
	if v.First.Type == noType && !v.Undeclared { // its declaration has the error
		c.failed = true
	}
	use := Use{Var: v, agent: agent}
	if !v.OnBoard {
		return c.noteUse(use, c.noteReading(text, variable(agent, v)))
	}
	c.expr.MayFail = true
	// A failure shows what the entry holds, whatever its type.
	c.noteReading(text, term{typ: anyType, value: func(env *Env) Value { return *env.Of(agent).Slot(v) }})
	return c.noteUse(use, entry(agent, v, c.lazyPos(n)))
}

// isUndeclared reports whether a name could be a variable's, but is not.
func (s Scope) isUndeclared(name string) bool {
	return s.Vars[name] == nil && CheckName(name) == nil
}
