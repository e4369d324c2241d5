package blackboard

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	integerPrefix = regexp.MustCompile(`^-?\d+`)
	realPrefix    = regexp.MustCompile(`^-?(?:(\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:infinity|inf|nan))`)
)

// Parse reads a text as a strict type, as version 4 does. A number may have any tail, but no leading space or plus.
func Parse(text string, t Type) (Value, error) {
	switch t {
	case String:
		return OfText(text), nil
	case Bool:
		return parseBool(text)
	case Double:
		x, length := leadingReal(text)
		if length == 0 {
			return Value{}, fmt.Errorf("%v is not a number", OfText(text))
		}
		return OfReal(x), nil
	}
	n, err := strconv.ParseInt(integerPrefix.FindString(text), 10, 64)
	if err != nil || !t.hasRoomFor(n) {
		return Value{}, fmt.Errorf("%v is not %s", OfText(text), withArticle(t))
	}
	return OfInteger(t, n), nil
}

// ParseVersion3 is Parse by C's rules: leading space and a plus are allowed, and an unsigned number wraps.
func ParseVersion3(text string, t Type) (Value, error) {
	if t == String || t == Bool {
		return Parse(text, t)
	}
	text = strings.TrimPrefix(strings.TrimLeft(text, " \t\r\n"), "+")
	if long, err := Parse(text, Long); err == nil && t == Unsigned {
		return OfInteger(Unsigned, int64(uint32(long.bits))), nil
	}
	return Parse(text, t)
}

func parseBool(text string) (Value, error) {
	switch text {
	case "1", "true", "True", "TRUE":
		return OfBool(true), nil
	case "0", "false", "False", "FALSE":
		return OfBool(false), nil
	}
	return Value{}, fmt.Errorf("%v is neither true nor false", OfText(text))
}

// leadingReal returns the real that a text begins with, and its length in bytes. That is 0 if there is none.
func leadingReal(text string) (x float64, length int) {
	match := realPrefix.FindStringSubmatch(text)
	if match == nil {
		return 0, 0
	}
	whole, digits := match[0], match[1]
	if strings.EqualFold(whole, "-nan") {
		return math.NaN(), len(whole)
	}
	x, err := strconv.ParseFloat(whole, 64)
	underflows := x == 0 && strings.ContainsAny(digits, "123456789")
	if err != nil || underflows {
		return 0, 0
	}
	return x, len(whole)
}

// WholeReal reads a text that is a real and nothing more.
func WholeReal(text string) (x float64, ok bool) {
	x, length := leadingReal(text)
	return x, length > 0 && length == len(text)
}

// Literal is the value that a <SubTree> of version 4 makes of a port's text: a number if all of it is one.
func Literal(text string) Value {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && text[0] != '+' {
		if Int.hasRoomFor(n) {
			return OfInteger(Int, n)
		}
		return OfInteger(Long, n)
	}
	if x, ok := WholeReal(text); ok {
		return OfReal(x)
	}
	return OfText(text)
}

// byLook is what a text is taken for when the type that would parse it is not known.
func byLook(text string) Value {
	literal := Literal(text)
	if on, err := parseBool(text); err == nil && literal.IsText() {
		return on
	}
	return literal
}

// Enums are the integers that the program has registered, by name.
type Enums map[string]int64

// Number is what a text counts for beside a number: 1 for "true", 0 for "false", an enum's value, or its leading real.
func (e Enums) Number(v Value) (float64, error) {
	if !v.IsText() {
		return v.Real()
	}
	switch n, isEnum := e[v.text]; {
	case v.text == "true":
		return 1, nil
	case v.text == "false":
		return 0, nil
	case isEnum:
		return float64(n), nil
	}
	return v.Real()
}
