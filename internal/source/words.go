package source

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/agext/levenshtein"
	"golang.org/x/text/unicode/norm"
)

// Fold reads one of rehearse's own words: in any letter case, with or without "-" and "_".
func Fold(word string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(word, "-", ""), "_", ""))
}

// Suggest returns what to add to a message about an unknown word: the nearest
// known word, or else all of them if they are few.
func Suggest(word string, known []string) string {
	const longest, few = 100, 16
	if len(word) > longest {
		return ""
	}
	best, bestScore := "", 0.55
	for _, candidate := range known {
		if candidate != word && norm.NFC.String(candidate) == norm.NFC.String(word) {
			return fmt.Sprintf("; '%s' looks the same, but its accents are encoded differently", candidate)
		}
		if score := levenshtein.Match(Fold(word), Fold(candidate), nil); score > bestScore || swapped(word, candidate) {
			best, bestScore = candidate, max(score, bestScore)
		}
	}
	switch {
	case best != "":
		return fmt.Sprintf("; did you mean '%s'?", Line(best))
	case len(known) > 0 && len(known) <= few:
		return "; the choices are " + Line(strings.Join(known, ", "))
	}
	return ""
}

// swapped reports whether two neighbouring letters are all that differs.
func swapped(a, b string) bool {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// Line makes a user's text safe to show on one line: it is quoted if it has control characters.
func Line(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}

var shellSafe = regexp.MustCompile(`^[\pL\pN_./:=@%+,-]+$`)

// ShellWord quotes text as one word of a POSIX shell command.
func ShellWord(text string) string {
	if shellSafe.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Count gives a number with its noun, as in "1 tick" and "2 ticks".
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Indent puts a margin before each line that is not empty.
func Indent(text, margin string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			out.WriteString(margin)
		}
		out.WriteString(line)
	}
	return out.String()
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
		if unicode.IsControl(r) {
			fmt.Fprintf(&out, `\x%02x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
