package btcpp

import (
	"time"

	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/statekey"
)

// AppendKey writes the wake-up flag, each timer's time left or whether a loose one is going,
// the blackboard, and the memory of each node that has any.
func (m *machine) AppendKey(key []byte, now time.Duration) []byte {
	w := statekey.Writer(key)
	going := m.going()
	w.Int(int64(len(going))<<1 | bit(m.wake))
	for _, i := range going {
		w.Int(int64(i))
		w.Int(int64(m.memories[i].time - now))
	}
	for _, i := range m.timed {
		if m.hooks.IsLoose(i) {
			w.Int(bit(m.memories[i].timer != 0))
		}
	}
	if m.boards != nil {
		m.boards.AppendKey(&w, m.counted)
		m.appendWatchers(&w)
	}
	previous := 0
	for i := range m.memories {
		mem := &m.memories[i]
		bits := mem.bits()
		if mem.stored.Finished() && m.isResetBeforeNextTick(i) {
			bits &^= statusMask
		}
		if bits == 0 {
			continue
		}
		w.Int(int64(i - previous))
		previous = i
		mem.write(&w, bits)
		if rate, is := m.nodes[i].rule.(rateController); is {
			w.Int(int64(rate.age(m.turnOf(i), now)))
		}
	}
	return w
}

// isResetBeforeNextTick reports whether the parent of a finished node is bound to reset it before it looks at it again.
// It then makes no difference whether the node finished or was skipped.
func (m *machine) isResetBeforeNextTick(i int) bool {
	parent := m.nodes[i].parent
	if parent < 0 {
		return false
	}
	switch m.nodes[parent].rule.(type) {
	case reactive:
		return true
	case sequence:
		position := m.memories[parent].position
		return position > 0 && i <= m.nodes[parent].children[position-1]
	default:
		return false
	}
}

// RestoreKey is part of shape.Machine.
func (m *machine) RestoreKey(key []byte, now time.Duration) {
	r := statekey.Reader(key)
	clear(m.memories)
	m.now = now
	head := r.Int()
	m.wake = head&1 != 0
	m.timers = 0
	for range head >> 1 {
		mem := &m.memories[r.Int()]
		m.timers++
		mem.timer = m.timers
		mem.time = now + time.Duration(r.Int())
	}
	for _, i := range m.timed {
		if m.hooks.IsLoose(i) && r.Int() != 0 {
			m.timers++
			m.memories[i].timer = m.timers
		}
	}
	if m.boards != nil {
		m.boards.RestoreKey(&r)
		m.restoreWatchers(&r)
	}
	for i := int64(0); len(r) > 0; {
		i += r.Int()
		mem := &m.memories[i]
		mem.read(&r)
		if _, is := m.nodes[i].rule.(rateController); is {
			mem.time = now - time.Duration(r.Int())
		}
	}
}

func (m *machine) appendWatchers(w *statekey.Writer) {
	for _, i := range m.watchers {
		if m.counted != nil {
			w.Int(m.memories[i].lastSeen)
		} else {
			w.Int(bit(m.turnOf(i).hasUnseenWrite()))
		}
	}
}

func (m *machine) restoreWatchers(r *statekey.Reader) {
	const noCount = -1 // differs from every count of writes
	for _, i := range m.watchers {
		switch saved := r.Int(); {
		case m.counted != nil:
			m.memories[i].lastSeen = saved
		case saved != 0:
			m.memories[i].lastSeen = noCount
		default:
			m.turnOf(i).markSeen()
		}
	}
}

func bit(on bool) int64 {
	if on {
		return 1
	}
	return 0
}

// A memory is written as some bits, and then as the numbers that they say are not 0.
// The most common bits are the lowest, so that most memories take one byte. No status that is kept needs more than two.
const (
	statusMask      = 0b11
	openBit         = 1 << 2
	positionBit     = 1 << 3
	tallyBit        = 1 << 4
	handlingBit     = 1 << 5
	startedBit      = 1 << 6
	firedBit        = 1 << 7
	armedBit        = 1 << 8
	settingBit      = 1 << 9
	inParallelShift = 10
	resultShift     = 12
)

// bits is 0 if write would have nothing to say.
// The time, the timer and lastSeen are written apart, in a form that does not grow with time.
func (mem *memory) bits() int64 {
	statuses := int64(mem.stored) | int64(mem.inParallel)<<inParallelShift | int64(mem.result)<<resultShift
	return statuses |
		bit(mem.open)*openBit |
		bit(mem.position != 0)*positionBit |
		bit(mem.tally != 0)*tallyBit |
		bit(mem.handling)*handlingBit |
		bit(mem.started)*startedBit |
		bit(mem.fired)*firedBit |
		bit(mem.armed)*armedBit |
		bit(mem.hasSetting)*settingBit
}

func (mem *memory) write(w *statekey.Writer, bits int64) {
	w.Int(bits)
	if mem.position != 0 {
		w.Int(int64(mem.position))
	}
	if mem.tally != 0 {
		w.Int(int64(mem.tally))
	}
	if mem.hasSetting {
		w.Float(mem.setting)
	}
	if mem.started {
		w.Text(mem.queue)
	}
}

func (mem *memory) read(r *statekey.Reader) {
	bits := r.Int()
	mem.stored = shape.Status(bits & statusMask)
	mem.inParallel = shape.Status(bits >> inParallelShift & statusMask)
	mem.result = shape.Status(bits >> resultShift & statusMask)
	mem.open = bits&openBit != 0
	mem.handling = bits&handlingBit != 0
	mem.started = bits&startedBit != 0
	mem.fired = bits&firedBit != 0
	mem.armed = bits&armedBit != 0
	mem.hasSetting = bits&settingBit != 0
	if bits&positionBit != 0 {
		mem.position = int(r.Int())
	}
	if bits&tallyBit != 0 {
		mem.tally = int(r.Int())
	}
	if mem.hasSetting {
		mem.setting = r.Float()
	}
	if mem.started {
		mem.queue = r.Text()
	}
}
