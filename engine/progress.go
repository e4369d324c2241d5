package engine

import (
	"encoding/binary"
	"errors"
	"time"
)

// An agent's progress is what its built-in nodes remember. Keys and snapshots
// share this encoding, which speaks of nodes and not of memory words:
//
//	progress = branch(root), then for each cooldown: 0, or 1 and its age
//	branch   = 0 idle | 1 succeeded | 2 failed | 3 + the index of its running stop,
//	           then that stop's age or count if it has one, then a branch for each child
//
// All are varints. An age is how long before now a timer was set.

// AppendKey appends a short key of the agent's progress. Agents of one tree
// whose keys are equal answer alike from now on, as long as time does not go
// backwards: timers are keyed on the time they have left.
//
// A key is for searches over states. It leaves out the trace, the generator and
// custom nodes' memory, and may change between releases. To store an agent, use
// [Agent.MarshalBinary].
func (a *Agent[C]) AppendKey(dst []byte, now time.Duration) []byte {
	return a.appendProgress(dst, now, true)
}

// RestoreKey gives the agent the progress that a key holds, as of now. It calls
// no hook, and clears the trace and custom nodes' memory. After an error the
// agent has nothing running.
func (a *Agent[C]) RestoreKey(key []byte, now time.Duration) error {
	a.mustBeIdle("restored its own agent")
	a.forget()
	a.now = now
	in := reader{data: key}
	a.readProgress(&in)
	if !in.complete() {
		a.forget()
	}
	a.reopen()
	if !in.complete() {
		return errors.New("engine: not a key of this tree")
	}
	return nil
}

// appendProgress with asKey drops what no longer matters: how long ago a timer ran out.
func (a *Agent[C]) appendProgress(dst []byte, now time.Duration, asKey bool) []byte {
	dst = a.appendBranch(dst, 0, now, asKey)
	for _, i := range a.tree.cooldowns {
		n := &a.tree.nodes[i]
		if age := a.age(n, now, asKey); *a.cooling(n) == 0 || asKey && age == int64(n.duration) {
			dst = append(dst, 0)
		} else {
			dst = binary.AppendVarint(append(dst, 1), age)
		}
	}
	return dst
}

func (a *Agent[C]) appendBranch(dst []byte, head int32, now time.Duration, asKey bool) []byte {
	dst = binary.AppendUvarint(dst, uint64(a.mem[a.tree.nodes[head].cursor]))
	held := a.held(&a.tree.nodes[head])
	if held < 0 {
		return dst
	}
	n := &a.tree.nodes[held]
	switch n.kind {
	case kindWait, kindTimeout:
		dst = binary.AppendVarint(dst, a.age(n, now, asKey))
	case kindRepeat, kindRetry:
		dst = binary.AppendVarint(dst, a.value(n))
	}
	for _, child := range n.children {
		dst = a.appendBranch(dst, child, now, asKey)
	}
	return dst
}

// age may wrap round; it wraps back when it is read.
func (a *Agent[C]) age(n *node[C], now time.Duration, asKey bool) int64 {
	if asKey && elapsed(time.Duration(a.value(n)), now) >= n.duration {
		return int64(n.duration)
	}
	return int64(now) - a.value(n)
}

func (a *Agent[C]) readProgress(in *reader) {
	a.readBranch(in, 0)
	for _, i := range a.tree.cooldowns {
		if n := &a.tree.nodes[i]; in.upTo(1) == 1 {
			*a.cooling(n) = 1
			a.setValue(n, int64(a.now)-in.int())
		}
	}
}

func (a *Agent[C]) readBranch(in *reader, head int32) {
	nodes := a.tree.nodes
	top := &nodes[head]
	cursor := uint32(in.upTo(uint64(top.end) - 1 + cursorStop))
	a.mem[top.cursor] = cursor
	if cursor < cursorStop {
		in.need(cursor == cursorIdle || head > 0 && nodes[top.parent].kind == kindParallel)
		return
	}
	n := &nodes[cursor-cursorStop]
	canRun := n.kind != kindCondition && !n.junction && n.kind.goesOn() == 0
	if !in.need(canRun && n.cursor == top.cursor) {
		return
	}
	a.mem[n.mark] = uint32(Running)
	switch n.kind {
	case kindWait, kindTimeout:
		a.setValue(n, int64(a.now)-in.int())
	case kindRepeat, kindRetry:
		a.setValue(n, in.int())
		in.need(a.value(n) >= 0 && a.value(n) < int64(n.def.times))
	case kindFinally:
		*a.owed(n) = 1
	}
	for _, child := range n.children {
		a.readBranch(in, child)
	}
}

// reader gives zeros once its data has proved bad, so callers check only at the end.
type reader struct {
	data []byte
	bad  bool
}

func (r *reader) need(ok bool) bool {
	r.bad = r.bad || !ok
	return !r.bad
}

func (r *reader) complete() bool { return !r.bad && len(r.data) == 0 }

func (r *reader) upTo(most uint64) uint64 {
	v, size := binary.Uvarint(r.data)
	if !r.need(size > 0 && v <= most) {
		return 0
	}
	r.data = r.data[size:]
	return v
}

func (r *reader) int() int64 {
	v, size := binary.Varint(r.data)
	if !r.need(size > 0) {
		return 0
	}
	r.data = r.data[size:]
	return v
}

func (r *reader) bytes(size uint64) []byte {
	if !r.need(size <= uint64(len(r.data))) {
		return nil
	}
	taken := r.data[:size]
	r.data = r.data[size:]
	return taken
}
