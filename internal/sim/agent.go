package sim

import (
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// Agent is one agent of a world. It is the [shape.Host] of its machine, which runs the tree: the machine
// reports to the agent what its nodes do, and asks it for the answers of leaves.
//
// A crowd's speed depends on its size in memory, so what few runs need is kept apart, in extras.
type Agent struct {
	Name          string
	Index         int          // among the file's agents
	Place         int32        // among the world's, which may be fewer
	Status        shape.Status // the root's last answer; zero after a reset
	statusesKnown bool
	culprit       int32  // the node to blame for a panic
	leafCalls     uint32 // how many the last tick made
	Role          *Role
	Tree          *shape.Tree // its role's
	Env           expr.Env
	Nodes         []NodeState

	world   *World
	machine shape.Machine
	halts   recentHalts
	extra   *extras // nil until it is needed
}

// extras is the state that only some agents need.
type extras struct {
	nextAnswer []int32               // by script: the index of the next answer in its list
	forced     []scenario.Force      // the forced answers that are not used up yet
	timers     []timer               // by invariant
	takes      map[int]time.Duration // by node: what its script's TakesExpr gave when it started
	ended      []time.Duration       // by node: the time of its last success or failure
	statuses   []shape.Status        // the last tick's trace, filled in on demand
	isRestored bool                  // it began from a snapshot
}

// NodeState is what the world has seen of one node.
type NodeState struct {
	Since  time.Duration // the time of its last start
	Starts int64

	lastCall uint32 // the agent's leafCalls at its last call, which orders leaves that share a name
	Running  bool
	fresh    bool // started, and not yet called
	halted   bool // see recentHalts
	// WasBypassed says that a condition has answered for it at some time, which is no start.
	WasBypassed bool
}

func (n *NodeState) start(now time.Duration) {
	n.Since = now
	n.Running = true
	n.fresh = true
	n.Starts++
}

func (w *World) newAgent(index int, role *Role, own []expr.Value) *Agent {
	a := &Agent{
		Name:  w.File.Agents[index],
		Index: index,
		Place: int32(len(w.Agents)),
		Role:  role,
		Tree:  role.Tree,
		Nodes: make([]NodeState, len(role.Tree.Nodes)),
		world: w,
	}
	a.Env = expr.Env{Own: own, Shared: w.shared, Agent: a.Name, Nodes: a, Scene: &w.scene}
	if !w.LeavesOnly {
		a.extras().ended = make([]time.Duration, len(a.Nodes))
	}
	return a
}

// extras returns the agent's extras, and makes them if it has none.
func (a *Agent) extras() *extras {
	if a.extra == nil {
		a.extra = &extras{
			nextAnswer: make([]int32, len(a.Role.scripts)),
			timers:     make([]timer, len(a.world.Invariants)),
		}
	}
	return a.extra
}

// forces returns the forces of the current step. Each has the answers that are not used up yet.
func (a *Agent) forces() []scenario.Force {
	if a.extra == nil {
		return nil
	}
	return a.extra.forced
}

// EndedAt is the time of a node's last success or failure.
func (a *Agent) EndedAt(node int) time.Duration { return a.extra.ended[node] }

// tick ticks the agent's tree, as its share of the world's tick.
func (a *Agent) tick(now time.Duration) {
	a.Env.Now = now
	a.statusesKnown = false
	a.leafCalls = 0
	a.Status = a.machine.Tick(now)
	a.failOnEvalError()
}

// Reset halts what the agent has running. Its variables stay.
func (a *Agent) Reset() { a.resetBy(func() { a.machine.Reset() }, false) }

func (a *Agent) resetBy(reset func(), onlyHalts bool) {
	w := a.world
	w.IsReset = true
	w.OnlyHalts = onlyHalts
	w.guard(func() {
		w.current = a
		a.Status = 0
		a.statusesKnown = false
		a.log(WasReset, 0)
		w.beginWrites(Writer{Hook: ByOtherCode})
		reset()
		a.failOnEvalError()
		w.readAllFields()
		w.endWrites()
	})
}

// Identity is part of shape.Host.
func (a *Agent) Identity() (name string, index int) { return a.Name, a.Index }

// Started is part of shape.Host.
func (a *Agent) Started(node int) {
	a.Nodes[node].start(a.world.Now)
	a.log(Started, node)
}

// Ended is part of shape.Host.
func (a *Agent) Ended(node int, status shape.Status) {
	a.extra.ended[node] = a.world.Now
	a.Nodes[node].Running = false
	a.log(Ended, node).Status = status
}

// Halted is part of shape.Host.
func (a *Agent) Halted(node int, cause engine.Cause, by int) {
	a.flagHalt(node)
	a.Nodes[node].Running = false
	if cause == engine.CausePanic && by >= 0 {
		a.culprit = int32(by)
	}
	e := a.log(Halted, node)
	e.Cause = cause
	e.Ref = int32(by)
	a.tellSearch(e)
}

// Statuses returns the last tick's trace. It is valid until the next beat.
func (a *Agent) Statuses() []shape.Status {
	extra := a.extras()
	if extra.statuses == nil {
		extra.statuses = make([]shape.Status, len(a.Nodes))
	}
	if !a.statusesKnown && a.machine != nil {
		a.machine.Statuses(extra.statuses)
		a.statusesKnown = true
	}
	return extra.statuses
}

// RunningActions names the actions that are running, in tree order.
func (a *Agent) RunningActions() []string {
	names := []string{}
	for i := range a.Nodes {
		if a.Nodes[i].Running && a.Tree.Nodes[i].Kind == shape.Action {
			names = append(names, a.ScriptName(i))
		}
	}
	return names
}
