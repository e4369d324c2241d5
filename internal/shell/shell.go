// Package shell quotes text for the commands that messages tell the user to type.
package shell

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/rehearse/rehearse/internal/source"
)

// needsNoQuotes matches a word in which no character means anything to a shell.
var needsNoQuotes = regexp.MustCompile(`^[\pL\pN_./:=@%+,-]+$`)

// Word quotes text as one word of a POSIX shell command. The word is on one
// line, and [source.Safe] does not change it, so it can be pasted from any output.
func Word(text string) string {
	switch {
	case needsNoQuotes.MatchString(text):
		return text
	case strings.ContainsFunc(text, source.IsControl) || source.EscapeControls(text) != text:
		return printfWord(text)
	}
	escaped := strings.ReplaceAll(text, "'", `'\''`)
	// Two quotes before the bracket hide "##[" from a CI runner, and mean nothing to the shell.
	escaped = source.EscapeLogCommands(escaped, `''[`)
	return "'" + escaped + "'"
}

// printfWord has the shell make the text from octal escapes, as not every shell reads $'...'.
func printfWord(text string) string {
	var format strings.Builder
	for _, b := range []byte(text) {
		if isPlainInPrintf(rune(b)) {
			format.WriteByte(b)
		} else {
			fmt.Fprintf(&format, `\%03o`, b)
		}
	}
	return `"$(printf '` + format.String() + `')"`
}

func isPlainInPrintf(r rune) bool {
	if r > unicode.MaxASCII {
		return false
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '/'
}

// Path quotes a path as an argument that cannot be taken for a flag.
func Path(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	return Word(path)
}

// VisibleRegexp writes a pattern's control characters as escapes, so that it can be shown and pasted.
func VisibleRegexp(pattern string) string {
	var out strings.Builder
	for _, r := range pattern {
		switch {
		case !source.IsControl(r):
			out.WriteRune(r)
		case r <= unicode.MaxLatin1:
			fmt.Fprintf(&out, `\x%02x`, r)
		default:
			fmt.Fprintf(&out, `\x{%x}`, r)
		}
	}
	return out.String()
}
