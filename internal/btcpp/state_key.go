package btcpp

import (
	"time"

	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/statekey"
)

// AppendKey writes the wake-up flag, each timer's time left, the blackboard, and the memory of each node that has any.
func (m *machine) AppendKey(key []byte, now time.Duration) []byte {
	w := statekey.Writer(key)
	going := m.going()
	w.Int(int64(len(going))<<1 | bit(m.wake))
	for _, i := range going {
		w.Int(int64(i))
		w.Int(int64(m.memories[i].time - now))
	}
	if m.boards != nil {
		m.boards.AppendKey(&w, m.counted)
		m.appendWatchers(&w)
	}
	for i := range m.memories {
		mem := m.memories[i]
		// These three are written apart, in a form that does not grow with time.
		mem.time = 0
		mem.timer = 0
		mem.lastSeen = 0
		if mem == (memory{}) {
			continue
		}
		w.Int(int64(i))
		mem.write(&w)
		if rate, is := m.nodes[i].rule.(rateController); is {
			w.Int(int64(rate.age(m.turnOf(i), now)))
		}
	}
	return w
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
	if m.boards != nil {
		m.boards.RestoreKey(&r)
		m.restoreWatchers(&r)
	}
	for len(r) > 0 {
		i := r.Int()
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

// flags lists the memory's bools, and statuses its statuses, in the order of their bits in a state key.
func (mem *memory) flags() [6]*bool {
	return [...]*bool{&mem.open, &mem.started, &mem.fired, &mem.handling, &mem.armed, &mem.hasSetting}
}

func (mem *memory) statuses() [3]*shape.Status {
	return [...]*shape.Status{&mem.stored, &mem.inParallel, &mem.result}
}

// statusBits is enough for any status but skipped, which is never kept.
const (
	statusBits = 2
	statusMask = 1<<statusBits - 1
)

func (mem *memory) write(w *statekey.Writer) {
	var bits int64
	place := 0
	for _, status := range mem.statuses() {
		bits |= int64(*status) << place
		place += statusBits
	}
	for _, flag := range mem.flags() {
		bits |= bit(*flag) << place
		place++
	}
	w.Int(bits)
	w.Int(int64(mem.position))
	w.Int(int64(mem.tally))
	if mem.hasSetting {
		w.Float(mem.setting)
	}
	if mem.started {
		w.Text(mem.queue)
	}
}

func (mem *memory) read(r *statekey.Reader) {
	bits := r.Int()
	for _, status := range mem.statuses() {
		*status = shape.Status(bits & statusMask)
		bits >>= statusBits
	}
	for _, flag := range mem.flags() {
		*flag = bits&1 != 0
		bits >>= 1
	}
	mem.position = int(r.Int())
	mem.tally = int(r.Int())
	if mem.hasSetting {
		mem.setting = r.Float()
	}
	if mem.started {
		mem.queue = r.Text()
	}
}
