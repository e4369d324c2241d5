package engine

import (
	"math"
	"time"
)

// A stop's mark holds its last answer in the low two bits, then two flags, then
// the stamp of the tick that wrote it. Old stamps read as "not ticked", so no
// tick has to clear the trace.
const (
	markStatus  = 3
	markHalted  = 1 << 2 // answered running, and has been halted since
	markPending = 1 << 3 // started, and has not answered yet
	stampStep   = 1 << 4
	stampMask   = ^uint32(stampStep - 1)
)

// A region's cursor is one of these, or cursorStop plus the index of its running stop.
const (
	cursorIdle      = 0
	cursorSucceeded = uint32(Success) // a finished child of a running parallel
	cursorFailed    = uint32(Failure)
	cursorStop      = 3
)

// held returns the stop that the node's region left running, or a negative number.
func (a *Agent[C]) held(n *node[C]) int32 { return int32(a.mem[n.cursor]) - cursorStop }

func (a *Agent[C]) stopRuns(n *node[C]) bool {
	return a.mem[n.mark]&(markStatus|markHalted) == uint32(Running)
}

// answer is what a stop answered on the last tick.
func (a *Agent[C]) answer(n *node[C]) Status {
	if mark := a.mem[n.mark]; mark&(stampMask|markPending) == a.stamp {
		return Status(mark & markStatus)
	}
	return 0
}

// nextStamp begins a new trace. Stamp 0 is never current.
func (a *Agent[C]) nextStamp() {
	if a.stamp += stampStep; a.stamp == 0 {
		a.wrapStamps()
	}
}

func (a *Agent[C]) wrapStamps() {
	for i := range a.tree.nodes {
		if n := &a.tree.nodes[i]; !n.junction {
			a.mem[n.mark] &^= stampMask
		}
	}
	a.stamp = stampStep
}

func (a *Agent[C]) value(n *node[C]) int64 {
	return int64(uint64(a.mem[n.value]) | uint64(a.mem[n.value+1])<<32)
}

func (a *Agent[C]) setValue(n *node[C], v int64) {
	a.mem[n.value], a.mem[n.value+1] = uint32(v), uint32(v>>32)
}

// cooling is the word that says whether a cooldown's value is a time.
func (a *Agent[C]) cooling(n *node[C]) *uint32 { return &a.mem[n.value+2] }

// owed is the word that says whether a finally has yet to call its cleanup.
func (a *Agent[C]) owed(n *node[C]) *uint32 { return &a.mem[n.value] }

// expired reports whether a timer's duration has passed since the time it holds.
func (a *Agent[C]) expired(n *node[C]) bool {
	return elapsed(time.Duration(a.value(n)), a.now) >= n.duration
}

// elapsed is to - from without overflow. It is -1 when time has gone backwards.
func elapsed(from, to time.Duration) time.Duration {
	if to < from {
		return -1
	}
	return time.Duration(min(uint64(to)-uint64(from), math.MaxInt64))
}
