package schema

import (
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

func exactly(pattern string) string { return `^\s*(` + pattern + `)\s*$` }

// words offers the proper spellings, and accepts any letter case, with or without "-" and "_".
func words(all ...string) *schema { return spelt(all, "[-_]?") }

// plainWords is words without the "-" and "_".
func plainWords(all ...string) *schema { return spelt(all, "") }

func spelt(all []string, afterLetter string) *schema {
	patterns := make([]string, len(all))
	for i, word := range all {
		for _, r := range strings.ReplaceAll(word, "_", "") {
			patterns[i] += "[" + string(unicode.ToLower(r)) + string(unicode.ToUpper(r)) + "]" + afterLetter
		}
	}
	anyCase := &schema{Type: []string{"string"}, Pattern: "^(" + strings.Join(patterns, "|") + ")$"}
	return anyOf(&schema{Enum: all}, anyCase)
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

func integer() *schema {
	return &schema{Type: []string{"integer", "string"}, Pattern: exactly(`[-+]?` + digits + wholeEnd)}
}

func fromZero() *schema {
	return &schema{Type: []string{"integer", "string"}, Minimum: new(0.0), Pattern: exactly(`\+?` + digits + wholeEnd)}
}

func fromOne() *schema {
	const notZero = `\+?(0_?)*[1-9](_?\d)*`
	return &schema{Type: []string{"integer", "string"}, Minimum: new(1.0), Pattern: exactly(notZero + wholeEnd)}
}

func seed() *schema {
	return &schema{Type: []string{"integer", "string"}, Minimum: new(0.0), Pattern: exactly(digits)}
}

// unlimited is a count with no end. An editor reads .inf and 1e999 as a number that is not an
// integer, and JSON cannot name that number. But from 2^53 on, every other number is whole.
func unlimited() *schema {
	nan := &schema{Maximum: new(0.0)} // .nan is within every bound, so only "not" can refuse it
	return anyOf(
		plainWords("Infinity", "forever"),
		&schema{Type: []string{"string"}, Pattern: exactly(`\+?\.[iI][nN][fF]`)},
		&schema{Type: []string{"number"}, Minimum: new(float64(1 << 53)), Not: nan},
	)
}

func probability() *schema {
	const belowOne, one, small = `0+\.?|0*\.` + digits, `0*1(\.0*)?`, `\d(\.\d*)?[eE]-0*[1-9]\d*`
	return &schema{
		Type:    []string{"number", "string"},
		Minimum: new(0.0),
		Maximum: new(1.0),
		Pattern: exactly(`\+?(` + belowOne + `|` + one + `|` + small + `)`),
	}
}

func duration() *schema {
	return &schema{
		Type:    []string{"number", "string"},
		Minimum: new(0.0),
		Maximum: new(float64(math.MaxInt64 / time.Millisecond)),
		Pattern: exactly(`\+?(` + decimal + exponent + `|(` + decimal + `\s*` + unit + `\s*)+)`),
	}
}

// clockStep is a duration of more than zero.
func clockStep() *schema {
	s := duration()
	s.Not = &schema{Type: []string{"number", "string"}, Maximum: new(0.0), Pattern: `^[^1-9]*$`}
	return s
}
