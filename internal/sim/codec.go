package sim

import (
	"math"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/expr"
)

// StateCodec saves a world as a state key, and restores a world from one.
//
// Proofs rest on one rule: two worlds with equal state keys behave alike from then on, and their
// invariants agree. So a state key holds everything that a later tick can depend on. It holds as little
// else as it can, so that the states are few: a timer is saved as its age, capped where a greater age
// makes no difference, and a [KeyPlan] says what expressions can tell of the rest.
//
// A state key is the clock and its last step, the shared variables, and then for each agent:
//
//   - its own variables;
//   - its machine's state;
//   - its running nodes, and their ages;
//   - the counts of starts;
//   - its places in the scripts' lists of answers;
//   - its invariants' timers.
type StateCodec struct {
	// Origin is the time of a restored world, if the plan leaves the clock out.
	Origin time.Duration

	world       *World
	plan        *KeyPlan
	shared, own []KeptVar
	roles       []roleCodec

	interned map[string]string // so that restoring a string that has been seen before allocates nothing
	scratch  []byte
}

// KeyPlan is what a state key holds for the sake of expressions.
type KeyPlan struct {
	Vars   []KeptVar
	MaxNow time.Duration // the time beyond which all times act alike; 0 leaves the clock out
	HasDt  bool
	Roles  []RolePlan
	// OfLastTick is the questions about what a tick has done. Only a tick key needs their answers.
	OfLastTick []expr.Query
}

// KeptVar is a variable in a state key. A number below Low acts like Low, and one above High like High.
type KeptVar struct {
	*expr.Var
	Low, High float64
}

// RolePlan is a KeyPlan's part for one role. Each list is by node.
type RolePlan struct {
	MaxAge    []time.Duration // as MaxNow, for running_for()
	MaxStarts []int64         // and for starts()
	// Imposed says that a search gives its answers, so its script's timer and list are never consulted.
	Imposed []bool
}

// roleCodec says what to save of the nodes and scripts of one role.
type roleCodec struct {
	*RolePlan
	countedNodes []int  // the nodes whose starts are read
	listScripts  []int  // the scripts whose place in their list of answers matters
	takesMatters []bool // by node: its script's 'takes' is consulted
}

// NewStateCodec returns a codec for a world that has its hooks.
func NewStateCodec(w *World, plan *KeyPlan) *StateCodec {
	c := &StateCodec{world: w, plan: plan, interned: map[string]string{}}
	for _, v := range plan.Vars {
		if v.Shared {
			c.shared = append(c.shared, v)
		} else {
			c.own = append(c.own, v)
		}
	}
	for _, role := range w.Roles {
		c.roles = append(c.roles, newRoleCodec(role, &plan.Roles[role.Number]))
	}
	return c
}

func newRoleCodec(role *Role, plan *RolePlan) roleCodec {
	c := roleCodec{RolePlan: plan, takesMatters: make([]bool, len(role.Tree.Nodes))}
	for node, index := range role.Scripting.ScriptOf {
		if plan.MaxStarts[node] > 0 {
			c.countedNodes = append(c.countedNodes, node)
		}
		script := role.Script(node)
		if script == nil || plan.Imposed[node] {
			continue
		}
		c.takesMatters[node] = script.Takes > 0 || script.TakesExpr != nil
		if len(script.Answers) > 1 {
			c.listScripts = append(c.listScripts, index)
			c.listScripts = append(c.listScripts, role.Scripting.Namesakes(index)...)
		}
	}
	slices.Sort(c.listScripts)
	c.listScripts = slices.Compact(c.listScripts)
	return c
}

func (c *StateCodec) roleOf(a *Agent) *roleCodec { return &c.roles[a.Role.Number] }

// Append appends the world's state key to buf.
func (c *StateCodec) Append(buf []byte) []byte { return c.appendWorld(buf, nil) }

// appendWorld writes a tick key for the machine of the agent that is ticking, which may be nil.
func (c *StateCodec) appendWorld(buf []byte, ticking *Agent) []byte {
	w := c.world
	if c.plan.MaxNow > 0 {
		buf = appendNumber(buf, int64(min(w.Now, c.plan.MaxNow)))
	}
	if c.plan.HasDt {
		buf = appendNumber(buf, int64(w.Dt))
	}
	buf = appendVars(buf, c.shared, w.shared)
	for _, a := range w.Agents {
		buf = appendVars(buf, c.own, a.Env.Own)
		if a == ticking {
			c.scratch = a.machine.AppendTickKey(c.scratch[:0])
		} else {
			c.scratch = a.machine.AppendKey(c.scratch[:0], w.Now)
		}
		buf = appendNumber(buf, int64(len(c.scratch)))
		buf = append(buf, c.scratch...)
		buf = c.appendRunning(buf, a)
		buf = c.appendCounts(buf, a)
		buf = c.appendTimers(buf, a)
	}
	return buf
}

// Restore puts the world in the state of a state key.
func (c *StateCodec) Restore(stateKey []byte) {
	w := c.world
	in := stateReader(stateKey)
	w.Fault = nil
	w.Now = c.Origin
	if c.plan.MaxNow > 0 {
		w.Now = time.Duration(in.number())
	}
	if c.plan.HasDt {
		w.Dt = time.Duration(in.number())
	}
	c.restoreVars(&in, c.shared, w.shared)
	for _, a := range w.Agents {
		a.Env.Now = w.Now
		a.Env.Err = nil
		c.restoreVars(&in, c.own, a.Env.Own)
		a.machine.RestoreKey(in.bytes(), w.Now)
		c.restoreRunning(&in, a)
		c.restoreCounts(&in, a)
		c.restoreTimers(&in, a)
		a.restoreFields()
	}
}

// endOfRunning ends the list of running nodes. To leave 0 for it, each node is written as its index plus 1.
const endOfRunning = 0

// A running leaf's 'takes' is written as itself plus 1, if an expression gives it.
// It is takesUnknown if 'when_fresh' has answered so far.
const takesUnknown = 0

func (c *StateCodec) appendRunning(buf []byte, a *Agent) []byte {
	for node := range a.Nodes {
		n := &a.Nodes[node]
		if !n.Running {
			continue
		}
		buf = appendNumber(buf, int64(node)+1)
		if c.keepsTakes(a, node) {
			written := int64(takesUnknown)
			if takes, known := a.extras().takes[node]; known {
				written = int64(takes) + 1
			}
			buf = appendNumber(buf, written)
		}
		if maxAge := c.maxAge(a, node); maxAge > 0 {
			buf = appendNumber(buf, int64(min(c.world.Now-n.Since, maxAge)))
		}
	}
	return appendNumber(buf, endOfRunning)
}

func (c *StateCodec) restoreRunning(in *stateReader, a *Agent) {
	clear(a.Nodes)
	clear(a.extras().takes)
	for {
		written := in.number()
		if written == endOfRunning {
			return
		}
		node := int(written - 1)
		n := &a.Nodes[node]
		n.Running = true
		n.Since = c.world.Now
		if c.keepsTakes(a, node) {
			if takes := in.number(); takes != takesUnknown {
				a.setTakes(node, time.Duration(takes-1))
			}
		}
		if c.maxAge(a, node) > 0 {
			n.Since -= time.Duration(in.number())
		}
	}
}

func (c *StateCodec) keepsTakes(a *Agent, node int) bool {
	return c.roleOf(a).takesMatters[node] && a.Script(node).TakesExpr != nil
}

// maxAge is the age beyond which all ages of a running node act alike.
func (c *StateCodec) maxAge(a *Agent, node int) time.Duration {
	role := c.roleOf(a)
	if !role.takesMatters[node] || a.hasLooseTimer(node) {
		return role.MaxAge[node]
	}
	if _, known := a.extras().takes[node]; c.keepsTakes(a, node) && !known {
		return math.MaxInt64
	}
	return max(role.MaxAge[node], a.Takes(node))
}

func (c *StateCodec) appendCounts(buf []byte, a *Agent) []byte {
	role := c.roleOf(a)
	for _, node := range role.countedNodes {
		buf = appendNumber(buf, min(a.Nodes[node].Starts, role.MaxStarts[node]))
	}
	for _, script := range role.listScripts {
		buf = appendNumber(buf, int64(a.extras().nextAnswer[script]))
	}
	return buf
}

func (c *StateCodec) restoreCounts(in *stateReader, a *Agent) {
	role := c.roleOf(a)
	for _, node := range role.countedNodes {
		a.Nodes[node].Starts = in.number()
	}
	for _, script := range role.listScripts {
		a.extras().nextAnswer[script] = int32(in.number())
	}
}

// An invariant's timer is written as timerOff, or as timerOn and then its age, capped at its 'within'.
const (
	timerOff = 0
	timerOn  = 1
)

func (c *StateCodec) appendTimers(buf []byte, a *Agent) []byte {
	w := c.world
	for i, t := range a.extras().timers {
		if !t.on {
			buf = appendNumber(buf, timerOff)
			continue
		}
		age := w.Now - t.since
		buf = appendNumber(buf, timerOn)
		buf = appendNumber(buf, int64(min(age, w.Invariants[i].Within)))
	}
	return buf
}

func (c *StateCodec) restoreTimers(in *stateReader, a *Agent) {
	for i := range a.extras().timers {
		t := &a.extras().timers[i]
		t.on = in.number() == timerOn
		if t.on {
			t.since = c.world.Now - time.Duration(in.number())
		}
	}
}
