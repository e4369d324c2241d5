package native

import (
	"encoding/binary"
	"time"

	"github.com/rehearse/rehearse/internal/probe"
	"github.com/rehearse/rehearse/internal/shape"
)

// cutShort is the panic that ends a tick at a merge point.
var cutShort = new(shape.Fault)

// Attach is part of probe.Machine. A machine that runs Go code has no merge point, as that code has local variables.
// Those of the stand-in types do nothing after a child's tick.
func (m *machine[C]) Attach(hooks *probe.Hooks) {
	m.probed = probe.Open(m.agent)
	m.probed.Attach(hooks)
	if !m.Opaque() {
		m.mergePoint = hooks.MergePoint
	}
}

func (m *machine[C]) AppendTickKey(dst []byte) []byte { return m.probed.AppendTickKey(dst) }

func (m *machine[C]) EachNumber(now time.Duration, visit func(node int, number int64, isAge bool)) {
	m.probed.EachNumber(now, visit)
}

// With Go code, a state key is the custom nodes' memory, the engine's own key, and then the size of that memory.
const memorySizeBytes = 4

func (m *machine[C]) keepsMemories() bool { return m.probed != nil && m.Opaque() }

func (m *machine[C]) AppendKey(dst []byte, now time.Duration) []byte {
	if !m.keepsMemories() {
		return m.agent.AppendKey(dst, now)
	}
	start := len(dst)
	dst = m.probed.AppendMemories(dst)
	size := len(dst) - start
	dst = m.agent.AppendKey(dst, now)
	return binary.LittleEndian.AppendUint32(dst, uint32(size))
}

func (m *machine[C]) RestoreKey(key []byte, now time.Duration) {
	var memories []byte
	if m.keepsMemories() {
		end := len(key) - memorySizeBytes
		size := binary.LittleEndian.Uint32(key[end:])
		memories = key[:size]
		key = key[size:end]
	}
	if err := m.agent.RestoreKey(key, now); err != nil {
		panic(err) // state keys come only from AppendKey
	}
	if m.keepsMemories() {
		m.probed.RestoreMemories(memories)
	}
}
