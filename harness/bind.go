package harness

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/native"
	"github.com/rehearse/rehearse/internal/sim"
)

// Binding is the Go code that scenario files drive. A leaf runs its real code
// unless the file gives it a script; default_leaf covers only leaves that have neither.
type Binding[C any] struct {
	// New makes one agent's context, afresh for each scenario. It is required.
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

// Bind has scenario files drive Go code, on one goroutine. A mistake in the
// binding, such as a nil New, is an error of every file that is loaded with it.
func Bind[C any](binding Binding[C]) Option {
	code := &native.Code[C]{
		Registry: binding.Registry,
		Tree:     binding.Tree,
		Contexts: binding.contexts,
	}
	if binding.New == nil {
		code.Mistakes = append(code.Mistakes, "the Binding has no New, to make each agent's context")
	}
	for i, v := range binding.Vars {
		if err := v.check(code.Fields); err != nil {
			code.Mistakes = append(code.Mistakes, fmt.Sprintf("Binding.Vars[%d]: %v", i, err))
		} else {
			code.Fields = append(code.Fields, v.field)
		}
	}
	return func(c *config) { c.Code = code }
}

// contexts makes the contexts of one scenario's agents.
func (b Binding[C]) contexts(names []string) []C {
	contexts := make([]C, len(names))
	for i := range contexts {
		contexts[i] = b.newContext()
	}
	if b.Join != nil {
		defer sim.Blame("Binding.Join")
		b.Join(names, contexts)
	}
	return contexts
}

// newContext is a function of its own so that only a panic in New is blamed on New.
func (b Binding[C]) newContext() C {
	defer sim.Blame("Binding.New")
	return b.New()
}

// Var is a variable that lives in a context. Make one with [Field] or [Computed].
type Var[C any] struct{ field native.Field[C] }

func (v Var[C]) check(earlier []native.Field[C]) error {
	hasSameName := func(other native.Field[C]) bool { return other.Name == v.field.Name }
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
	return Var[C]{field: native.Field[C]{
		Var: native.Var{Name: name, Type: zero.Type, ReadOnly: true},
		Get: func(ctx C) expr.Value { return native.Load(reflect.ValueOf(get(ctx))) },
	}}
}
