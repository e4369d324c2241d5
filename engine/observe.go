package engine

import (
	"time"

	"github.com/rehearse/rehearse/internal/probe"
)

// Event is the start, the end or the halt of a node.
type Event struct {
	Kind   EventKind
	Node   int           // the node's index
	Now    time.Duration // the time of the latest tick
	Status Status        // for EventEnd: success or failure
	Cause  Cause         // for EventHalt
	By     int           // for EventHalt: the node that did it, or -1 for a reset or a move
}

// EventKind says what happened to a node.
type EventKind uint8

// Every start is followed by one end or one halt.
const (
	EventStart EventKind = iota + 1
	EventEnd
	EventHalt
)

// String returns "start", "end" or "halt".
func (k EventKind) String() string { return nameOf(uint8(k), "start", "end", "halt") }

// Cause says why a node was halted.
type Cause uint8

// The causes of a halt.
const (
	CausePreempted      Cause = iota + 1 // a reactive or custom node left it for another child
	CauseTimeout                         // a timeout above it ran out
	CauseParentFinished                  // a parallel or custom node above it finished
	CauseReset                           // the agent was reset or halted
	CausePanic                           // a leaf or a hook panicked
	CauseMoved                           // the agent was moved to an edited tree
)

// String returns the cause in a word or two.
func (c Cause) String() string {
	return nameOf(uint8(c), "preempted", "timeout", "parent finished", "reset", "panic", "moved")
}

// nameOf names a constant of a type whose constants count from 1.
func nameOf(constant uint8, names ...string) string {
	if constant == 0 || int(constant) > len(names) {
		return "none"
	}
	return names[constant-1]
}

// Observe has the agent call observer for each event, in order, in place of any
// earlier observer. Nil removes it. Observe panics inside a tick.
func (a *Agent[C]) Observe(observer func(Event)) {
	a.mustBeIdle("changed its own agent's observer")
	a.ensureExtra().observe = observer
	a.updateObserved()
}

func (a *Agent[C]) updateObserved() {
	a.flags.set(observed, a.extra.observe != nil || a.extra.tape != nil)
	a.recomputeOpenJunctions()
}

// recomputeOpenJunctions works out from the cursors which junctions are running.
// It is needed after any change to the memory that no event reported.
func (a *Agent[C]) recomputeOpenJunctions() {
	if !a.flags.has(observed) {
		return
	}
	if a.extra.open == nil {
		a.extra.open = make([]bool, len(a.tree.nodes))
	}
	for i := range a.tree.nodes {
		n := &a.tree.nodes[i]
		a.extra.open[i] = n.junction && a.tree.isBelow(a.runningStop(n), int32(i))
	}
}

func (a *Agent[C]) reportStart(i int32) {
	a.note(probe.Started, i)
	if a.extra.observe != nil {
		a.extra.observe(Event{Kind: EventStart, Node: int(i), Now: a.tickTime()})
	}
}

func (a *Agent[C]) reportEnd(i int32, status Status) {
	if status == Success {
		a.note(probe.Succeeded, i)
	} else {
		a.note(probe.Failed, i)
	}
	if a.extra.observe != nil {
		a.extra.observe(Event{Kind: EventEnd, Node: int(i), Now: a.tickTime(), Status: status})
	}
}

func (a *Agent[C]) reportHalt(i int32, why haltReason) {
	a.at = i // if the observer panics, this tells a custom node that recovers which branch is half halted
	a.note(probe.Halted, i)
	if a.extra.observe != nil {
		a.extra.observe(Event{Kind: EventHalt, Node: int(i), Now: a.tickTime(), Cause: why.cause, By: int(why.by)})
	}
}
