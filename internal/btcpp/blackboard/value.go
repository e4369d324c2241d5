package blackboard

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/rehearse/rehearse/internal/source"
)

// Type is the type of an entry or a port. A strict type is also the tag of a value.
type Type uint8

// The types. Those from String on are strict.
const (
	Open Type = iota // the library has fixed no type yet
	Any
	Foreign // that of a port of the user's own node, which only its C++ knows
	String
	Double
	Bool
	Int
	Unsigned
	Long
)

var typeNames = [...]string{
	Open:     "open",
	Any:      "any",
	Foreign:  "unknown",
	String:   "string",
	Double:   "double",
	Bool:     "bool",
	Int:      "int",
	Unsigned: "unsigned",
	Long:     "long",
}

func (t Type) String() string { return typeNames[t] }

// IsStrict reports whether an entry of the type refuses values of other types.
func (t Type) IsStrict() bool { return t >= String }

// IsInteger reports whether values of the type are integers. A bool is one.
func (t Type) IsInteger() bool { return t >= Bool }

// Clashes reports whether one entry cannot have both types.
func (t Type) Clashes(other Type) bool { return t.IsStrict() && other.IsStrict() && t != other }

// hasRoomFor reports whether an integer is in the range of an integer type.
func (t Type) hasRoomFor(n int64) bool {
	switch t {
	case Bool:
		return n == 0 || n == 1
	case Int:
		return n >= math.MinInt32 && n <= math.MaxInt32
	case Unsigned:
		return n >= 0 && n <= math.MaxUint32
	default:
		return true
	}
}

// Value is a text, a real or an integer. The zero Value is empty. Equal values compare equal with ==, even NaN.
type Value struct {
	tag  Type
	bits uint64 // of an int64 or a float64
	text string
}

// OfText makes a text.
func OfText(text string) Value { return Value{tag: String, text: text} }

// OfReal makes a real.
func OfReal(x float64) Value { return Value{tag: Double, bits: math.Float64bits(x)} }

// OfInteger makes an integer with one of the integer types as its tag.
func OfInteger(tag Type, n int64) Value { return Value{tag: tag, bits: uint64(n)} }

// OfBool makes the integer 1 or 0, tagged as a bool.
func OfBool(on bool) Value {
	if on {
		return OfInteger(Bool, 1)
	}
	return OfInteger(Bool, 0)
}

// Tag is the value's C++ type, or Open if it is empty.
func (v Value) Tag() Type { return v.tag }

// IsEmpty reports whether there is no value.
func (v Value) IsEmpty() bool { return v.tag == Open }

// IsText reports whether the value is a text.
func (v Value) IsText() bool { return v.tag == String }

// IsNumber reports whether the value is a real or an integer.
func (v Value) IsNumber() bool { return v.tag == Double || v.tag.IsInteger() }

// Number is a number's value, rounded if need be. Unlike [Value.Real], it cannot fail.
func (v Value) Number() float64 {
	if v.tag == Double {
		return math.Float64frombits(v.bits)
	}
	return float64(int64(v.bits))
}

// String writes the value as a script would.
func (v Value) String() string {
	switch {
	case v.IsEmpty():
		return "nothing"
	case v.IsText():
		return "'" + source.Brief(v.text) + "'"
	case v.tag == Double:
		return strconv.FormatFloat(v.Number(), 'g', -1, 64)
	case v.tag == Bool && v.bits <= 1:
		return strconv.FormatBool(v.bits == 1)
	default:
		return strconv.FormatInt(int64(v.bits), 10)
	}
}

// Exactly writes the value so that no two values are written alike.
func (v Value) Exactly() string { return fmt.Sprintf("%d %x %q", v.tag, v.bits, v.text) }

// ErrEmpty is the error for any use of an empty value.
var ErrEmpty = errors.New("there is no value")

// Real converts to a real. A text gives the real that it begins with.
func (v Value) Real() (float64, error) {
	const firstInexact = 1 << 53
	switch {
	case v.IsEmpty():
		return 0, ErrEmpty
	case v.IsText():
		parsed, err := Parse(v.text, Double)
		return parsed.Number(), err
	case v.tag.IsInteger() && math.Abs(v.Number()) >= firstInexact:
		return 0, fmt.Errorf("%v is too large to be a real", v)
	}
	return v.Number(), nil
}

// Integer converts a number to an integer.
func (v Value) Integer() (int64, error) {
	if v.tag.IsInteger() {
		return int64(v.bits), nil
	}
	x := v.Number()
	if v.tag != Double || x != math.Trunc(x) || x < math.MinInt64 || x >= math.MaxInt64 {
		return 0, fmt.Errorf("%v is not a whole number", v)
	}
	return int64(x), nil
}

// Truth converts to true or false, as a condition does.
func (v Value) Truth() (bool, error) {
	switch {
	case v.IsEmpty():
		return false, ErrEmpty
	case v.IsText():
		return false, fmt.Errorf("the text %v is neither true nor false", v)
	case v.tag == Double && v.Number() < 0:
		return false, fmt.Errorf("the negative number %v is neither true nor false", v)
	case v.tag.IsInteger() && v.bits > 1:
		return false, fmt.Errorf("the integer %v is neither true nor false", v)
	}
	return v.Number() != 0, nil
}

// Text converts to a text. A real gets six decimals, and a bool is 1 or 0.
func (v Value) Text() (string, error) {
	switch {
	case v.IsEmpty():
		return "", ErrEmpty
	case v.IsText():
		return v.text, nil
	case v.tag.IsInteger():
		return strconv.FormatInt(int64(v.bits), 10), nil
	case math.IsNaN(v.Number()):
		return "nan", nil
	case math.IsInf(v.Number(), 1):
		return "inf", nil
	case math.IsInf(v.Number(), -1):
		return "-inf", nil
	}
	return strconv.FormatFloat(v.Number(), 'f', 6, 64), nil
}

// As converts to a strict type, as a port does that reads an entry.
func (v Value) As(t Type) (Value, error) {
	switch {
	case v.IsEmpty():
		return v, ErrEmpty
	case v.IsText():
		return Parse(v.text, t)
	case t == String:
		text, err := v.Text()
		return OfText(text), err
	case t == Double:
		x, err := v.Real()
		return OfReal(x), err
	case t == Bool:
		on, err := v.Truth()
		return OfBool(on), err
	}
	n, err := v.Integer()
	if err == nil && !t.hasRoomFor(n) {
		err = fmt.Errorf("%v is out of the range of %s", v, withArticle(t))
	}
	return OfInteger(t, n), err
}

func withArticle(t Type) string {
	if t == Int || t == Unsigned {
		return "an " + t.String()
	}
	return "a " + t.String()
}

// Near reports whether two reals are equal within the library's tolerance, which is a float32's epsilon.
func Near(a, b float64) bool {
	const epsilon = 1.0 / (1 << 23)
	return math.Abs(a-b) <= epsilon
}
