package sim

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/rehearse/rehearse/internal/expr"
)

// StateCodec saves a world as a state key, and restores a world from one.
//
// Proofs rest on one rule: two worlds with equal state keys behave alike from then on, and their
// invariants agree. So a state key holds everything that a later tick can depend on. It holds as little
// else as it can, so that the states are few: a timer is saved as its age, capped where a greater age
// makes no difference, and the clock and the counts of starts are saved only if an expression reads them.
//
// A state key is the clock, the shared variables, and then for each agent:
//
//   - its own variables;
//   - its machine's state;
//   - its running nodes, and their ages;
//   - the counts of starts;
//   - its places in the scripts' lists of answers;
//   - its invariants' timers.
type StateCodec struct {
	world        *World
	usesNow      bool
	ageCaps      []time.Duration // by node: the age beyond which all ages act alike; 0 if its age is never read
	countedNodes []int           // the nodes whose starts are read
	listScripts  []int           // the scripts whose place in their list of answers matters

	interned map[string]string // so that restoring a string that has been seen before allocates nothing
	scratch  []byte
}

// NewStateCodec returns a codec for a world. exprs must be every expression that the world can evaluate.
// free says, by script, whose answers a search chooses: their timers and lists are never consulted.
func NewStateCodec(w *World, exprs []*expr.Expr, free []bool) *StateCodec {
	c := &StateCodec{
		world:    w,
		ageCaps:  make([]time.Duration, len(w.Tree.Nodes)),
		interned: map[string]string{},
	}
	for node, index := range w.Setup.ScriptOf {
		if index >= 0 && w.scripts[index] != nil && !free[index] {
			c.ageCaps[node] = w.scripts[index].Takes
		}
	}
	for index, script := range w.scripts {
		if script != nil && len(script.Answers) > 1 && !free[index] {
			c.listScripts = append(c.listScripts, index)
		}
	}
	for _, e := range exprs {
		c.includeReadsOf(e)
	}
	return c
}

// includeReadsOf makes the clock, the counts and the ages that an expression reads part of the state key.
func (c *StateCodec) includeReadsOf(e *expr.Expr) {
	if e.UsesNow {
		c.usesNow = true
	}
	for _, query := range e.Queries {
		if query.Question == expr.AskStarts {
			c.countedNodes = append(c.countedNodes, query.Nodes...)
		}
		if query.Question == expr.AskRunningFor {
			for _, node := range query.Nodes {
				c.ageCaps[node] = math.MaxInt64
			}
		}
	}
}

// Append appends the world's state key to buf.
func (c *StateCodec) Append(buf []byte) []byte {
	w := c.world
	if c.usesNow {
		buf = appendNumber(buf, int64(w.Now))
	}
	buf = appendValues(buf, w.shared)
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
	c.restoreValues(&in, w.shared)
	for _, a := range w.Agents {
		c.restoreAgent(&in, a)
	}
}

func (c *StateCodec) appendAgent(buf []byte, a *Agent) []byte {
	buf = appendValues(buf, a.Env.Own)
	c.scratch = a.machine.AppendKey(c.scratch[:0], c.world.Now)
	buf = appendNumber(buf, int64(len(c.scratch)))
	buf = append(buf, c.scratch...)
	buf = c.appendRunning(buf, a)
	for _, node := range c.countedNodes {
		buf = appendNumber(buf, a.Nodes[node].Starts)
	}
	for _, script := range c.listScripts {
		buf = appendNumber(buf, int64(a.nextAnswer[script]))
	}
	return c.appendTimers(buf, a)
}

func (c *StateCodec) restoreAgent(in *stateReader, a *Agent) {
	a.Env.Now = c.world.Now
	a.Env.Err = nil
	c.restoreValues(in, a.Env.Own)
	a.machine.RestoreKey(in.bytes(), c.world.Now)
	clear(a.Nodes)
	c.restoreRunning(in, a)
	for _, node := range c.countedNodes {
		a.Nodes[node].Starts = in.number()
	}
	for _, script := range c.listScripts {
		a.nextAnswer[script] = int32(in.number())
	}
	c.restoreTimers(in, a)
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
		if ageCap := c.ageCaps[node]; ageCap > 0 {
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
		if c.ageCaps[node] > 0 {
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
	for i, t := range a.timers {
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
	for i := range a.timers {
		t := &a.timers[i]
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
		v := &values[i]
		switch {
		case v.Type == expr.String:
			buf = appendNumber(buf, int64(len(v.Str)))
			buf = append(buf, v.Str...)
		case isSmallInteger(v.Num):
			buf = appendNumber(buf, int64(v.Num)*2)
		default:
			buf = appendNumber(buf, floatTag)
			buf = binary.AppendUvarint(buf, math.Float64bits(v.Num))
		}
	}
	return buf
}

func (c *StateCodec) restoreValues(in *stateReader, values []expr.Value) {
	for i := range values {
		v := &values[i]
		if v.Type == expr.String {
			v.Str = c.intern(in.bytes())
			continue
		}
		written := in.number()
		if written == floatTag {
			v.Num = math.Float64frombits(uint64(in.number()))
		} else {
			v.Num = float64(written / 2)
		}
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
