// Package statekey writes and reads the bytes by which a search tells states apart.
//
// A [Writer] appends numbers and texts, and a [Reader] takes them back in the same order.
// A state key never leaves the process that wrote it, so the reader trusts its input.
package statekey

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// Writer is a state key that is being written.
type Writer []byte

// Int writes an integer. Small ones take one byte.
func (w *Writer) Int(n int64) { *w = binary.AppendVarint(*w, n) }

// Float writes a number exactly. Its bytes are reversed, which makes round numbers short.
func (w *Writer) Float(x float64) {
	*w = binary.AppendUvarint(*w, bits.ReverseBytes64(math.Float64bits(x)))
}

// Text writes a text.
func (w *Writer) Text(text string) {
	w.Int(int64(len(text)))
	*w = append(*w, text...)
}

// Reader is the part of a state key that is still to be read.
type Reader []byte

// Int reads an integer.
func (r *Reader) Int() int64 {
	n, size := binary.Varint(*r)
	*r = (*r)[size:]
	return n
}

// Float reads a number.
func (r *Reader) Float() float64 {
	reversed, size := binary.Uvarint(*r)
	*r = (*r)[size:]
	return math.Float64frombits(bits.ReverseBytes64(reversed))
}

// Text reads a text.
func (r *Reader) Text() string {
	length := r.Int()
	text := string((*r)[:length])
	*r = (*r)[length:]
	return text
}
