package engine

import "encoding/binary"

// byteReader reads a state key or a snapshot. It gives zeros once its data has
// proved bad, so callers need to check only at the end.
type byteReader struct {
	data []byte // what is still unread
	bad  bool
}

// require marks the data as bad unless ok.
func (r *byteReader) require(ok bool) {
	if !ok {
		r.bad = true
	}
}

// complete reports whether all the data was read, and was good.
func (r *byteReader) complete() bool { return !r.bad && len(r.data) == 0 }

func (r *byteReader) uvarintUpTo(most uint64) uint64 {
	v, size := binary.Uvarint(r.data)
	r.require(size > 0 && v <= most)
	if r.bad {
		return 0
	}
	r.data = r.data[size:]
	return v
}

func (r *byteReader) varint() int64 {
	v, size := binary.Varint(r.data)
	r.require(size > 0)
	if r.bad {
		return 0
	}
	r.data = r.data[size:]
	return v
}

func (r *byteReader) bytes(size uint64) []byte {
	r.require(size <= uint64(len(r.data)))
	if r.bad {
		return nil
	}
	taken := r.data[:size]
	r.data = r.data[size:]
	return taken
}
