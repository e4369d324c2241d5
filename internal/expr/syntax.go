package expr

import (
	"errors"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/rehearse/rehearse/internal/source"
)

var (
	quotedOrComment = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`" + `|//|/\*`)
	parserToken     = regexp.MustCompile(`token \w+\("(.*)"\)`)
)

// disabledBuiltins makes the parser treat its own functions as unknown names.
var disabledBuiltins = sync.OnceValue(func() map[string]bool {
	disabled := map[string]bool{}
	for _, name := range builtin.Names {
		disabled[name] = true
	}
	return disabled
})

// aggregateFunctions makes the parser read count, any, all and sum as plain calls. It has its own syntax for them.
var aggregateFunctions = sync.OnceValue(func() conf.FunctionsTable {
	functions := conf.FunctionsTable{}
	for _, name := range aggregateNames {
		functions[name] = &builtin.Function{Name: name}
	}
	return functions
})

// syntaxError says where an expression cannot be read, and why.
type syntaxError struct {
	at      int // in characters
	message string
}

// parse returns the syntax tree of an expression.
func parse(text string) (ast.Node, *syntaxError) {
	if problem := findComment(text); problem != nil {
		return nil, problem
	}
	config := &conf.Config{Disabled: disabledBuiltins(), Functions: aggregateFunctions(), DisableIfOperator: true}
	tree, err := parser.ParseWithConfig(text, config)
	if err != nil {
		return nil, reword(err, text)
	}
	return tree.Node, nil
}

// findComment refuses "//" and "/*" outside quotes. The parser skips comments, which would turn hp // 2 into hp.
func findComment(text string) *syntaxError {
	for _, span := range quotedOrComment.FindAllStringIndex(text, -1) {
		start, end := span[0], span[1]
		if text[start] == '/' {
			return &syntaxError{
				at:      utf8.RuneCountInString(text[:start]),
				message: "'" + text[start:end] + "' is not an operator; divide with '/', and comment with '#'",
			}
		}
	}
	return nil
}

// reword puts the parser's error in plainer words, and adds a hint if the text has a common mistake.
func reword(err error, text string) *syntaxError {
	at := 0
	message := err.Error()
	if located, ok := errors.AsType[*file.Error](err); ok {
		at = located.From
		message = located.Message
	}
	switch {
	case strings.HasSuffix(message, "token EOF"):
		message = "it ends too soon"
	case strings.HasSuffix(message, "value out of range"):
		message = "this number is too large"
	}
	message = parserToken.ReplaceAllString(message, "'$1'")
	return &syntaxError{at: at, message: source.Printable(message) + syntaxHint(text)}
}

// syntaxHints is the common mistakes. The first that matches gives the hint.
var syntaxHints = []struct {
	pattern *regexp.Regexp
	hint    string
}{
	{regexp.MustCompile(`;.*=`), "write several effects as a list"},
	{regexp.MustCompile(`[^=!<>]=[^=]`), "compare with '=='"},
	{regexp.MustCompile(`[≤≥≠]|<>`), "compare with '<=', '>=' and '!='"},
	{regexp.MustCompile(`\b[\d.]+ ?(ms|s|m|h)\b`), "times in expressions are plain numbers of milliseconds"},
	{regexp.MustCompile(`\b(AND|OR|NOT|And|Or|Not|IN)\b`), "write and, or, not and in with small letters"},
	{regexp.MustCompile(`[“”‘’]`), "use straight quotes"},
	{regexp.MustCompile(`\(\$`), `put the path in quotes, as in status("$")`},
}

func syntaxHint(text string) string {
	for _, h := range syntaxHints {
		if h.pattern.MatchString(text) {
			return "; " + h.hint
		}
	}
	return ""
}
