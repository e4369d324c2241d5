package flight

import "github.com/rehearse/rehearse/internal/flightfile"

// Value is something of the agent's context that is read before each tick. It becomes a variable of the scenario.
type Value[C any] struct {
	variable flightfile.Variable
	read     func(ctx C) flightfile.Value
}

// Numeric is any type of number.
type Numeric interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Number names a number. It is kept as a float64.
func Number[C any, N Numeric](name string, read func(ctx C) N) Value[C] {
	return Value[C]{
		variable: flightfile.Variable{Name: name, Type: flightfile.Number},
		read:     func(ctx C) flightfile.Value { return flightfile.Value{Number: float64(read(ctx))} },
	}
}

// Bool names a bool.
func Bool[C any](name string, read func(ctx C) bool) Value[C] {
	return Value[C]{
		variable: flightfile.Variable{Name: name, Type: flightfile.Bool},
		read: func(ctx C) flightfile.Value {
			if read(ctx) {
				return flightfile.Value{Number: 1}
			}
			return flightfile.Value{}
		},
	}
}

// Text names a string. Only its first 256 bytes are kept.
func Text[C any](name string, read func(ctx C) string) Value[C] {
	const mostBytes = 256
	return Value[C]{
		variable: flightfile.Variable{Name: name, Type: flightfile.Text},
		read: func(ctx C) flightfile.Value {
			text := read(ctx)
			return flightfile.Value{Text: text[:min(len(text), mostBytes)]}
		},
	}
}
