package explore

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
)

// table numbers keys in the order in which they are added, and keeps a few bytes of notes with each.
// It keeps every key whole: a set of hashes could take two states for one, and so give a false proof.
//
// A map would take twice the memory, and be scanned by the garbage collector.
type table struct {
	chunks    [][]byte // of records: the key's size, the key, the notes' size and the notes
	places    []place  // by number
	slots     []slot   // open addressing; its length is a power of two
	allocated int64    // the chunks' bytes
	keyBytes  int64
}

// place is where a record begins.
type place struct{ chunk, offset uint32 }

// slot has a key's number plus 1, or 0 if it is empty.
type slot struct{ hash, numberPlusOne uint32 }

const (
	firstSlots   = 16
	firstChunk   = 256
	largestChunk = 1 << 20
	// mostKeys leaves a bit of an int32 spare: see vertex.
	mostKeys = 1 << 29
)

// hashSeed makes no difference to any number, and so to no result.
var hashSeed = maphash.MakeSeed()

func (t *table) size() int32 { return int32(len(t.places)) }

// bytes is the memory that the table takes.
func (t *table) bytes() int64 {
	const entryBytes = 8 // of a place, and of a slot
	return t.allocated + entryBytes*int64(cap(t.places)+len(t.slots))
}

// add returns a key's number. If the key is new, it calls notes, which may be nil, for what to keep with it.
func (t *table) add(key []byte, notes func() []byte) (number int32, isNew bool) {
	if 4*len(t.places) >= 3*len(t.slots) {
		t.grow()
	}
	hash := uint32(maphash.Bytes(hashSeed, key))
	mask := uint32(len(t.slots) - 1)
	at := hash & mask
	for ; t.slots[at].numberPlusOne != 0; at = (at + 1) & mask {
		if known := t.slots[at]; known.hash == hash {
			number = int32(known.numberPlusOne - 1)
			if bytes.Equal(t.key(number), key) {
				return number, false
			}
		}
	}
	var noted []byte
	if notes != nil {
		noted = notes()
	}
	t.store(key, noted)
	t.slots[at] = slot{hash: hash, numberPlusOne: uint32(t.size())}
	return t.size() - 1, true
}

func (t *table) grow() {
	old := t.slots
	t.slots = make([]slot, max(firstSlots, 2*len(old)))
	mask := uint32(len(t.slots) - 1)
	for _, known := range old {
		if known.numberPlusOne == 0 {
			continue
		}
		at := known.hash & mask
		for t.slots[at].numberPlusOne != 0 {
			at = (at + 1) & mask
		}
		t.slots[at] = known
	}
}

func (t *table) store(key, notes []byte) {
	needed := len(key) + len(notes) + 2*binary.MaxVarintLen32
	last := len(t.chunks) - 1
	if last < 0 || cap(t.chunks[last])-len(t.chunks[last]) < needed {
		const growth = 8 // a new chunk is an eighth of what there is, so that little lies unused
		size := max(needed, firstChunk, min(int(t.allocated/growth), largestChunk))
		t.chunks = append(t.chunks, make([]byte, 0, size))
		t.allocated += int64(size)
		last++
	}
	t.places = append(t.places, place{chunk: uint32(last), offset: uint32(len(t.chunks[last]))})
	t.chunks[last] = appendSized(appendSized(t.chunks[last], key), notes)
	t.keyBytes += int64(len(key))
}

func (t *table) key(number int32) []byte {
	key, _ := cutSized(t.record(number))
	return key
}

func (t *table) notes(number int32) []byte {
	_, rest := cutSized(t.record(number))
	notes, _ := cutSized(rest)
	return notes
}

func (t *table) record(number int32) []byte {
	at := t.places[number]
	return t.chunks[at.chunk][at.offset:]
}

func appendSized(buf, data []byte) []byte {
	buf = binary.AppendUvarint(buf, uint64(len(data)))
	return append(buf, data...)
}

func cutSized(buf []byte) (data, rest []byte) {
	size, width := binary.Uvarint(buf)
	buf = buf[width:]
	return buf[:size], buf[size:]
}
