package source

import (
	"fmt"
	"slices"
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

// longestWord is the most bytes in a word that gets a suggestion, as comparing is slow.
const longestWord = 100

// match is the known word that an unknown one may be a slip for.
type match struct {
	word         string
	found        bool
	looksTheSame bool // the two differ only in what a screen hides
}

func nearest(word string, known []string) (best match) {
	if len(word) > longestWord {
		return best
	}
	folded := Fold(word)
	seen := appearance(word)
	bestScore := 0.55
	for _, candidate := range known {
		if len(candidate) > 4*longestWord || candidate == word {
			continue
		}
		if appearance(candidate) == seen {
			return match{word: candidate, found: true, looksTheSame: true}
		}
		score := levenshtein.Match(folded, Fold(candidate), nil)
		if score > bestScore || swapped(word, candidate) {
			best = match{word: candidate, found: candidate != ""}
			bestScore = max(score, bestScore)
		}
	}
	return best
}

func (m match) hint(word string) string {
	switch {
	case !m.looksTheSame:
		return fmt.Sprintf("; did you mean '%s'?", Printable(m.word))
	case norm.NFC.String(m.word) == norm.NFC.String(word):
		return fmt.Sprintf("; '%s' looks the same, but its accents are encoded differently", Printable(m.word))
	}
	return fmt.Sprintf("; %+q looks the same, but this is %+q", m.word, word)
}

// Suggest returns what to add to a message about an unknown word: the nearest
// known word, or else all of them if they are few.
func Suggest(word string, known []string) string {
	const few = 24
	if near := nearest(word, known); near.found {
		return near.hint(word)
	}
	if len(word) > longestWord {
		return ""
	}
	if len(known) == 0 || len(known) > few {
		return ""
	}
	var choices []string
	for _, candidate := range known {
		if short := Brief(candidate); !slices.Contains(choices, short) {
			choices = append(choices, short)
		}
	}
	return "; the choices are " + strings.Join(choices, ", ")
}

// appearance is the same for words that differ only by what a screen hides, such as no-break spaces.
func appearance(word string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, norm.NFKC.String(word))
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

// Printable makes a user's text safe to show on one line: it is quoted if it has control characters.
// Goldens hold what it returns, so its rule cannot change.
func Printable(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}

// Brief is Line for text that may be too long for a message.
func Brief(text string) string {
	if start, rest := SplitAt(text, 60); rest != "" {
		return Printable(start + "…")
	}
	return Printable(text)
}
