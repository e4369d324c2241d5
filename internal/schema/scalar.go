package schema

import (
	"fmt"
	"math"
	"strings"
	"time"
	"unicode"
)

// Editors see a quoted number, and one such as 1_000, as a string. These patterns read them.
const (
	digits   = `\d+(_\d+)*`
	decimal  = `(` + digits + `(\.(` + digits + `)?)?|\.` + digits + `)`
	exponent = `([eE][-+]?\d+)?`
	unit     = `([nNuUµμmM]?[sS]|[mMhH])`
	// wholeEnd is what may follow the digits of a whole number.
	wholeEnd = `(\.0*)?([eE]\+?\d+)?`
)

// exactly matches a whole string, apart from spaces at its ends.
func exactly(pattern string) string { return `^\s*(` + pattern + `)\s*$` }

// words offers the proper spellings, and accepts any letter case, with or without "-" and "_".
func words(all ...string) *schema { return spelt(all, "[-_]?") }

// plainWords is words without the "-" and "_".
func plainWords(all ...string) *schema { return spelt(all, "") }

// spelt lists some words for editors to offer, and accepts them in any letter case.
// AfterLetter is a pattern for what may follow each letter.
func spelt(all []string, afterLetter string) *schema {
	patterns := make([]string, len(all))
	for i, word := range all {
		patterns[i] = anyCasePattern(word, afterLetter)
	}
	anyCase := &schema{Type: []string{"string"}, Pattern: "^(" + strings.Join(patterns, "|") + ")$"}
	return anyOf(&schema{Enum: all}, anyCase)
}

func anyCasePattern(word, afterLetter string) string {
	var pattern strings.Builder
	for _, letter := range strings.ReplaceAll(word, "_", "") {
		fmt.Fprintf(&pattern, "[%c%c]%s", unicode.ToLower(letter), unicode.ToUpper(letter), afterLetter)
	}
	return pattern.String()
}

func scalar() *schema { return typed("string", "number", "boolean") }

func name() *schema {
	s := scalar()
	s.MinLength = 1
	return s
}

func flag() *schema {
	return anyOf(typed("boolean"), plainWords("true", "false", "yes", "no", "on", "off"))
}

// wholeNumber is an integer, or a string that matches a pattern.
func wholeNumber(pattern string) *schema {
	return &schema{Type: []string{"integer", "string"}, Pattern: exactly(pattern)}
}

func (s *schema) atLeast(minimum float64) *schema {
	s.Minimum = &minimum
	return s
}

func integer() *schema { return wholeNumber(`[-+]?` + digits + wholeEnd) }

func fromZero() *schema { return wholeNumber(`\+?` + digits + wholeEnd).atLeast(0) }

func fromOne() *schema {
	const notZero = `\+?(0_?)*[1-9](_?\d)*`
	return wholeNumber(notZero + wholeEnd).atLeast(1)
}

func seed() *schema { return wholeNumber(digits).atLeast(0) }

// unlimited is a count with no end. An editor reads .inf and 1e999 as infinity, which is not an integer
// and cannot be written in JSON. So the schema accepts any number that is too large to have a fraction.
func unlimited() *schema {
	const alwaysWhole = 1 << 53
	nan := &schema{Maximum: new(0.0)} // .nan is within every bound, so only "not" can refuse it
	return anyOf(
		plainWords("Infinity", "forever"),
		&schema{Type: []string{"string"}, Pattern: exactly(`\+?\.[iI][nN][fF]`)},
		&schema{Type: []string{"number"}, Minimum: new(float64(alwaysWhole)), Not: nan},
	)
}

func probability() *schema {
	const (
		belowOne         = `0+\.?|0*\.` + digits
		one              = `0*1(\.0*)?`
		negativeExponent = `\d(\.\d*)?[eE]-0*[1-9]\d*`
	)
	return &schema{
		Type:    []string{"number", "string"},
		Minimum: new(0.0),
		Maximum: new(1.0),
		Pattern: exactly(`\+?(` + belowOne + `|` + one + `|` + negativeExponent + `)`),
	}
}

func duration() *schema {
	const (
		milliseconds = decimal + exponent
		withUnits    = `(` + decimal + `\s*` + unit + `\s*)+` // as in 1m 30s
	)
	return &schema{
		Type:    []string{"number", "string"},
		Minimum: new(0.0),
		Maximum: new(float64(math.MaxInt64 / time.Millisecond)),
		Pattern: exactly(`\+?(` + milliseconds + `|` + withUnits + `)`),
	}
}

// clockStep is a duration of more than zero.
func clockStep() *schema {
	zero := &schema{Type: []string{"number", "string"}, Maximum: new(0.0), Pattern: `^[^1-9]*$`}
	s := duration()
	s.Not = zero
	return s
}
