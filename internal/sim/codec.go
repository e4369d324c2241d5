package sim

import (
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// StateCodec saves a world as a state key, and restores a world from one.
//
// Proofs rest on one rule: two worlds with equal state keys behave alike from then on, and their
// invariants agree. So a state key holds everything that a later tick can depend on. It holds as little
// else as it can, so that the states are few: a timer is saved as its age, capped where a greater age
// makes no difference, and the clock and the counts of starts are saved only if an expression reads them.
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
	world   *World
	usesNow bool
	usesDt  bool
	roles   []roleCodec
	// boardVars is, if a tree has a blackboard, the variables to save. The machine saves the entries themselves.
	// A variable that only a tree has is just a copy of one, which matters only if an expression reads it.
	boardVars []*expr.Var
	hasBoard  bool

	interned map[string]string // so that restoring a string that has been seen before allocates nothing
	scratch  []byte
}

// roleCodec says what to save of the nodes and scripts of one role.
type roleCodec struct {
	ageCaps      []time.Duration // by node: the age beyond which all ages act alike; 0 if its age is never read
	countedNodes []int           // the nodes whose starts are read
	listScripts  []int           // the scripts whose place in their list of answers matters
	keepsTakes   []bool          // by node: its script works out how long it takes when it starts
}

// NewStateCodec returns a codec for a world. exprs must be every expression that the world can evaluate.
// free says, by role and node, whose answers a search chooses: their timers and lists are never consulted.
func NewStateCodec(w *World, exprs []*expr.Expr, free [][]bool) *StateCodec {
	c := &StateCodec{world: w, interned: map[string]string{}}
	for _, role := range w.Roles {
		c.roles = append(c.roles, newRoleCodec(role, free[role.Number]))
	}
	for _, e := range exprs {
		c.includeReadsOf(e)
	}
	c.hasBoard = w.File.AnyTree(func(tree *shape.Tree) bool { return tree.Blackboard != nil })
	if c.hasBoard {
		c.boardVars = varsToSave(w.File.Vars, exprs)
	}
	return c
}

func newRoleCodec(role *Role, free []bool) roleCodec {
	c := roleCodec{
		ageCaps:    make([]time.Duration, len(role.Tree.Nodes)),
		keepsTakes: make([]bool, len(role.Tree.Nodes)),
	}
	for node, index := range role.Scripting.ScriptOf {
		if script := role.Script(node); script != nil && !free[node] {
			c.ageCaps[node] = script.Takes
			c.keepsTakes[node] = script.TakesExpr != nil
			if len(script.Answers) > 1 {
				c.listScripts = append(c.listScripts, index)
				c.listScripts = append(c.listScripts, role.Scripting.Namesakes(index)...)
			}
		}
	}
	slices.Sort(c.listScripts)
	c.listScripts = slices.Compact(c.listScripts)
	return c
}

func (c *StateCodec) roleOf(a *Agent) *roleCodec { return &c.roles[a.Role.Number] }

func varsToSave(vars []*expr.Var, exprs []*expr.Expr) []*expr.Var {
	isRead := map[*expr.Var]bool{}
	for _, e := range exprs {
		for _, view := range e.Views {
			isRead[view.Var] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(vars), func(v *expr.Var) bool { return v.Undeclared && !isRead[v] })
}

// includeReadsOf makes the clock, the counts and the ages that an expression reads part of the state key.
func (c *StateCodec) includeReadsOf(e *expr.Expr) {
	if e.UsesNow {
		c.usesNow = true
	}
	if e.UsesDt && !isOfWorld(c.world.File, e) { // the world's effects run only once the next tick has its own dt
		c.usesDt = true
	}
	for _, query := range e.Queries {
		for role, nodes := range query.Nodes {
			c.roles[role].includeQuestion(query.Question, nodes)
		}
	}
}

func isOfWorld(file *scenario.File, e *expr.Expr) bool {
	return slices.ContainsFunc(file.World, func(effect *expr.Effect) bool { return effect.Expr == e })
}

func (c *roleCodec) includeQuestion(question expr.Question, nodes []int) {
	if question == expr.AskStarts {
		c.countedNodes = append(c.countedNodes, nodes...)
	}
	if question == expr.AskRunningFor {
		for _, node := range nodes {
			c.ageCaps[node] = math.MaxInt64
		}
	}
}

// Append appends the world's state key to buf.
func (c *StateCodec) Append(buf []byte) []byte {
	w := c.world
	if c.usesNow {
		buf = appendNumber(buf, int64(w.Now))
	}
	if c.usesDt {
		buf = appendNumber(buf, int64(w.Dt))
	}
	if !c.hasBoard {
		buf = appendValues(buf, w.shared)
	}
	for _, a := range w.Agents {
		buf = c.appendAgent(buf, a)
	}
	return buf
}

// Restore puts the world in the state of a state key. If no expression reads the clock, the time is then 0.
func (c *StateCodec) Restore(stateKey []byte) {
	w := c.world
	in := stateReader(stateKey)
	w.Fault = nil
	w.Now = 0
	if c.usesNow {
		w.Now = time.Duration(in.number())
	}
	if c.usesDt {
		w.Dt = time.Duration(in.number())
	}
	if !c.hasBoard {
		c.restoreValues(&in, w.shared)
	}
	for _, a := range w.Agents {
		c.restoreAgent(&in, a)
	}
}

func (c *StateCodec) appendAgent(buf []byte, a *Agent) []byte {
	buf = c.appendVars(buf, a)
	c.scratch = a.machine.AppendKey(c.scratch[:0], c.world.Now)
	buf = appendNumber(buf, int64(len(c.scratch)))
	buf = append(buf, c.scratch...)
	buf = c.appendRunning(buf, a)
	for _, node := range c.roleOf(a).countedNodes {
		buf = appendNumber(buf, a.Nodes[node].Starts)
	}
	for _, script := range c.roleOf(a).listScripts {
		buf = appendNumber(buf, int64(a.extras().nextAnswer[script]))
	}
	return c.appendTimers(buf, a)
}

func (c *StateCodec) restoreAgent(in *stateReader, a *Agent) {
	a.Env.Now = c.world.Now
	a.Env.Err = nil
	c.restoreVars(in, a)
	a.machine.RestoreKey(in.bytes(), c.world.Now)
	clear(a.Nodes)
	clear(a.extras().takes)
	c.restoreRunning(in, a)
	for _, node := range c.roleOf(a).countedNodes {
		a.Nodes[node].Starts = in.number()
	}
	for _, script := range c.roleOf(a).listScripts {
		a.extras().nextAnswer[script] = int32(in.number())
	}
	c.restoreTimers(in, a)
}

// appendVars writes an agent's own variables. With a blackboard it writes the shared ones too,
// and each one's type, as the tree can change that.
func (c *StateCodec) appendVars(buf []byte, a *Agent) []byte {
	if !c.hasBoard {
		return appendValues(buf, a.Env.Own)
	}
	for _, v := range c.boardVars {
		value := a.Env.Slot(v)
		buf = appendNumber(buf, int64(value.Type))
		buf = appendValue(buf, value)
	}
	return buf
}

func (c *StateCodec) restoreVars(in *stateReader, a *Agent) {
	if !c.hasBoard {
		c.restoreValues(in, a.Env.Own)
		return
	}
	for _, v := range c.boardVars {
		value := a.Env.Slot(v)
		*value = expr.Value{Type: expr.Type(in.number())}
		c.restoreValue(in, value)
	}
}

// endOfRunning ends the list of running nodes. To leave 0 for it, each node is written as its index plus 1.
const endOfRunning = 0

func (c *StateCodec) appendRunning(buf []byte, a *Agent) []byte {
	for node := range a.Nodes {
		n := &a.Nodes[node]
		if !n.Running {
			continue
		}
		buf = appendNumber(buf, int64(node)+1)
		ageCap := c.roleOf(a).ageCaps[node]
		if c.roleOf(a).keepsTakes[node] {
			buf, ageCap = c.appendTakes(buf, a, node)
		}
		if ageCap > 0 {
			age := c.world.Now - n.Since
			buf = appendNumber(buf, int64(min(age, ageCap)))
		}
	}
	return appendNumber(buf, endOfRunning)
}

func (c *StateCodec) restoreRunning(in *stateReader, a *Agent) {
	for {
		written := in.number()
		if written == endOfRunning {
			return
		}
		node := written - 1
		n := &a.Nodes[node]
		n.Running = true
		n.Since = c.world.Now
		ageCap := c.roleOf(a).ageCaps[node]
		if c.roleOf(a).keepsTakes[node] {
			ageCap = c.restoreTakes(in, a, int(node))
		}
		if ageCap > 0 {
			n.Since -= time.Duration(in.number())
		}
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

// A small integer n is written as 2n. Any other number is written as floatTag, which is odd, and then its
// float64 bits. A bool is written as its number, and a string as its length and then its bytes.
// No type is written, as a variable's type never changes.
const floatTag = 1

func isSmallInteger(x float64) bool { return x >= 0 && x < 1<<31 && x == float64(uint32(x)) }

func appendValues(buf []byte, values []expr.Value) []byte {
	for i := range values {
		buf = appendValue(buf, &values[i])
	}
	return buf
}

func appendValue(buf []byte, v *expr.Value) []byte {
	switch {
	case v.Type == expr.String:
		buf = appendNumber(buf, int64(len(v.Str)))
		return append(buf, v.Str...)
	case isSmallInteger(v.Num):
		return appendNumber(buf, int64(v.Num)*2)
	default:
		buf = appendNumber(buf, floatTag)
		return binary.AppendUvarint(buf, math.Float64bits(v.Num))
	}
}

func (c *StateCodec) restoreValues(in *stateReader, values []expr.Value) {
	for i := range values {
		c.restoreValue(in, &values[i])
	}
}

// restoreValue needs the value to have its type already.
func (c *StateCodec) restoreValue(in *stateReader, v *expr.Value) {
	if v.Type == expr.String {
		v.Str = c.intern(in.bytes())
		return
	}
	written := in.number()
	if written == floatTag {
		v.Num = math.Float64frombits(uint64(in.number()))
	} else {
		v.Num = float64(written / 2)
	}
}

func (c *StateCodec) intern(text []byte) string {
	s, known := c.interned[string(text)]
	if !known {
		s = string(text)
		c.interned[s] = s
	}
	return s
}

func appendNumber(buf []byte, n int64) []byte { return binary.AppendUvarint(buf, uint64(n)) }

// stateReader is the unread rest of a state key. It checks nothing, as Append wrote its input.
type stateReader []byte

func (r *stateReader) number() int64 {
	n, size := binary.Uvarint(*r)
	*r = (*r)[size:]
	return int64(n)
}

// bytes reads a length, and then that many bytes.
func (r *stateReader) bytes() []byte {
	size := r.number()
	taken := (*r)[:size]
	*r = (*r)[size:]
	return taken
}
