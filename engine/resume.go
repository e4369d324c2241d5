package engine

import (
	"time"

	"github.com/rehearse/rehearse/internal/probe"
)

// An agent's progress, node by node. A flight recorder saves it so, and a scenario's 'start' gives it so.

func (p probed[C]) AppendStates(dst []probe.NodeState) []probe.NodeState {
	for i := range p.agent.tree.nodes {
		if state := p.agent.stateOf(int32(i)); state != (probe.NodeState{Node: i}) {
			dst = append(dst, state)
		}
	}
	return dst
}

func (a *Agent[C]) stateOf(i int32) probe.NodeState {
	n := &a.tree.nodes[i]
	state := probe.NodeState{Node: int(i), Runs: a.runs(i)}
	if cursor := a.mem[n.cursor]; !a.tree.isJunction(n.parent) && cursor < cursorStop {
		state.Finished = uint8(cursor)
	}
	switch memory := n.kind.traits().memory; {
	case memory == memoryLastingTime && a.lastingTimerIsSet(n):
		state.Cools = true
		state.CoolsFrom = time.Duration(a.value(n))
	case !state.Runs:
	case memory == memoryStartTime && n.kind != kindWaitFor:
		state.HasTimer = true
		state.Since = time.Duration(a.value(n))
	case memory == memoryCount:
		state.Passes = a.value(n)
	}
	return state
}

func (p probed[C]) Resume(now time.Duration, states []probe.NodeState) {
	a := p.agent
	a.clearMemory()
	a.now = now
	for _, state := range states {
		if state.Runs && a.canResume(int32(state.Node)) {
			a.resume(int32(state.Node), state.Since)
		}
	}
	for _, state := range states {
		a.resumeMemory(state)
	}
	a.recomputeOpenJunctions()
}

// canResume reports whether a stop can run beside those that run already.
func (a *Agent[C]) canResume(stop int32) bool {
	nodes := a.tree.nodes
	for i := stop; i != noNode; i = nodes[i].parent {
		other := a.runningStop(&nodes[i])
		if !nodes[i].junction && other >= 0 && other != i {
			return false
		}
	}
	return !nodes[stop].junction && nodes[stop].kind.traits().canBeRunningStop()
}

// resume has a stop run, and all above it. Those that did not run yet start with it.
func (a *Agent[C]) resume(stop int32, since time.Duration) {
	for i := stop; i != noNode; i = a.tree.nodes[i].parent {
		n := &a.tree.nodes[i]
		if n.junction || a.stopRuns(n) && i != stop {
			continue
		}
		a.mem[n.cursor] = uint32(i) + cursorStop
		a.mem[n.mark] = uint32(Running)
		switch n.kind.traits().memory {
		case memoryStartTime:
			a.setValue(n, int64(since))
		case memoryPendingCleanup:
			a.setCleanupPending(n)
		}
	}
}

// resumeMemory passes over what the node has no memory for.
func (a *Agent[C]) resumeMemory(state probe.NodeState) {
	n := &a.tree.nodes[state.Node]
	switch memory := n.kind.traits().memory; {
	case memory == memoryLastingTime && state.Cools:
		a.setLastingTimer(n, state.CoolsFrom)
	case memory == memoryCount && a.stopRuns(n):
		a.setValue(n, state.Passes)
	}
	if n.parent == noNode || a.mem[n.cursor] != cursorIdle {
		return
	}
	if parent := &a.tree.nodes[n.parent]; parent.kind.traits().memory == memoryChildAnswers && a.stopRuns(parent) {
		a.mem[n.cursor] = uint32(state.Finished)
	}
}
