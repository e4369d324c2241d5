package native

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"time"

	"github.com/rehearse/rehearse/internal/expr"
)

// Load returns a Go bool, string or number as files see it. A time.Duration is in milliseconds.
func Load(from reflect.Value) expr.Value {
	switch {
	case from.Kind() == reflect.Bool:
		return expr.OfBool(from.Bool())
	case from.Kind() == reflect.String:
		return expr.OfString(from.String())
	case from.Kind() == reflect.Float32:
		return expr.OfFloat32(float32(from.Float()))
	case from.Type() == reflect.TypeFor[time.Duration]():
		return expr.OfNumber(expr.Milliseconds(time.Duration(from.Int())))
	default:
		return expr.OfNumber(from.Convert(reflect.TypeFor[float64]()).Float())
	}
}

// Store is the reverse of Load. It refuses a number that would not arrive as it was written.
func Store(to reflect.Value, value expr.Value) error {
	switch {
	case value.Type == expr.Bool:
		to.SetBool(value.Num != 0)
		return nil
	case value.Type == expr.String:
		to.SetString(value.Str)
		return nil
	case to.CanFloat():
		return storeFloat(to, value.Num)
	default:
		return storeInteger(to, value.Num)
	}
}

func storeFloat(to reflect.Value, number float64) error {
	if to.Kind() == reflect.Float32 && math.IsInf(float64(float32(number)), 0) {
		return doesNotFit(to)
	}
	to.SetFloat(number)
	return nil
}

// firstInexact is where a float64 stops telling one whole number from the next.
const firstInexact = 1 << 53

func storeInteger(to reflect.Value, written float64) error {
	number := written
	if to.Type() == reflect.TypeFor[time.Duration]() {
		number = math.Round(written * float64(time.Millisecond))
	}
	switch {
	case number != math.Trunc(number):
		return doesNotFit(to)
	case math.Abs(written) >= firstInexact || math.Abs(number) >= math.MaxInt64:
		return errors.New("it is too large to be exact")
	case to.CanInt() && !to.OverflowInt(int64(number)):
		to.SetInt(int64(number))
	case to.CanUint() && number >= 0 && !to.OverflowUint(uint64(number)):
		to.SetUint(uint64(number))
	default:
		return doesNotFit(to)
	}
	return nil
}

func doesNotFit(to reflect.Value) error { return fmt.Errorf("its Go type is %v", to.Type()) }
