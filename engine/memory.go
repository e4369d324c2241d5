package engine

import (
	"math"
	"time"
)

// An agent's memory is one slice of words: a cursor for each region, and for
// each stop a mark and the words of its memoryKind.

// memoryKind is what a stop remembers besides its mark. Each has its words
// here, and its encoding for state keys and snapshots in progress.go.
type memoryKind uint8

const (
	memoryNone memoryKind = iota

	// memoryStartTime is a timer, set when the stop starts. It is stored as an age while the stop runs.
	memoryStartTime
	// memoryLastingTime is a timer that outlives the stop's run, and a flag that says it is set. It is always stored.
	memoryLastingTime
	// memoryCount is a count of passes, below the node's times. It is stored while the stop runs.
	memoryCount
	// memoryPendingCleanup is a flag. It is not stored, since between ticks it is set exactly when the stop runs.
	memoryPendingCleanup
	// memoryChildAnswers is the answers of finished children. They are kept and stored as the children's cursors.
	memoryChildAnswers
	// memoryCustom is a customMemory, outside the words. Snapshots store it, and state keys do not.
	memoryCustom
)

const (
	valueWords = 2 // a time or a count: the low half of an int64, then the high half
	flagWords  = 1
)

func (m memoryKind) words() int32 {
	switch m {
	case memoryStartTime, memoryCount:
		return valueWords
	case memoryLastingTime:
		return valueWords + flagWords
	case memoryPendingCleanup:
		return flagWords
	case memoryNone, memoryChildAnswers, memoryCustom:
		return 0
	default:
		panic("engine: a kind of memory has no size")
	}
}

// A stop's mark has its last answer in the low two bits, then two flags, then
// the stamp of the tick that wrote it. Old stamps read as "not ticked", so no
// tick has to clear the trace.
const (
	markStatus  = 0b11
	markHalted  = 1 << 2 // answered running, and has been halted since
	markPending = 1 << 3 // is being ticked, and has not answered yet
	stampStep   = 1 << 4
	stampMask   = ^uint32(stampStep - 1)

	// markStarted has a stop count as running until it answers, so that a panic halts it.
	markStarted = uint32(Running) | markPending
)

// A region's cursor is one of the first three, or cursorStop plus the index of its running stop.
const (
	cursorIdle      = 0
	cursorSucceeded = uint32(Success) // a finished child of a running parallel
	cursorFailed    = uint32(Failure)
	cursorStop      = 3
)

// runningStop returns the stop that the cursor of the node's region points to, or a negative number.
func (a *Agent[C]) runningStop(n *node[C]) int32 { return int32(a.mem[n.cursor]) - cursorStop }

// stopRuns reports whether a stop's mark shows it running.
func (a *Agent[C]) stopRuns(n *node[C]) bool {
	return a.mem[n.mark]&(markStatus|markHalted) == uint32(Running)
}

// lastAnswer is what a stop answered on the last tick.
func (a *Agent[C]) lastAnswer(n *node[C]) Status {
	mark := a.mem[n.mark]
	if mark&stampMask != a.stamp || mark&markPending != 0 {
		return notTicked
	}
	return Status(mark & markStatus)
}

// nextStamp begins a new trace. Stamp 0 is never current.
func (a *Agent[C]) nextStamp() {
	a.stamp += stampStep
	if a.stamp == 0 {
		a.restartStamps()
	}
}

// restartStamps clears every mark's stamp, so that none is taken for a new one after the count wraps round.
func (a *Agent[C]) restartStamps() {
	for i := range a.tree.nodes {
		if n := &a.tree.nodes[i]; !n.junction {
			a.mem[n.mark] &^= stampMask
		}
	}
	a.stamp = stampStep
}

// value returns a stop's time or count.
func (a *Agent[C]) value(n *node[C]) int64 {
	low := uint64(a.mem[n.value])
	high := uint64(a.mem[n.value+1])
	return int64(high<<32 | low)
}

func (a *Agent[C]) setValue(n *node[C], v int64) {
	a.mem[n.value] = uint32(v)
	a.mem[n.value+1] = uint32(v >> 32)
}

func (a *Agent[C]) startTimer(n *node[C]) { a.setValue(n, int64(a.now)) }

// expired reports whether the node's duration has passed, at the given time, since its timer was set.
func (a *Agent[C]) expired(n *node[C], now time.Duration) bool {
	return elapsed(time.Duration(a.value(n)), now) >= n.duration
}

// lastingTimerIsSet reports whether a stop with memoryLastingTime has a time.
func (a *Agent[C]) lastingTimerIsSet(n *node[C]) bool { return a.mem[n.value+valueWords] != 0 }

func (a *Agent[C]) setLastingTimer(n *node[C], at time.Duration) {
	a.setValue(n, int64(at))
	a.mem[n.value+valueWords] = 1
}

// cleanupIsPending reports whether a stop with memoryPendingCleanup has yet to call its cleanup.
func (a *Agent[C]) cleanupIsPending(n *node[C]) bool { return a.mem[n.value] != 0 }

func (a *Agent[C]) setCleanupPending(n *node[C]) { a.mem[n.value] = 1 }

func (a *Agent[C]) clearCleanupPending(n *node[C]) { a.mem[n.value] = 0 }

// clearMemory forgets everything but the generator, and calls no hook.
func (a *Agent[C]) clearMemory() {
	clear(a.mem)
	if a.extra != nil {
		clear(a.extra.memories)
	}
}

// elapsed is to - from without overflow. It is -1 when time has gone backwards.
func elapsed(from, to time.Duration) time.Duration {
	if to < from {
		return -1
	}
	return time.Duration(min(uint64(to)-uint64(from), math.MaxInt64))
}
