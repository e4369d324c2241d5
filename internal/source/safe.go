package source

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Safe escapes whatever a terminal or a CI runner would obey, so that text is only shown.
// It keeps line breaks and tabs, and does not change text that it has made safe already.
func Safe(text string) string {
	text = breakLogCommands(EscapeControls(text))
	if !strings.Contains(text, "::") {
		return text
	}
	return leadingColons.ReplaceAllString(text, `$1\::`)
}

// leadingColons begins a command of GitHub Actions. Its runner skips what is blank in front of it.
var leadingColons = regexp.MustCompile(`(?m)^([\t\pZ\p{Cf}]*)::`)

// EscapeLogCommands replaces the bracket of each "##[" and "##vso[". GitHub
// Actions and Azure Pipelines take those for commands anywhere in a line.
func EscapeLogCommands(text, bracket string) string {
	if !strings.Contains(text, "##") {
		return text
	}
	return logCommand.ReplaceAllString(text, "${1}"+bracket)
}

var logCommand = regexp.MustCompile(`(?i)(##(?:vso)?)\[`)

func breakLogCommands(text string) string { return EscapeLogCommands(text, `\[`) }

// IsControl reports whether a character can move the cursor, begin an escape sequence or reorder a line.
func IsControl(r rune) bool {
	separatorOrOverride := '\u2028' <= r && r <= '\u202e'
	isolate := '\u2066' <= r && r <= '\u2069'
	return unicode.IsControl(r) || separatorOrOverride || isolate
}

// EscapeControls writes control characters, and bytes that are not UTF-8, as Go
// escapes such as \x1b. It keeps line breaks and tabs.
func EscapeControls(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, needsEscape) {
		return text
	}
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		character := text[:size]
		if needsEscape(r) || !utf8.ValidString(character) {
			character = strings.Trim(strconv.Quote(character), `"`)
		}
		out.WriteString(character)
		text = text[size:]
	}
	return out.String()
}

func needsEscape(r rune) bool { return IsControl(r) && r != '\n' && r != '\t' }
