package shape

import (
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/expr"
)

// Program runs a tree.
type Program interface {
	// Machines makes one machine for each host.
	Machines(hosts []Host, seed uint64) []Machine
	// Edits says what can be changed at a node.
	Edits(node int) Edits
	// Outcomes gives, by node, what could become of it if each leaf gave any of the answers
	// that it is allowed. It may allow too much, but never too little.
	Outcomes(answers func(leaf int) Outcomes) []Outcomes
	// Opaque reports whether the user's code may hold state that a key leaves out.
	Opaque() bool
}

// Machine is one agent's tree. Its methods panic with a *Fault, or with whatever the user's code throws.
type Machine interface {
	Tick(now time.Duration) Status
	Reset()
	// Proceed makes, for real, the call that the machine has just put to its host.
	Proceed() Status
	// Statuses fills in the last tick's trace.
	Statuses(into []Status)

	// AppendKey and RestoreKey save and restore the machine, with timers relative to now.
	AppendKey(dst []byte, now time.Duration) []byte
	RestoreKey(key []byte, now time.Duration)
}

// Context is a machine whose variables live in the user's Go value.
type Context interface {
	Get(field int) expr.Value
	Set(field int, value expr.Value) error
}

// Host is the world, as one agent's machine sees it.
type Host interface {
	Identity() (name string, index int)
	Call(kind engine.CallKind, node int) Status
	Started(node int)
	Ended(node int, status Status)
	Halted(node int, cause engine.Cause, by int)
	// Lookup returns a variable's value, for a port that names it.
	Lookup(name string) (expr.Value, bool)
	// Store sets a declared variable, for a port that writes to it.
	Store(name string, value expr.Value)
}

// MergingHost is a host that follows every way through a tick.
type MergingHost interface {
	// MergePoint says that the rest of the tick depends only on this node, the machine's key and the host.
	MergePoint(node int)
}

// Fault is why a tick cannot go on.
type Fault struct {
	Node   int
	Reason string
}
