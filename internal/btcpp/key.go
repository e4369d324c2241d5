package btcpp

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/shape"
)

// AppendKey writes the wake-up flag, each timer's time left, and the memory of each node that has any.
func (m *machine) AppendKey(key []byte, now time.Duration) []byte {
	number := func(n int64) { key = binary.AppendVarint(key, n) }
	going := m.going()
	number(bit(m.wake) | int64(len(going))<<1)
	for _, i := range going {
		number(int64(i))
		number(int64(m.mem[i].time - now))
	}
	for i, mem := range m.mem {
		if mem.time, mem.timer = 0, 0; mem == (memory{}) {
			continue
		}
		number(int64(i))
		number(int64(mem.stored) | int64(mem.finished)<<2 | bit(mem.open)<<4 | bit(mem.on)<<5 | bit(mem.off)<<6)
		number(int64(mem.place))
		number(int64(mem.count))
		if m.nodes[i].op == opRate {
			number(int64(m.age(i, now)))
		}
	}
	return key
}

// age is the time since a RateController's stamp. Once it is due, how long ago no longer matters.
func (m *machine) age(i int, now time.Duration) time.Duration {
	const longAgo = 1 << 62
	hz, age := &m.nodes[i].ports[0], now-m.mem[i].time
	switch {
	case m.mem[i].stored == idle || hz.variable == "" && hz.number == 0:
		return 0
	case hz.variable == "" && age.Seconds() >= 1/hz.number && age < longAgo:
		return longAgo
	}
	return min(age, longAgo)
}

// findMergeable marks the nodes whose rules, like all those above them, hold nothing in a local
// variable across a child's tick. Some count skips there, which only a RunOnce can cause.
func (p *program) findMergeable() {
	skips := slices.ContainsFunc(p.nodes, func(n node) bool { return n.op == opRunOnce })
	for i := range p.nodes {
		n := &p.nodes[i]
		switch n.op {
		case opMap, opSubTree, opPassOn, opTimeout, opDelay, opRate, opDue, opPathLonger, opSingleTrigger, opIfThenElse, opWhileDoElse, opSwitch:
			n.mergeable = true
		case opSequence:
			n.mergeable = !n.yields
		case opReactive, opPipeline, opRoundRobin:
			n.mergeable = !skips
		case opRecovery:
			n.mergeable = n.ports[0].variable == ""
		}
		n.mergeable = n.mergeable && (n.parent < 0 || p.nodes[n.parent].mergeable)
	}
}

func bit(on bool) int64 {
	if on {
		return 1
	}
	return 0
}

func (m *machine) RestoreKey(key []byte, now time.Duration) {
	number := func() int64 {
		n, size := binary.Varint(key)
		key = key[size:]
		return n
	}
	clear(m.mem)
	head := number()
	m.now, m.wake, m.timers = now, head&1 != 0, 0
	for range head >> 1 {
		mem := &m.mem[number()]
		m.timers++
		mem.timer, mem.time = m.timers, now+time.Duration(number())
	}
	for len(key) > 0 {
		i, bits := number(), number()
		mem := &m.mem[i]
		mem.stored, mem.finished = shape.Status(bits&3), shape.Status(bits>>2&3)
		mem.open, mem.on, mem.off = bits&(1<<4) != 0, bits&(1<<5) != 0, bits&(1<<6) != 0
		mem.place = int(number())
		mem.count = int(number())
		if m.nodes[i].op == opRate {
			mem.time = now - time.Duration(number())
		}
	}
}
