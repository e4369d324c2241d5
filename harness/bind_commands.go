package harness

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/native"
	"github.com/rehearse/rehearse/internal/shape"
)

// Command is a function that a step calls with "do": "do: hurt(5)" for every agent, and "do: ada.hurt(5)" for one.
// Make one with [Command0], [Command1], [Command2] or [Command3], by the number of its arguments.
//
// The arguments are checked when the file is loaded. A time.Duration is written in milliseconds.
type Command[C any] struct {
	signature shape.Command
	call      func(ctx C, args []expr.Value)
}

// Command0 is a command with no argument.
func Command0[C any](name string, do func(C)) Command[C] {
	call := func(ctx C, _ []expr.Value) { do(ctx) }
	return newCommand(name, do != nil, call)
}

// Command1 is a command with one argument.
func Command1[C any, A Scalar](name string, do func(C, A)) Command[C] {
	call := func(ctx C, args []expr.Value) { do(ctx, argument[A](args[0])) }
	return newCommand(name, do != nil, call, param[A]())
}

// Command2 is a command with two arguments.
func Command2[C any, A, B Scalar](name string, do func(C, A, B)) Command[C] {
	call := func(ctx C, args []expr.Value) { do(ctx, argument[A](args[0]), argument[B](args[1])) }
	return newCommand(name, do != nil, call, param[A](), param[B]())
}

// Command3 is a command with three arguments.
func Command3[C any, A, B, D Scalar](name string, do func(C, A, B, D)) Command[C] {
	call := func(ctx C, args []expr.Value) {
		do(ctx, argument[A](args[0]), argument[B](args[1]), argument[D](args[2]))
	}
	return newCommand(name, do != nil, call, param[A](), param[B](), param[D]())
}

func newCommand[C any](name string, hasFunction bool, call func(C, []expr.Value), params ...shape.Param) Command[C] {
	if !hasFunction {
		return Command[C]{}
	}
	return Command[C]{signature: shape.Command{Name: name, Params: params}, call: call}
}

func param[T Scalar]() shape.Param {
	return shape.Param{
		Type:  native.Load(reflect.Zero(reflect.TypeFor[T]())).Type,
		Check: func(value expr.Value) error { return native.Store(reflect.ValueOf(new(T)).Elem(), value) },
	}
}

func argument[T Scalar](value expr.Value) T {
	var arg T
	_ = native.Store(reflect.ValueOf(&arg).Elem(), value) // its param has checked the value
	return arg
}

func (c Command[C]) check(earlier []Command[C]) error {
	name := c.signature.Name
	hasSameName := func(other Command[C]) bool { return other.signature.Name == name }
	switch {
	case c.call == nil:
		return errors.New("make it with Command0, Command1, Command2 or Command3, and give it a function")
	case slices.ContainsFunc(earlier, hasSameName):
		return fmt.Errorf("there are two commands named '%s'", name)
	}
	return expr.CheckCommandName(name)
}
