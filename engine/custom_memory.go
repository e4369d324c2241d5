package engine

import "fmt"

// customMemory is what one custom node remembers.
type customMemory struct {
	state, lasting any // each is nil, a pointer to the user's type, or savedMemory
	given          any // nil, or a map[int]inputs[C] by child. It is neither saved nor cloned.
}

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
func State[T, C any](run Run[C]) *T { return memoryAs[T](run, &run.memory().state) }

// Lasting is like [State], but only a reset clears it.
func Lasting[T, C any](run Run[C]) *T { return memoryAs[T](run, &run.memory().lasting) }

// StateOr is [State], but the memory begins as first. It is copied by assignment,
// so agents would share a map or a slice that is not made for each call.
func StateOr[T, C any](run Run[C], first T) *T { return memoryOr(run, &run.memory().state, first) }

// LastingOr is [Lasting], but the memory begins as first, as in [StateOr].
func LastingOr[T, C any](run Run[C], first T) *T { return memoryOr(run, &run.memory().lasting, first) }

func memoryOr[T, C any](run Run[C], slot *any, first T) *T {
	isNew := *slot == nil
	value := memoryAs[T](run, slot)
	if isNew {
		*value = first
	}
	return value
}

func (r Run[C]) memory() *customMemory {
	return &r.agent.extra.memories[r.agent.tree.nodes[r.node].value]
}

func (a *Agent[C]) clearCustomState(n *node[C]) { a.extra.memories[n.value].state = nil }

// memoryAs returns a part of a customMemory as a *T. It makes or decodes the value on first use.
func memoryAs[T, C any](run Run[C], slot *any) *T {
	if known, ok := (*slot).(*T); ok {
		return known
	}
	value := new(T)
	switch stored := (*slot).(type) {
	case nil:
	case savedMemory:
		if err := stored.decode(value); err != nil {
			run.agent.panicAt(run.node, fmt.Sprintf("cannot read its saved memory as %T: %v", *value, err))
		}
	default:
		run.agent.panicAt(run.node, fmt.Sprintf("asked for memory of type %T, but holds a %T", value, stored))
	}
	*slot = value
	return value
}

func (a *Agent[C]) memoryError(i int32, verb string, err error) error {
	return fmt.Errorf("engine: the memory of %s cannot be %s: %w", a.tree.describe(i), verb, err)
}
