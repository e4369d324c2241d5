package source

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agext/levenshtein"
	"golang.org/x/text/unicode/norm"
)

const (
	// Comparing words is slow, so longer ones than these are left out. Both are in bytes.
	maxUnknownWord = 100
	maxKnownWord   = 4 * maxUnknownWord

	// minSimilarity is the score, from 0 to 1, that a known word must beat to be suggested.
	minSimilarity = 0.55
	// maxChoices is the most known words that a message lists.
	maxChoices = 24
)

// match is the known word that an unknown one may be a typo of.
type match struct {
	word         string
	found        bool
	looksTheSame bool // the two differ only in what a screen hides
}

// nearest finds the known word that is most like an unknown one.
func nearest(word string, known []string) match {
	if len(word) > maxUnknownWord {
		return match{}
	}
	var best match
	folded := Fold(word)
	seen := appearance(word)
	bestScore := minSimilarity
	for _, candidate := range known {
		if len(candidate) > maxKnownWord || candidate == word {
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

// hint is what to add to a message about the unknown word.
func (m match) hint(word string) string {
	switch {
	case !m.looksTheSame:
		return fmt.Sprintf("; did you mean '%s'?", Printable(m.word))
	case norm.NFC.String(m.word) == norm.NFC.String(word):
		return fmt.Sprintf("; '%s' looks the same, but its accents are encoded differently", Printable(m.word))
	}
	return fmt.Sprintf("; %+q looks the same, but this is %+q", m.word, word)
}

// IsNearAny reports whether a word is one of the known ones, or near enough to one for [Suggest] to offer it.
func IsNearAny(word string, known []string) bool {
	return slices.Contains(known, word) || nearest(word, known).found
}

// Suggest returns what to add to a message about an unknown word: the nearest
// known word, or else all of them if they are few.
func Suggest(word string, known []string) string {
	if near := nearest(word, known); near.found {
		return near.hint(word)
	}
	if len(word) > maxUnknownWord || len(known) == 0 || len(known) > maxChoices {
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
			return -1 // drop an invisible formatting character
		}
		return r
	}, norm.NFKC.String(word))
}

// swapped reports whether two words are the same but for the order of two neighbouring letters.
func swapped(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) - 1 {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}
