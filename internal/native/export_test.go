package native

import (
	"maps"
	"slices"
)

// NodeKeys is the keys by which a tree file is recognised.
var NodeKeys = nodeKeys

// Rows returns the types that have a row in builtInTypes.
func Rows() []string { return slices.Sorted(maps.Keys(builtInTypes)) }

// HasOutcomes reports whether a type's row has a rule for its outcomes.
func HasOutcomes(typ string) bool { return builtInTypes[typ].outcomes != nil }
