package btcpp

import (
	"time"

	"github.com/rehearse/rehearse/internal/probe"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/statekey"
)

// Attach is part of probe.Machine.
func (m *machine) Attach(hooks *probe.Hooks) {
	m.hooks = hooks
	if m.boards != nil {
		m.boards.OnGuess = hooks.Guesses
	}
	if m.boards != nil && hooks.BeforeUse != nil {
		m.boards.BeforeUse = func(slot int) { hooks.BeforeUse(m.variables[slot]) }
	}
}

// endsAtMergePoint is for a node that is about to be ticked. A halt has local variables
// that no key holds, so there is no merge point in a handler that a halt ticks.
func (m *machine) endsAtMergePoint(i int) bool {
	n := &m.nodes[i]
	mayAsk := len(n.children) == 0 || n.attached != nil
	if !m.isCutShort && mayAsk && m.halts == 0 && m.hooks.MergePoint != nil {
		m.isCutShort = m.hooks.MergePoint(i)
	}
	return m.isCutShort
}

// tickHolding is tickChild for a rule that needs some local variables afterwards. A rule may know only what is
// in its memory, what it holds, and which child it is ticking. Otherwise a search would merge ticks that differ.
func (t turn) tickHolding(nth int, locals ...int) shape.Status {
	before := len(t.held)
	t.held = append(t.held, locals...)
	status := t.tickChild(nth)
	t.held = t.held[:before]
	return status
}

func flag(on bool) int { return int(bit(on)) }

// AppendTickKey is part of probe.Machine.
func (m *machine) AppendTickKey(key []byte) []byte {
	w := statekey.Writer(key)
	w.Int(int64(len(m.held)))
	for _, local := range m.held {
		w.Int(int64(local))
	}
	return m.AppendKey(w, m.now)
}

// EachNumber is part of probe.Machine.
func (m *machine) EachNumber(now time.Duration, visit func(node int, number int64, isAge bool)) {
	for i := range m.memories {
		mem := &m.memories[i]
		switch rate, isRate := m.nodes[i].rule.(rateController); {
		case isRate:
			visit(i, int64(rate.age(m.turnOf(i), now)), true)
		case mem.timer != 0:
			visit(i, int64(mem.time-now), true)
		case mem.tally != 0:
			visit(i, int64(mem.tally), false)
		}
	}
}
