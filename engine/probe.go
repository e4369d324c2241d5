package engine

import (
	"encoding/binary"
	"time"

	"github.com/rehearse/rehearse/internal/probe"
)

func init() {
	probe.Open = func(agent any) probe.Agent { return agent.(interface{ probed() probe.Agent }).probed() }
}

// probed is an agent as the harness's search sees it.
type probed[C any] struct{ agent *Agent[C] }

func (a *Agent[C]) probed() probe.Agent { return probed[C]{a} }

// hooks returns nil unless the agent is being searched.
func (a *Agent[C]) hooks() *probe.Hooks {
	if a.extra == nil {
		return nil
	}
	return a.extra.hooks
}

func (a *Agent[C]) isLoose(n *node[C]) bool { return a.hooks().IsLoose(int(n.index)) }

// hasRunOut is expired, but for a loose timer that was set in an earlier tick.
func (a *Agent[C]) hasRunOut(n *node[C], fresh bool) bool {
	expired := a.expired(n, a.now)
	if fresh || !a.isLoose(n) {
		return expired
	}
	return a.extra.hooks.RunsOut(int(n.index), expired)
}

// isCooling reports whether a cooldown keeps its child from running.
// A search's time never goes backwards, so there a cooldown whose child runs is not cooling.
func (a *Agent[C]) isCooling(n *node[C], fresh bool) bool {
	cooling := a.lastingTimerIsSet(n) && !a.expired(n, a.now)
	if !a.isLoose(n) {
		return cooling
	}
	return fresh && !a.extra.hooks.RunsOut(int(n.index), !cooling)
}

func (a *Agent[C]) noteEscape(node int32, how probe.Escape) {
	if hooks := a.hooks(); hooks != nil && hooks.Escaped != nil {
		hooks.Escaped(int(node), how)
	}
}

func (p probed[C]) Attach(hooks *probe.Hooks) { p.agent.ensureExtra().hooks = hooks }

// endOfNodes ends a list of nodes, each of which is written as its index plus 1.
const endOfNodes = 0

// AppendTickKey is for the call of a leaf that has only built-in nodes above it.
//
// Their rules keep nothing in local variables but what follows from the cursors and the leaf's place. Inside a
// tick a cursor may be stale, and may not yet point to a stop that has started. So this goes by the marks too.
func (p probed[C]) AppendTickKey(dst []byte) []byte {
	a := p.agent
	for i := range a.tree.nodes {
		n := &a.tree.nodes[i]
		cursor := uint32(cursorIdle)
		if isHead := !a.tree.isJunction(n.parent); isHead {
			cursor = a.mem[n.cursor]
		}
		runs := !n.junction && a.stopRuns(n)
		if cursor == cursorIdle && !runs {
			continue
		}
		dst = binary.AppendUvarint(dst, uint64(i)+1)
		if !runs {
			dst = binary.AppendUvarint(dst, 2*uint64(cursor))
			continue
		}
		dst = binary.AppendUvarint(dst, 2*uint64(cursor)+1)
		dst = a.appendValue(dst, n, a.now, forStateKey)
	}
	dst = append(dst, endOfNodes)
	return a.appendLastingTimers(dst, a.now, forStateKey)
}

func (p probed[C]) EachNumber(now time.Duration, visit func(node int, number int64, isAge bool)) {
	a := p.agent
	for i := range a.tree.nodes {
		n := &a.tree.nodes[i]
		switch memory := n.kind.traits().memory; {
		case memory == memoryStartTime && a.stopRuns(n), memory == memoryLastingTime && a.lastingTimerIsSet(n):
			visit(i, a.age(n, now, forStateKey), true)
		case memory == memoryCount && a.stopRuns(n):
			visit(i, a.value(n), false)
		}
	}
}

func (p probed[C]) AppendMemories(dst []byte) []byte {
	a := p.agent
	for nth, i := range a.tree.customs {
		if longer, _, err := appendMemory(dst, a.extra.memories[nth]); err == nil {
			dst = longer
		} else {
			a.noteEscape(i, probe.Unsavable)
			dst = append(dst, noMemory, noMemory)
		}
	}
	return dst
}

func (p probed[C]) RestoreMemories(saved []byte) {
	in := byteReader{data: saved}
	for nth := range p.agent.tree.customs {
		memory := &p.agent.extra.memories[nth]
		memory.state = readMemoryPart(&in)
		memory.lasting = readMemoryPart(&in)
	}
}
