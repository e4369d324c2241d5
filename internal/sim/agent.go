package sim

import (
	"slices"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// Agent is one agent of a world. It is the [shape.Host] of its machine, which runs the tree: the machine
// reports to the agent what its nodes do, and asks it for the answers of leaves.
type Agent struct {
	Name   string
	Index  int   // among the file's agents
	Place  int32 // among the world's, which may be fewer
	Env    expr.Env
	Status shape.Status // the root's last answer; zero after a reset
	Nodes  []NodeState

	world      *World
	machine    shape.Machine
	nextAnswer []int32               // by script: the index of the next answer in its list
	forced     []scenario.Force      // the forced answers that are not used up yet
	timers     []timer               // by invariant
	takes      map[int]time.Duration // by node: what its script's TakesExpr gave when it started
	culprit    int                   // the node to blame for a panic
	leafCalls  uint32                // how many the last tick made

	statuses      []shape.Status // the last tick's trace, filled in on demand
	statusesKnown bool
}

// NodeState is what the world has seen of one node.
type NodeState struct {
	Since  time.Duration // the time of its last start
	Ended  time.Duration // the time of its last success or failure
	Starts int64

	haltStamp int64  // the world's haltStamp when the node was last halted; 0 for never
	lastCall  uint32 // the agent's leafCalls at its last call, which orders leaves that share a name
	Running   bool
	fresh     bool // started, and not yet called
	// WasBypassed says that a condition has answered for it at some time, which is no start.
	WasBypassed bool
}

func (w *World) newAgent(index int, own []expr.Value) *Agent {
	a := &Agent{
		Name:       w.File.Agents[index],
		Index:      index,
		Place:      int32(len(w.Agents)),
		Nodes:      make([]NodeState, len(w.Tree.Nodes)),
		world:      w,
		nextAnswer: make([]int32, len(w.scripts)),
		timers:     make([]timer, len(w.Invariants)),
	}
	a.Env = expr.Env{Own: own, Shared: w.shared, Agent: a.Name, Nodes: a}
	return a
}

// Covers reports whether an agent's index, or scenario.Every, means this agent.
func (a *Agent) Covers(index int) bool { return index == scenario.Every || index == a.Index }

// tick ticks the agent's tree, as its share of the world's tick.
func (a *Agent) tick(now time.Duration) {
	a.Env.Now = now
	a.statusesKnown = false
	a.leafCalls = 0
	a.Status = a.machine.Tick(now)
	a.failOnEvalError()
}

// Reset halts what the agent has running. Its variables stay.
func (a *Agent) Reset() {
	w := a.world
	w.IsReset = true
	w.guard(func() {
		w.current = a
		a.Status = 0
		a.statusesKnown = false
		a.log(WasReset, 0)
		a.machine.Reset()
		a.failOnEvalError()
		w.readAllFields()
	})
}

// Identity is part of shape.Host.
func (a *Agent) Identity() (name string, index int) { return a.Name, a.Index }

// Started is part of shape.Host.
func (a *Agent) Started(node int) {
	n := &a.Nodes[node]
	n.Since = a.world.Now
	n.Running = true
	n.fresh = true
	n.Starts++
	a.log(Started, node)
}

// Ended is part of shape.Host.
func (a *Agent) Ended(node int, status shape.Status) {
	n := &a.Nodes[node]
	n.Ended = a.world.Now
	n.Running = false
	a.log(Ended, node).Status = status
}

// Halted is part of shape.Host.
func (a *Agent) Halted(node int, cause engine.Cause, by int) {
	n := &a.Nodes[node]
	n.haltStamp = a.world.haltStamp()
	n.Running = false
	if cause == engine.CausePanic && by >= 0 {
		a.culprit = by
	}
	e := a.log(Halted, node)
	e.Cause = cause
	e.Ref = int32(by)
}

// haltStamp identifies the last tick together with the resets after it. It is never 0.
func (w *World) haltStamp() int64 { return w.Ticks + 1 }

// MergePoint is part of shape.MergingHost. It cuts the tick short with a fault if World.Seen says so.
// A tick with a pending evaluation error is never cut short, as the state key does not record the error.
func (a *Agent) MergePoint(node int) {
	w := a.world
	if w.Seen != nil && a.Env.Err == nil && w.Seen(a, node) {
		panic(&shape.Fault{Node: node})
	}
}

// Statuses returns the last tick's trace. It is valid until the next beat.
func (a *Agent) Statuses() []shape.Status {
	if a.statuses == nil {
		a.statuses = make([]shape.Status, len(a.Nodes))
	}
	if !a.statusesKnown && a.machine != nil {
		a.machine.Statuses(a.statuses)
		a.statusesKnown = true
	}
	return a.statuses
}

// RunningActions names the actions that are running, in tree order.
func (a *Agent) RunningActions() []string {
	names := []string{}
	for i := range a.Nodes {
		if a.Nodes[i].Running && a.world.Tree.Nodes[i].Kind == shape.Action {
			names = append(names, a.world.ScriptName(i))
		}
	}
	return names
}

// Ask answers an expression's question about some nodes, such as running("flee").
func (a *Agent) Ask(q expr.Query) expr.Value {
	if q.Question == expr.AskStatus {
		return expr.OfString(a.lastAnswer(q.Nodes).Word())
	}
	if q.Question == expr.AskCalled {
		return expr.OfBool(slices.ContainsFunc(q.Nodes, a.wasCalled))
	}
	var running, halted bool
	var starts int64
	var longest time.Duration
	for _, node := range q.Nodes {
		n := &a.Nodes[node]
		starts += n.Starts
		if n.haltStamp == a.world.haltStamp() {
			halted = true
		}
		if n.Running {
			running = true
			longest = max(longest, a.world.Now-n.Since)
		}
	}
	switch q.Question {
	case expr.AskRunning:
		return expr.OfBool(running)
	case expr.AskHalted:
		return expr.OfBool(halted)
	case expr.AskStarts:
		return expr.OfNumber(float64(starts))
	default:
		return expr.OfNumber(expr.Milliseconds(longest))
	}
}

// wasCalled reports whether the last tick reached a node, and no condition answered in its place.
func (a *Agent) wasCalled(node int) bool {
	if a.world.Tree.Blackboard != nil {
		return a.board().RanRule(node)
	}
	return a.Statuses()[node] != 0
}

// lastAnswer returns the status of whichever of some nodes answered last in the last tick, or 0 if none did.
// The nodes are in tree order.
func (a *Agent) lastAnswer(nodes []int) shape.Status {
	const root = 0
	if len(nodes) == 1 && nodes[0] == root {
		return a.Status
	}
	statuses := a.Statuses()
	last := -1
	for _, node := range nodes {
		if statuses[node] == 0 {
			continue
		}
		if last < 0 || a.answeredAfter(node, last) {
			last = node
		}
	}
	if last < 0 {
		return 0
	}
	return statuses[last]
}

// answeredAfter reports whether a node answered after one that comes earlier in the tree.
// A node answers before its ancestors do, and leaves answer in the order of their calls.
func (a *Agent) answeredAfter(node, earlier int) bool {
	isDescendant := node < a.world.Tree.Nodes[earlier].End
	return !isDescendant && a.Nodes[node].lastCall >= a.Nodes[earlier].lastCall
}
