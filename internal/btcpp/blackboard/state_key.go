package blackboard

import "github.com/rehearse/rehearse/internal/statekey"

// MarkStart notes the entries as loading has left them. A state key holds only what differs from that.
func (b *Boards) MarkStart() {
	b.first = make([]state, len(b.planned))
	for slot := range b.planned {
		b.first[slot] = b.planned[slot].state
	}
}

// The flags of an entry in a state key.
const (
	existsFlag = 1 << iota
	linkedFlag
	byPortFlag
)

// AppendKey writes the entries. Counts of writes grow without end, so it leaves them out
// but for the slots that counted lists, which may be nil.
func (b *Boards) AppendKey(w *statekey.Writer, counted []bool) {
	for slot := range b.planned {
		now := b.planned[slot].state
		if counted == nil || !counted[slot] {
			now.writes = b.first[slot].writes
		}
		if now != b.first[slot] {
			w.Int(int64(slot))
			now.write(w)
		}
	}
	w.Int(Unplanned)
	w.Int(int64(len(b.unplanned)))
	for _, e := range b.unplanned {
		w.Int(int64(e.place.Board))
		w.Text(e.place.Key)
		now := e.state
		now.writes = 0
		now.write(w)
	}
}

// RestoreKey reads what AppendKey wrote. It does not call OnWrite.
func (b *Boards) RestoreKey(r *statekey.Reader) {
	for slot := range b.planned {
		b.planned[slot].state = b.first[slot]
	}
	for slot := r.Int(); slot != Unplanned; slot = r.Int() {
		b.planned[slot].state = readState(r)
	}
	b.unplanned = b.unplanned[:0]
	for range r.Int() {
		e := &Entry{slot: Unplanned}
		e.place.Board = Board(r.Int())
		e.place.Key = r.Text()
		e.state = readState(r)
		b.unplanned = append(b.unplanned, e)
	}
}

func (s state) write(w *statekey.Writer) {
	w.Int(flagIf(s.exists, existsFlag) | flagIf(s.linked, linkedFlag) | flagIf(s.byPort, byPortFlag))
	w.Int(int64(s.typ))
	w.Int(s.writes)
	w.Int(int64(s.value.tag))
	switch {
	case s.value.IsText():
		w.Text(s.value.text)
	case s.value.tag == Double:
		w.Float(s.value.Number())
	default:
		w.Int(int64(s.value.bits))
	}
}

func readState(r *statekey.Reader) state {
	flags := r.Int()
	s := state{exists: flags&existsFlag != 0, linked: flags&linkedFlag != 0, byPort: flags&byPortFlag != 0}
	s.typ = Type(r.Int())
	s.writes = r.Int()
	switch tag := Type(r.Int()); tag {
	case String:
		s.value = OfText(r.Text())
	case Double:
		s.value = OfReal(r.Float())
	default:
		s.value = Value{tag: tag, bits: uint64(r.Int())}
	}
	return s
}

func flagIf(on bool, flag int64) int64 {
	if on {
		return flag
	}
	return 0
}
