package engine

import (
	"errors"
	"reflect"
)

// Clone returns an independent copy of the agent, without its observer,
// interceptor and recorder. It fails inside a tick, and for custom memory that has
// pointers and cannot be saved (see [State]).
func (a *Agent[C]) Clone() (*Agent[C], error) {
	if a.flags.has(busy) {
		return nil, errors.New("engine: an agent cannot be cloned inside its own tick")
	}
	clone := a.tree.NewAgent()
	copy(clone.mem, a.mem)
	clone.now = a.now
	clone.stamp = a.stamp
	clone.takeGenerator(a)
	for nth, i := range a.tree.customs {
		memory := a.extra.memories[nth]
		state, stateErr := cloneMemory(memory.state)
		lasting, lastingErr := cloneMemory(memory.lasting)
		if err := errors.Join(stateErr, lastingErr); err != nil {
			return nil, a.memoryError(i, "cloned", err)
		}
		clone.extra.memories[nth] = customMemory{state: state, lasting: lasting}
	}
	return clone, nil
}

// cloneMemory copies by assignment where that shares nothing, and by saving otherwise.
func cloneMemory(memory any) (any, error) {
	if memory == nil {
		return nil, nil
	}
	from := reflect.ValueOf(memory)
	if from.Kind() == reflect.Pointer && isFlat(from.Type().Elem()) {
		to := reflect.New(from.Type().Elem())
		to.Elem().Set(from.Elem())
		return to.Interface(), nil
	}
	return encodeMemory(memory)
}

// isFlat reports whether a type is made only of scalars, arrays and structs.
func isFlat(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return isFlat(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if !isFlat(field.Type) {
				return false
			}
		}
		return true
	default:
		return isScalar(t)
	}
}
