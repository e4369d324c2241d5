package expr

import (
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/file"

	"github.com/rehearse/rehearse/internal/source"
)

var (
	quotedOrComment = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`" + `|//|/\*`)
	parserToken     = regexp.MustCompile(`token \w+\("(.*)"\)`)
)

// syntaxError says at which character the text cannot be read, and why. The
// message is "" if it can. Err is what the parser made of it.
func syntaxError(text string, err error) (at int, message string) {
	// The parser skips comments, which would turn hp // 2 into hp.
	for _, span := range quotedOrComment.FindAllStringIndex(text, -1) {
		if text[span[0]] == '/' {
			return utf8.RuneCountInString(text[:span[0]]), "'" + text[span[0]:span[1]] + "' is not an operator; divide with '/', and comment with '#'"
		}
	}
	if err == nil {
		return 0, ""
	}
	message = err.Error()
	if syntax, ok := errors.AsType[*file.Error](err); ok {
		at, message = syntax.From, syntax.Message
	}
	switch {
	case strings.HasSuffix(message, "token EOF"):
		message = "it ends too soon"
	case strings.HasSuffix(message, "value out of range"):
		message = "this number is too large"
	}
	return at, source.Printable(parserToken.ReplaceAllString(message, "'$1'")) + syntaxHint(text)
}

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
