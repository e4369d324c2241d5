package expr

import (
	"math"
	"strconv"
	"time"

	"github.com/rehearse/rehearse/internal/doc"
)

// Type is the type of a value.
type Type uint8

// The three types, after the zero Type.
const (
	// noType is the type of something whose error has been reported. As a wanted type, it accepts any.
	noType Type = iota
	Bool
	Number
	String
	// anyType is the type of a blackboard entry that the file does not declare. No Value has it.
	anyType
)

var typeNames = [...]string{noType: "unknown", Bool: "bool", Number: "number", String: "string", anyType: "value"}

func (t Type) String() string { return typeNames[t] }

// Value is a bool (Num is 0 or 1), a number or a string. Only a blackboard entry can hold the zero Value: it is empty.
type Value struct {
	Type Type
	Num  float64
	Str  string
}

// Empty is what an entry holds after it has lost its value, for some reason.
func Empty(why string) Value { return Value{Str: why} }

// IsEmpty reports whether there is no value.
func (v Value) IsEmpty() bool { return v.Type == noType }

// WhyEmpty is the reason that [Empty] was given, or "".
func (v Value) WhyEmpty() string {
	if !v.IsEmpty() {
		return ""
	}
	return v.Str
}

// OfBool makes a bool.
func OfBool(b bool) Value {
	if b {
		return Value{Type: Bool, Num: 1}
	}
	return Value{Type: Bool}
}

// OfNumber makes a number. There is no negative zero.
func OfNumber(n float64) Value {
	if n == 0 {
		return Value{Type: Number}
	}
	return Value{Type: Number, Num: n}
}

// OfFloat32 makes the number that a float32 prints as, so that 0.1 is still 0.1.
func OfFloat32(n float32) Value {
	printed := strconv.FormatFloat(float64(n), 'g', -1, 32)
	wide, _ := strconv.ParseFloat(printed, 64)
	return OfNumber(wide)
}

// OfString makes a string.
func OfString(s string) Value { return Value{Type: String, Str: s} }

// String writes the value as an expression would.
func (v Value) String() string {
	switch v.Type {
	case noType:
		return "(empty)"
	case Bool:
		return strconv.FormatBool(v.Num != 0)
	case String:
		return strconv.Quote(v.Str)
	default:
		return formatNumber(v.Num)
	}
}

// formatNumber uses an exponent only for very small and very large numbers.
func formatNumber(n float64) string {
	size := math.Abs(n)
	if size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.FormatFloat(n, 'g', -1, 64)
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

// Doc returns the value as it is written in a file.
func (v Value) Doc() *doc.Value {
	if v.Type == String {
		return doc.String(v.Str)
	}
	return doc.Word(v.String())
}

// Milliseconds gives a duration as expressions see it.
func Milliseconds(d time.Duration) float64 {
	const exactInFloat64 = 1 << 53 // longer durations would be rounded before the division
	if d < exactInFloat64 {
		return float64(d) / float64(time.Millisecond)
	}
	return float64(d/time.Millisecond) + float64(d%time.Millisecond)/float64(time.Millisecond)
}
