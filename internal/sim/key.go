package sim

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/rehearse/rehearse/internal/expr"
)

// StateCodec saves a world as a key, and restores one. Two worlds with equal keys
// behave alike from then on, and their invariants agree. So a key holds all that
// a later tick can depend on, and only that: timers as the time they have run,
// and the clock and counters only if an expression reads them.
type StateCodec struct {
	world   *World
	usesNow bool
	ages    []time.Duration // by node: how much of its time since starting matters
	counted []int           // the nodes whose starts are read
	listed  []int           // the keys whose place in a list matters
	strings map[string]string
	scratch []byte
}

// NewStateCodec is given every expression that the world can evaluate, and by key the leaves that are free.
func NewStateCodec(w *World, exprs []*expr.Expr, free []bool) *StateCodec {
	k := &StateCodec{world: w, ages: make([]time.Duration, len(w.Tree.Nodes)), strings: map[string]string{}}
	for node, key := range w.Setup.ScriptOf {
		if key >= 0 && w.scripts[key] != nil && !free[key] {
			k.ages[node] = w.scripts[key].Takes
		}
	}
	for key, script := range w.scripts {
		if script != nil && len(script.Answers) > 1 && !free[key] {
			k.listed = append(k.listed, key)
		}
	}
	for _, e := range exprs {
		k.usesNow = k.usesNow || e.UsesNow
		for _, query := range e.Queries {
			if query.Question == expr.AskStarts {
				k.counted = append(k.counted, query.Nodes...)
			}
			for i := 0; query.Question == expr.AskRunningFor && i < len(query.Nodes); i++ {
				k.ages[query.Nodes[i]] = math.MaxInt64
			}
		}
	}
	return k
}

// Append appends the world's key.
func (k *StateCodec) Append(key []byte) []byte {
	w := k.world
	number := func(n int64) { key = binary.AppendUvarint(key, uint64(n)) }
	if k.usesNow {
		number(int64(w.Now))
	}
	key = appendValues(key, w.shared)
	for _, a := range w.Agents {
		key = appendValues(key, a.Env.Own)
		k.scratch = a.machine.AppendKey(k.scratch[:0], w.Now)
		number(int64(len(k.scratch)))
		key = append(key, k.scratch...)
		for node := range a.Nodes {
			if n := &a.Nodes[node]; n.Running {
				number(int64(node) + 1)
				if k.ages[node] > 0 {
					number(int64(min(w.Now-n.Since, k.ages[node])))
				}
			}
		}
		number(0)
		for _, node := range k.counted {
			number(a.Nodes[node].Starts)
		}
		for _, listed := range k.listed {
			number(int64(a.places[listed]))
		}
		for i, t := range a.timers {
			if key = append(key, 0); t.on {
				key[len(key)-1] = 1
				number(int64(min(w.Now-t.since, w.Invariants[i].Within)))
			}
		}
	}
	return key
}

// A number is twice a small whole one, or oddNumber and its bits.
const oddNumber = 1

func appendValues(key []byte, values []expr.Value) []byte {
	for i := range values {
		switch v := &values[i]; {
		case v.Type == expr.String:
			key = append(binary.AppendUvarint(key, uint64(len(v.Str))), v.Str...)
		case v.Num >= 0 && v.Num < 1<<31 && v.Num == float64(uint32(v.Num)):
			key = binary.AppendUvarint(key, uint64(v.Num)*2)
		default:
			key = binary.AppendUvarint(append(key, oddNumber), math.Float64bits(v.Num))
		}
	}
	return key
}

// keyReader trusts its input, which Append wrote.
type keyReader []byte

func (r *keyReader) number() int64 {
	n, size := binary.Uvarint(*r)
	*r = (*r)[size:]
	return int64(n)
}

func (r *keyReader) bytes() []byte {
	size := r.number()
	taken := (*r)[:size]
	*r = (*r)[size:]
	return taken
}

// Restore puts the world in a key's state. If no expression reads the clock, the time is then 0.
func (k *StateCodec) Restore(key []byte) {
	w, in := k.world, keyReader(key)
	w.Now, w.Fault = 0, nil
	if k.usesNow {
		w.Now = time.Duration(in.number())
	}
	k.readValues(&in, w.shared)
	for _, a := range w.Agents {
		a.Env.Now, a.Env.Err = w.Now, nil
		k.readValues(&in, a.Env.Own)
		a.machine.RestoreKey(in.bytes(), w.Now)
		clear(a.Nodes)
		for node := in.number() - 1; node >= 0; node = in.number() - 1 {
			a.Nodes[node].Running, a.Nodes[node].Since = true, w.Now
			if k.ages[node] > 0 {
				a.Nodes[node].Since -= time.Duration(in.number())
			}
		}
		for _, node := range k.counted {
			a.Nodes[node].Starts = in.number()
		}
		for _, listed := range k.listed {
			a.places[listed] = int32(in.number())
		}
		for i := range a.timers {
			if a.timers[i].on = in.number() == 1; a.timers[i].on {
				a.timers[i].since = w.Now - time.Duration(in.number())
			}
		}
	}
}

func (k *StateCodec) readValues(in *keyReader, values []expr.Value) {
	for i := range values {
		v := &values[i]
		if v.Type == expr.String {
			text := in.bytes()
			if _, known := k.strings[string(text)]; !known {
				k.strings[string(text)] = string(text)
			}
			v.Str = k.strings[string(text)]
		} else if n := in.number(); n == oddNumber {
			v.Num = math.Float64frombits(uint64(in.number()))
		} else {
			v.Num = float64(n / 2)
		}
	}
}
