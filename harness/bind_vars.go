package harness

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/native"
)

// Var is a variable that lives in a context. Make one with [Field] or [Computed].
type Var[C any] struct{ field field[C] }

// field is a variable with its accessors.
type field[C any] struct {
	native.Var
	Get func(C) expr.Value
	Set func(C, expr.Value) error
}

func (v Var[C]) check(earlier []field[C]) error {
	hasSameName := func(other field[C]) bool { return other.Name == v.field.Name }
	switch {
	case v.field.Get == nil:
		return errors.New("make it with Field or Computed, and give it a function")
	case slices.ContainsFunc(earlier, hasSameName):
		return fmt.Errorf("there are two variables named '%s'", v.field.Name)
	}
	return expr.CheckName(v.field.Name)
}

// Scalar is the Go types that a variable can have. Files see a time.Duration as milliseconds, like now.
type Scalar interface {
	~bool | ~string | ~float32 | ~float64 |
		~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Field is a variable that files can set and read. A number that its Go type
// cannot hold, such as 2.5 for an int, fails the scenario.
func Field[C any, T Scalar](name string, address func(C) *T) Var[C] {
	if address == nil {
		return Var[C]{}
	}
	v := Computed(name, func(ctx C) T { return *address(ctx) })
	v.field.ReadOnly = false
	v.field.Set = func(ctx C, value expr.Value) error {
		target := address(ctx)
		// A context that is passed by value is copied for each call, so two calls give two addresses.
		if target != address(ctx) {
			return errors.New("its Field points into a copy of the context; make the context a pointer")
		}
		return native.Store(reflect.ValueOf(target).Elem(), value)
	}
	return v
}

// Computed is a variable that files can only read.
func Computed[C any, T Scalar](name string, get func(C) T) Var[C] {
	if get == nil {
		return Var[C]{}
	}
	zero := native.Load(reflect.Zero(reflect.TypeFor[T]()))
	return Var[C]{field: field[C]{
		Var: native.Var{Name: name, Type: zero.Type, ReadOnly: true},
		Get: func(ctx C) expr.Value { return native.Load(reflect.ValueOf(get(ctx))) },
	}}
}
