// Package handle lets a public type carry an internal value without exporting it.
//
// The type embeds a [Handle] under an unexported name, and other packages of this module get the value with [Of].
package handle

// Handle carries a value. It has no exported field or method, so embedding it adds nothing to an API.
type Handle[T any] struct{ value T }

// New returns a handle on a value.
func New[T any](value T) Handle[T] { return Handle[T]{value} }

func (h Handle[T]) carried() T { return h.value }

// Of returns the value of the handle that something embeds.
func Of[T any](carrier interface{ carried() T }) T { return carrier.carried() }
