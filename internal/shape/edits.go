package shape

import "time"

// Edits is what a format can change at one node. Package mutate decides which of the changes are worth trying.
type Edits struct {
	// Reorder keeps only the children at the given places, in the given order.
	Reorder func(places []int) Edit
	// AllowsChildren, if set, reports whether the node could still be ticked with so many children.
	AllowsChildren func(count int) bool
	// Invert swaps the success and failure of a condition.
	Invert Edit

	// Opposite makes a sequence a selector, or the reverse.
	Opposite Retype
	// Twin makes a plain sequence or selector reactive, or the reverse.
	Twin Retype
	// Remembers says that the node differs from its twin even if no child after the first can answer running.
	Remembers bool
	// DropHaltFirst is set for a node that has haltFirst.
	DropHaltFirst Edit

	// Unwrap puts a decorator's child in its place. It is nil for other nodes.
	Unwrap Edit
	// ActsOn is the outcomes of its child that a decorator changes or reacts to, rather than just passes on.
	ActsOn Outcomes
	// ActsAlone says that a decorator has an effect whatever its child does.
	// If neither this nor ActsOn is set, its present settings give it no effect, though others might.
	ActsAlone bool

	Times  []TimeSetting
	Counts []CountSetting
	// Ports is the mistakes in literal ports, which a scenario file can read.
	Ports []Mistake
	// Code is the mistakes in the node's conditions, which matter whatever the node does.
	Code []Mistake
	// Others is the mistakes in settings that are neither times nor counts, such as probabilities and flags.
	Others []Mistake
}

// Edit returns a program with one change at some nodes, which all come from one place in a file.
// The program reports its nodes by their indexes in the unchanged tree, so that checks can notice
// only how it behaves. It is nil if the change takes the tree past a limit.
type Edit func(nodes []int) Program

// Mistake is an edit and its description.
type Mistake struct {
	Change string
	Edit   Edit
	// EditTree takes the place of Edit for a change to a port. Scripts and checks read ports from the tree.
	// It returns nil if the leaf's Go code refuses the new value.
	EditTree func(nodes []int) *Tree

	// Time is the duration that it gives the node, if it changes one.
	Time time.Duration
	// ShowsAt, if set, is the numbers of some children. It changes no run that ticks none of them.
	ShowsAt []int
}

// Retype makes a node one of another type. It is zero if there is no such type.
type Retype struct {
	Type string
	Edit Edit
}

// TimeSetting is a duration of a node.
type TimeSetting struct {
	Value  time.Duration
	Change func(to time.Duration) Mistake
}

// CountSetting is a whole number of a node.
type CountSetting struct {
	Role    CountRole
	Value   int
	Endless bool // there is no limit, and so no Value
	// Most is the highest value worth trying: all higher values behave as it does.
	Most int
	// Of is the outcomes of children that it counts.
	Of     Outcomes
	Change func(to int) Mistake
}

// CountRole says what a CountSetting counts.
type CountRole uint8

// The roles.
const (
	Passes    CountRole = iota // of a loop, where 1 is the same as no loop
	Retries                    // of the first child
	Threshold                  // of children that finish in some way
)

// Reordered returns the items at the given places, in the given order.
func Reordered[T any](items []T, places []int) []T {
	reordered := make([]T, len(places))
	for i, place := range places {
		reordered[i] = items[place]
	}
	return reordered
}
