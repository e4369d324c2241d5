package engine

import "time"

// Event is the start, the end or the halt of a node.
type Event struct {
	Kind   EventKind
	Node   int           // the node's index
	Now    time.Duration // the time of the latest tick
	Status Status        // for EventEnd: success or failure
	Cause  Cause         // for EventHalt
	By     int           // for EventHalt: the node that did it, or -1 for a reset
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
	CauseReset                           // the agent was reset
	CausePanic                           // a leaf or a hook panicked
)

// String returns the cause in a word or two.
func (c Cause) String() string {
	return nameOf(uint8(c), "preempted", "timeout", "parent finished", "reset", "panic")
}

func nameOf(fromOne uint8, names ...string) string {
	if fromOne == 0 || int(fromOne) > len(names) {
		return "none"
	}
	return names[fromOne-1]
}

// Observe has the agent call observer for each event, in order, in place of any
// earlier observer. Nil removes it. Observe panics inside a tick.
func (a *Agent[C]) Observe(observer func(Event)) {
	a.mustBeIdle("changed its own agent's observer")
	a.extras().observe = observer
	a.setFlag(observed, observer != nil)
	a.reopen()
}

func (a *Agent[C]) mustBeIdle(deed string) {
	if a.flags&busy != 0 {
		a.blame(a.at, deed)
	}
}

func (a *Agent[C]) setFlag(flag flags, on bool) {
	if a.flags &^= flag; on {
		a.flags |= flag
	}
}

// reopen works out which junctions are running, after the memory has changed
// behind the observer's back.
func (a *Agent[C]) reopen() {
	if a.flags&observed == 0 {
		return
	}
	if a.extra.open == nil {
		a.extra.open = make([]bool, len(a.tree.nodes))
	}
	for i := range a.tree.nodes {
		n := &a.tree.nodes[i]
		a.extra.open[i] = n.junction && a.tree.below(a.held(n), int32(i))
	}
}

// reportEntry reports the starts of the junctions that the walk jumped into to reach a node.
func (a *Agent[C]) reportEntry(i int32) {
	if p := a.tree.nodes[i].parent; p != none && a.tree.nodes[p].junction && !a.extra.open[p] {
		a.reportEntry(p)
		a.extra.open[p] = true
		a.reportStart(p)
	}
}

func (a *Agent[C]) reportStart(i int32) {
	a.extra.observe(Event{Kind: EventStart, Node: int(i), Now: a.now})
}

// reportEnd reports a stop's end, then those of the junctions that the walk is about to jump out of.
func (a *Agent[C]) reportEnd(ctx C, stop int32, status Status) {
	nodes := a.tree.nodes
	for i := stop; ; i = nodes[i].parent {
		a.extra.open[i] = false
		a.extra.observe(Event{Kind: EventEnd, Node: int(i), Now: a.now, Status: status})
		a.checkReset()
		if nodes[i].parent == none {
			return
		}
		parent := &nodes[nodes[i].parent]
		if !parent.junction || parent.kind.goesOn() == status && nodes[i].end < parent.end {
			return
		}
		a.preempt(ctx, nodes[i].parent, stop)
		status = parent.kind.passOn(status)
	}
}

func (a *Agent[C]) reportHalt(i int32, why halting) {
	a.at = i // a custom node that recovers the observer's panic finds the half-halted branch by this
	a.extra.observe(Event{Kind: EventHalt, Node: int(i), Now: a.now, Cause: why.cause, By: int(why.by)})
}
