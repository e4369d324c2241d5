// Package expr compiles the expressions and effects of scenario files.
//
// It borrows expr-lang's parser, and builds closures from the syntax tree while
// it checks its own three types. The closures do not allocate.
package expr

import (
	"math"
	"strconv"
	"time"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/source"
)

// Type is the type of a value.
type Type uint8

// The three types. The zero Type is that of something which has been reported as wrong.
const (
	Bool Type = iota + 1
	Number
	String
)

func (t Type) String() string { return [...]string{"unknown", "bool", "number", "string"}[t] }

// Value is a bool (Num is 0 or 1), a number or a string.
type Value struct {
	Type Type
	Num  float64
	Str  string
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
	wide, _ := strconv.ParseFloat(strconv.FormatFloat(float64(n), 'g', -1, 32), 64)
	return OfNumber(wide)
}

// OfString makes a string.
func OfString(s string) Value { return Value{Type: String, Str: s} }

// String writes the value as an expression would.
func (v Value) String() string {
	switch size := math.Abs(v.Num); {
	case v.Type == Bool:
		return strconv.FormatBool(v.Num != 0)
	case v.Type == String:
		return strconv.Quote(v.Str)
	case size != 0 && (size < 1e-6 || size >= 1e21):
		return strconv.FormatFloat(v.Num, 'g', -1, 64)
	default:
		return strconv.FormatFloat(v.Num, 'f', -1, 64)
	}
}

// Doc returns the value as a file holds it.
func (v Value) Doc() *doc.Value {
	if v.Type == String {
		return doc.String(v.Str)
	}
	return doc.Word(v.String())
}

// Milliseconds gives a duration as expressions see it.
func Milliseconds(d time.Duration) float64 {
	if d < 1<<53 {
		return float64(d) / float64(time.Millisecond)
	}
	return float64(d/time.Millisecond) + float64(d%time.Millisecond)/float64(time.Millisecond)
}

// Var is a declared variable.
type Var struct {
	Name     string
	First    Value // its Type is the variable's
	Shared   bool
	Slot     int // in Env.Own or Env.Shared
	ReadOnly bool
	Pos      source.Pos
}

// Question is something that a check asks about nodes.
type Question uint8

// The questions, in the order of questionNames.
const (
	AskRunning Question = iota
	AskHalted
	AskStatus
	AskStarts
	AskRunningFor
)

// Query is a question about the nodes that a name or path means.
type Query struct {
	Question Question
	Nodes    []int
}

// Env is what expressions read: one agent's view of the world.
type Env struct {
	Own, Shared []Value
	Now         time.Duration
	Agent       string
	Nodes       interface{ Ask(Query) Value }

	// Err is the first arithmetic error. A result means nothing once it is set.
	Err *source.Error
}

// Slot returns where a variable's value is kept.
func (env *Env) Slot(v *Var) *Value {
	if v.Shared {
		return &env.Shared[v.Slot]
	}
	return &env.Own[v.Slot]
}
