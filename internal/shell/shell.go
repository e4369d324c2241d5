// Package shell quotes text for the commands that messages tell the user to type.
package shell

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/rehearse/rehearse/internal/source"
)

var shellSafe = regexp.MustCompile(`^[\pL\pN_./:=@%+,-]+$`)

// Word quotes text as one word of a POSIX shell command. The word is on one
// line, and [source.Safe] does not change it, so it can be pasted from any output.
func Word(text string) string {
	switch {
	case shellSafe.MatchString(text):
		return text
	case strings.ContainsFunc(text, source.IsControl) || source.EscapeControls(text) != text:
		return printfWord(text)
	}
	return "'" + source.EscapeLogCommands(strings.ReplaceAll(text, "'", `'\''`), `''[`) + "'"
}

// printfWord has the shell make the text from octal escapes, as not every shell reads $'...'.
func printfWord(text string) string {
	var format strings.Builder
	for _, b := range []byte(text) {
		if r := rune(b); r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '/') {
			format.WriteByte(b)
		} else {
			fmt.Fprintf(&format, `\%03o`, b)
		}
	}
	return `"$(printf '` + format.String() + `')"`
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
