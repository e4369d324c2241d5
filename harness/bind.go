package harness

import (
	"fmt"
	"math"
	"reflect"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/native"
)

// Binding is the Go code that scenario files drive. A leaf runs its real code
// unless the file gives it a script; default_leaf covers only leaves that have neither.
type Binding[C any] struct {
	// New makes one agent's context, afresh for each scenario.
	New func() C
	// Join, if set, is then given all of a scenario's agents, to make what they share.
	Join func(names []string, contexts []C)
	// Registry has the leaves, subtrees and custom types that a file's tree names.
	Registry engine.Registry[C]
	// Tree is used by files that have no "tree" of their own.
	Tree *engine.Tree[C]
	// Vars are the parts of the context that files can set and read.
	Vars []Var[C]
}

// Bind has scenario files drive Go code.
func Bind[C any](binding Binding[C]) Option {
	code := &native.Code[C]{Registry: binding.Registry, Tree: binding.Tree, Contexts: binding.contexts}
	for _, v := range binding.Vars {
		code.Fields = append(code.Fields, v.field)
	}
	return func(c *config) { c.Code = code }
}

func (b Binding[C]) contexts(names []string) []C {
	contexts := make([]C, len(names))
	for i := 0; b.New != nil && i < len(names); i++ {
		contexts[i] = b.New()
	}
	if b.Join != nil {
		b.Join(names, contexts)
	}
	return contexts
}

// Var is a variable that lives in a context. Make one with [Field] or [Computed].
type Var[C any] struct{ field native.Field[C] }

// Scalar is the Go types that a variable can have.
type Scalar interface {
	~bool | ~string | ~float32 | ~float64 |
		~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Field is a variable that files can set and read. A number that its Go type
// cannot hold, such as 2.5 for an int, fails the scenario.
func Field[C any, T Scalar](name string, address func(C) *T) Var[C] {
	v := Computed(name, func(ctx C) T { return *address(ctx) })
	v.field.ReadOnly = false
	v.field.Set = func(ctx C, value expr.Value) error { return store(reflect.ValueOf(address(ctx)).Elem(), value) }
	return v
}

// Computed is a variable that files can only read.
func Computed[C any, T Scalar](name string, get func(C) T) Var[C] {
	return Var[C]{native.Field[C]{
		Var: native.Var{Name: name, Type: load(reflect.Zero(reflect.TypeFor[T]())).Type, ReadOnly: true},
		Get: func(ctx C) expr.Value { return load(reflect.ValueOf(get(ctx))) },
	}}
}

func load(from reflect.Value) expr.Value {
	switch from.Kind() {
	case reflect.Bool:
		return expr.OfBool(from.Bool())
	case reflect.String:
		return expr.OfString(from.String())
	case reflect.Float32:
		return expr.OfFloat32(float32(from.Float()))
	default:
		return expr.OfNumber(from.Convert(reflect.TypeFor[float64]()).Float())
	}
}

func store(to reflect.Value, value expr.Value) error {
	switch number := value.Num; {
	case value.Type == expr.Bool:
		to.SetBool(number != 0)
	case value.Type == expr.String:
		to.SetString(value.Str)
	case to.CanFloat() && !to.OverflowFloat(number):
		to.SetFloat(number)
	case number != math.Trunc(number) || math.Abs(number) >= math.MaxInt64:
		return fmt.Errorf("its Go type is %v", to.Type())
	case to.CanInt() && !to.OverflowInt(int64(number)):
		to.SetInt(int64(number))
	case to.CanUint() && number >= 0 && !to.OverflowUint(uint64(number)):
		to.SetUint(uint64(number))
	default:
		return fmt.Errorf("its Go type is %v", to.Type())
	}
	return nil
}
