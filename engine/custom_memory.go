package engine

import (
	"fmt"
	"reflect"
)

// customMemory is what one custom node remembers. Each part is nil, a pointer
// to the user's type, or savedMemory.
type customMemory struct{ state, lasting any }

// savedMemory is restored memory whose type is not known until its node asks for it.
type savedMemory []byte

// State returns the node's memory for this run: a zero T when the node starts,
// cleared when it finishes or is halted. A node uses one T.
//
// To be saved or cloned with its agent, T must implement
// [encoding.BinaryMarshaler] and [encoding.BinaryUnmarshaler], or be plain
// data: booleans, numbers, strings, and arrays, slices, maps and structs of
// them with only exported fields. A struct that has the two methods only from
// an embedded field is saved field by field.
func State[T, C any](run Run[C]) *T { return recall[T](run, &run.memory().state) }

// Lasting is like [State], but only a reset clears it.
func Lasting[T, C any](run Run[C]) *T { return recall[T](run, &run.memory().lasting) }

func (r Run[C]) memory() *customMemory {
	return &r.agent.extra.memories[r.agent.tree.nodes[r.node].value]
}

func (a *Agent[C]) forgetState(n *node[C]) { a.extra.memories[n.value].state = nil }

func recall[T, C any](run Run[C], slot *any) *T {
	if known, ok := (*slot).(*T); ok {
		return known
	}
	value := new(T)
	switch held := (*slot).(type) {
	case nil:
	case savedMemory:
		if err := held.decode(value); err != nil {
			run.agent.blame(run.node, fmt.Sprintf("cannot read its saved memory as %T: %v", *value, err))
		}
	default:
		run.agent.blame(run.node, fmt.Sprintf("asked for memory of type %T, but holds a %T", value, held))
	}
	*slot = value
	return value
}

// cloneMemory copies by assignment where that shares nothing, and by saving otherwise.
func cloneMemory(memory any) (any, error) {
	if memory == nil {
		return nil, nil
	}
	if from := reflect.ValueOf(memory); from.Kind() == reflect.Pointer && isFlat(from.Type().Elem()) {
		to := reflect.New(from.Type().Elem())
		to.Elem().Set(from.Elem())
		return to.Interface(), nil
	}
	return encodeMemory(memory)
}

func isScalar(t reflect.Type) bool {
	return t.Kind() <= reflect.Complex128 || t.Kind() == reflect.String
}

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
