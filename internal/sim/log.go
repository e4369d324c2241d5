package sim

import (
	"slices"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// EntryKind says what an entry of the log records.
type EntryKind uint8

// The kinds of entry.
const (
	Started EntryKind = iota
	Ended
	Halted
	Called  // a leaf, a cleanup or a scripted decorator gave an answer
	Rolled  // a chance rolled: success is a hit
	Changed // a variable took a new value
	WasReset
	Asked     // a condition in the tree's own language gave a result: success is true
	Picked    // a choice or a random selector picked a child
	Commanded // a command of the Go code was called for the agent
)

// These are values of an entry's Ref.
const (
	WhenFresh   = -1 // for Called: the answer is the script's 'when_fresh'
	ByCondition = -1 // for Ended: the answer came from the condition last asked, and not from the node's rule
)

// Entry is one thing that happened.
type Entry struct {
	Kind   EntryKind
	Status shape.Status
	Cause  engine.Cause
	Forced bool
	Agent  int32 // an index into World.Agents
	Node   int32
	// Ref is the node that halted it. For Changed it is an index into World.Changes,
	// for Commanded one into World.Calls, for Asked one into the node's Code, and for Picked the child's number.
	Ref int32
}

// Change is a variable's old and new value.
type Change struct {
	Var      *expr.Var
	Old, New expr.Value
	Agent    int32 // an index into World.Agents
	ByWorld  bool  // it was made by 'world' or by a hook of the Go code, and not by a step or a tree
}

// log adds an entry for the caller to complete. Filling it in place is much faster than copying one in.
func (a *Agent) log(kind EntryKind, node int) *Entry {
	a.world.Log = append(a.world.Log, Entry{})
	e := &a.world.Log[len(a.world.Log)-1]
	e.Kind = kind
	e.Agent = a.Place
	e.Node = int32(node)
	return e
}

// NodeOf returns the node that an entry is about.
func (w *World) NodeOf(e Entry) *shape.Node { return &w.Agents[e.Agent].Tree.Nodes[e.Node] }

// ScriptNameOf returns the name of the script of an entry's node.
func (w *World) ScriptNameOf(e Entry) string { return w.Agents[e.Agent].ScriptName(int(e.Node)) }

// HaltsAction reports whether an entry is the halt of an action.
func (w *World) HaltsAction(e Entry) bool {
	return e.Kind == Halted && w.NodeOf(e).Kind == shape.Action
}

// IsEvent reports whether an entry is a leaf's call or halt.
func (w *World) IsEvent(e Entry) bool {
	if e.Kind == Called {
		return w.NodeOf(e).Kind != shape.ScriptedDecorator
	}
	return w.HaltsAction(e)
}

// Event writes a leaf's call or halt, as in "hurt success".
func (w *World) Event(e Entry) string {
	if e.Kind == Halted {
		return w.ScriptNameOf(e) + " " + scenario.Halted
	}
	return w.ScriptNameOf(e) + " " + e.Status.String()
}

// sampleAgents is how many agents of a crowd tick before the size of the tick's log is estimated.
const sampleAgents = 1 << 10

// reserveLog grows the log once for the rest of a crowd, going by what the first sampleAgents logged.
// A list that grew a little at a time would leave several times its size as garbage.
func (w *World) reserveLog() {
	samples := len(w.Agents) / sampleAgents
	sampledEntries := len(w.Log) - w.beforeTick.entries
	sampledChanges := len(w.Changes) - w.beforeTick.changes
	w.Log = slices.Grow(w.Log, sampledEntries*samples)
	w.Changes = slices.Grow(w.Changes, sampledChanges*samples)
}
