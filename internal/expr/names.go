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
	// Agents is the names that 'agent' may be compared with; nil for any.
	Agents []string
	// Nodes resolves a node's name or path. It is nil where nodes cannot be asked about.
	Nodes func(name string) ([]int, error)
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
	return isBool || isStatus || slices.Contains(keywords, name) || slices.Contains(functionNames(), name)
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

// name compiles a variable, a bool or status word, 'now' or 'agent'.
func (c *compiler) name(n *ast.IdentifierNode) term {
	if v := c.scope.Vars[n.Value]; v != nil {
		if v.First.Type == noType { // its declaration has the error
			c.failed = true
		}
		return c.noteReading(v.Name, variable(v))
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
		return c.noteReading("now", nowTerm())
	case "agent":
		c.expr.UsesAgent = true
		return c.noteReading("agent", agentTerm())
	}
	if c.errs.Full() { // a suggestion is slow to find, and would be dropped
		return c.fail(n, "")
	}
	return c.fail(n, "%s", c.scope.Unknown(n.Value))
}

// isUndeclared reports whether a name could be a variable's, but is not.
func (s Scope) isUndeclared(name string) bool {
	return s.Vars[name] == nil && CheckName(name) == nil
}
