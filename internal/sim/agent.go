package sim

import (
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// Agent is one agent of a world, and the host of its machine.
type Agent struct {
	Name   string
	Index  int   // among the file's agents
	Place  int32 // among the world's
	Env    expr.Env
	Status shape.Status // the root's last answer; zero after a reset
	Nodes  []NodeState

	world   *World
	machine shape.Machine
	places  []int32 // by key: the next item of its list
	forced  []scenario.Force
	timers  []timer // by invariant
	culprit int     // the node to blame for a panic
	calls   uint32  // of leaves, in the last tick

	statuses      []shape.Status
	statusesKnown bool
}

// NodeState is what the world has seen of one node.
type NodeState struct {
	Since  time.Duration // its last start
	Ended  time.Duration // its last success or failure
	Starts int64

	haltedIn int64  // 1 + the tick in or after which it was last halted
	lastCall uint32 // orders the last tick's calls of leaves that share a name
	Running  bool
	fresh    bool // started, and not yet called
}

func (w *World) newAgent(index int, own []expr.Value) *Agent {
	a := &Agent{
		Name: w.File.Agents[index], Index: index, Place: int32(len(w.Agents)), world: w,
		Nodes: make([]NodeState, len(w.Tree.Nodes)), places: make([]int32, len(w.scripts)), timers: make([]timer, len(w.Invariants)),
	}
	a.Env = expr.Env{Own: own, Shared: w.shared, Agent: a.Name, Nodes: a}
	return a
}

// Identity is part of shape.Host.
func (a *Agent) Identity() (name string, index int) { return a.Name, a.Index }

// Started is part of shape.Host.
func (a *Agent) Started(node int) {
	n := &a.Nodes[node]
	n.Since, n.Running, n.fresh = a.world.Now, true, true
	n.Starts++
	a.log(Started, node)
}

// Ended is part of shape.Host.
func (a *Agent) Ended(node int, status shape.Status) {
	n := &a.Nodes[node]
	n.Ended, n.Running = a.world.Now, false
	a.log(Ended, node).Status = status
}

// Halted is part of shape.Host.
func (a *Agent) Halted(node int, cause engine.Cause, by int) {
	n := &a.Nodes[node]
	n.haltedIn, n.Running = a.world.Ticks+1, false
	if cause == engine.CausePanic && by >= 0 {
		a.culprit = by
	}
	e := a.log(Halted, node)
	e.Cause, e.Ref = cause, int32(by)
}

// Lookup is part of shape.Host.
func (a *Agent) Lookup(name string) (expr.Value, bool) {
	if v := a.world.byName[name]; v != nil {
		return *a.Env.Slot(v), true
	}
	return expr.Value{}, false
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

// Ask answers a check's question about nodes.
func (a *Agent) Ask(q expr.Query) expr.Value {
	if q.Question == expr.AskStatus {
		return expr.OfString(a.lastAnswer(q.Nodes).Word())
	}
	var running, halted bool
	var starts int64
	var longest time.Duration
	for _, node := range q.Nodes {
		n := &a.Nodes[node]
		running, halted, starts = running || n.Running, halted || n.haltedIn == a.world.Ticks+1, starts+n.Starts
		if n.Running {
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

// lastAnswer is that of the leaf called last or, among other nodes, of the last to return.
func (a *Agent) lastAnswer(nodes []int) shape.Status {
	if len(nodes) == 1 && nodes[0] == 0 {
		return a.Status
	}
	statuses, last := a.Statuses(), -1
	for _, node := range nodes {
		if statuses[node] != 0 && (last < 0 || node >= a.world.Tree.Nodes[last].End && a.Nodes[node].lastCall >= a.Nodes[last].lastCall) {
			last = node
		}
	}
	if last < 0 {
		return 0
	}
	return statuses[last]
}
