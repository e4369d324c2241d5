package source

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

var shellSafe = regexp.MustCompile(`^[\pL\pN_./:=@%+,-]+$`)

// ShellWord quotes text as one word of a POSIX shell command. The word is on one
// line, and [Safe] does not change it, so it can be pasted from any output.
func ShellWord(text string) string {
	switch {
	case shellSafe.MatchString(text):
		return text
	case strings.ContainsFunc(text, IsControl) || EscapeControls(text) != text:
		return printfWord(text)
	}
	return "'" + EscapeLogCommands(strings.ReplaceAll(text, "'", `'\''`), `''[`) + "'"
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

// ShellPath quotes a path as an argument that cannot be taken for a flag.
func ShellPath(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	return ShellWord(path)
}

// VisibleRegexp writes a pattern's control characters as escapes, so that it can be shown and pasted.
func VisibleRegexp(pattern string) string {
	var out strings.Builder
	for _, r := range pattern {
		switch {
		case !IsControl(r):
			out.WriteRune(r)
		case r <= unicode.MaxLatin1:
			fmt.Fprintf(&out, `\x%02x`, r)
		default:
			fmt.Fprintf(&out, `\x{%x}`, r)
		}
	}
	return out.String()
}
