package shape

import (
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/probe"
	"github.com/rehearse/rehearse/internal/source"
)

// Program runs a tree.
type Program interface {
	// Machines makes one machine for each host.
	Machines(hosts []Host, seed uint64) []Machine
	// Edits says what can be changed at a node.
	Edits(node int) Edits
	// Outcomes gives, for each node, what could become of it if each leaf may give any of its answers.
	// It may include an outcome that cannot happen, but never leaves out one that can.
	Outcomes(answers func(leaf int) Outcomes) []Outcomes
	// Stub returns a program in which each of some nodes is an action with nothing below it. Some others are
	// dropped. It is only for a search, which must answer for the stubs. It reports nodes as a mutant does.
	Stub(nodes, dropped []int) Program
	// Opaque reports whether the user's code may have state that a state key leaves out.
	Opaque() bool
}

// Machine is one agent's tree. Its methods panic with a *Fault, or with whatever the user's code throws.
type Machine interface {
	Tick(now time.Duration) Status
	Reset()
	// Proceed runs the Go code behind the call that the host is now answering.
	Proceed() Status
	// Statuses fills in the last tick's trace.
	Statuses(into []Status)

	// AppendKey and RestoreKey save and restore the machine as a state key. Timers are relative to now.
	AppendKey(dst []byte, now time.Duration) []byte
	RestoreKey(key []byte, now time.Duration)
	probe.Machine
}

// Host is the world, as one agent's machine sees it.
type Host interface {
	Identity() (name string, index int)
	// Call asks for the answer of a scripted node.
	Call(kind engine.CallKind, node int) Status
	Started(node int)
	Ended(node int, status Status)
	// Halted says that a running node was stopped, why, and by which node.
	Halted(node int, cause engine.Cause, by int)
	// Lookup returns a variable's value, for a port that names it.
	Lookup(name string) (expr.Value, bool)
	// Store sets a variable, for a port that writes to it, or after its blackboard entry has changed.
	Store(name string, value expr.Value)
}

// StatusKeeper is a machine whose nodes keep their answers until a parent resets them.
// In any other, a leaf is fresh whenever it starts.
type StatusKeeper interface {
	// IsFresh reports whether the leaf that is being called has been reset since its last call, or has had none.
	IsFresh(node int) bool
}

// Actor is a machine whose nodes write variables themselves.
type Actor interface {
	// Acting returns the node that is being ticked or halted, or -1, and the attribute whose script is running, or "".
	Acting() (node int, attribute string)
}

// LeafWatcher is a host that may do without Started, Ended and Halted.
type LeafWatcher interface {
	WatchesLeavesOnly() bool
	// CallUnwatched then takes the place of Call.
	CallUnwatched(kind engine.CallKind, node int) Status
}

// PickingHost is a host that has a say in which child a node picks. Children are numbered from 0.
type PickingHost interface {
	// Choose returns the child that a choice is to tick.
	Choose(node int) int
	// Pick returns the child that a random selector is to try: the one that it drew, or another that is open to it.
	Pick(node, drawn int, isOpen func(child int) bool) int
}

// Fault is why a tick cannot go on.
type Fault struct {
	Node   int
	Reason string
	// Pos is the place to blame, if that is more exact than the node's.
	Pos source.Pos
	// Missing is the variable whose blackboard entry has never had a value, if that is the cause.
	Missing string
	// IsSpin says that the tick was given up as too long. The real one may yet return.
	IsSpin bool
}

// Resumer is the machine of a native tree, which can play what a flight recorder has kept.
type Resumer interface {
	// Resume and States are those of [probe.Agent]. Resume returns the nodes that then run.
	Resume(now time.Duration, states []probe.NodeState) (running []int)
	States() []probe.NodeState
	// Halt is a Reset that keeps cooldowns.
	Halt()
}
