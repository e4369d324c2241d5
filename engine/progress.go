package engine

import (
	"encoding/binary"
	"time"
)

// An agent's progress is what its built-in nodes remember. State keys and
// snapshots share this encoding, which speaks of nodes and not of memory words:
//
//	progress = region(root), then for each lasting timer: 0, or 1 and its age
//	region   = 0 idle | 1 succeeded | 2 failed | 3 + the index of its running stop,
//	           then that stop's age or count if it has one, then a region for each child
//
// All are varints. An age is how long before now a timer was set. What a stop
// stores follows from the memory in its row of the kinds table.

const (
	timerUnset = 0
	timerSet   = 1
)

// progressUse is what progress is encoded for.
type progressUse uint8

const (
	forSnapshot progressUse = iota
	forStateKey             // leaves out what no longer matters: how long ago a timer ran out, and a loose one's age
)

func (a *Agent[C]) appendProgress(dst []byte, now time.Duration, use progressUse) []byte {
	dst = a.appendRegion(dst, 0, now, use)
	return a.appendLastingTimers(dst, now, use)
}

func (a *Agent[C]) appendLastingTimers(dst []byte, now time.Duration, use progressUse) []byte {
	for _, i := range a.tree.lastingTimers {
		n := &a.tree.nodes[i]
		age := a.age(n, now, use)
		sameAsUnset := use == forStateKey && age == int64(n.duration)
		if !a.lastingTimerIsSet(n) || sameAsUnset {
			dst = append(dst, timerUnset)
			continue
		}
		dst = append(dst, timerSet)
		dst = binary.AppendVarint(dst, age)
	}
	return dst
}

func (a *Agent[C]) appendRegion(dst []byte, head int32, now time.Duration, use progressUse) []byte {
	top := &a.tree.nodes[head]
	dst = binary.AppendUvarint(dst, uint64(a.mem[top.cursor]))
	running := a.runningStop(top)
	if running < 0 {
		return dst
	}
	n := &a.tree.nodes[running]
	dst = a.appendValue(dst, n, now, use)
	for _, child := range n.children {
		dst = a.appendRegion(dst, child, now, use)
	}
	return dst
}

// appendValue appends a running stop's age or count, if it has one.
func (a *Agent[C]) appendValue(dst []byte, n *node[C], now time.Duration, use progressUse) []byte {
	switch n.kind.traits().memory {
	case memoryStartTime:
		return binary.AppendVarint(dst, a.age(n, now, use))
	case memoryCount:
		return binary.AppendVarint(dst, a.value(n))
	default:
		return dst
	}
}

// age is how long before now a timer was set. The subtraction may overflow. Restoring subtracts the
// age from now again, which wraps back to the exact time.
func (a *Agent[C]) age(n *node[C], now time.Duration, use progressUse) int64 {
	if use == forStateKey && (a.expired(n, now) || a.isLoose(n)) {
		return int64(n.duration)
	}
	return int64(now) - a.value(n)
}

// readProgress fills in a cleared agent, as of the agent's time.
func (a *Agent[C]) readProgress(in *byteReader) {
	a.readRegion(in, 0)
	for _, i := range a.tree.lastingTimers {
		if in.uvarintUpTo(timerSet) == timerSet {
			age := time.Duration(in.varint())
			a.setLastingTimer(&a.tree.nodes[i], a.now-age)
		}
	}
}

func (a *Agent[C]) readRegion(in *byteReader, head int32) {
	nodes := a.tree.nodes
	top := &nodes[head]
	lastNode := uint64(top.end) - 1
	cursor := uint32(in.uvarintUpTo(cursorStop + lastNode))
	a.mem[top.cursor] = cursor
	if cursor == cursorIdle {
		return
	}
	if cursor < cursorStop {
		in.require(top.parent != noNode && nodes[top.parent].kind.traits().memory == memoryChildAnswers)
		return
	}
	n := &nodes[cursor-cursorStop]
	inRegion := n.cursor == top.cursor
	in.require(inRegion && n.kind.traits().canBeRunningStop())
	if in.bad {
		return
	}
	a.mem[n.mark] = uint32(Running)
	switch n.kind.traits().memory {
	case memoryStartTime:
		age := in.varint()
		a.setValue(n, int64(a.now)-age)
	case memoryCount:
		count := in.varint()
		in.require(0 <= count && count < int64(n.def.times))
		a.setValue(n, count)
	case memoryPendingCleanup:
		a.setCleanupPending(n)
	}
	for _, child := range n.children {
		a.readRegion(in, child)
	}
}
