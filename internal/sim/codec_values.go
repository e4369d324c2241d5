package sim

import (
	"encoding/binary"
	"math"

	"github.com/rehearse/rehearse/internal/expr"
)

// A small integer n is written as 2n. Any other number is written as floatTag, which is odd, and then its
// float64 bits. A bool is written as its number, and a string as its length and then its bytes.
// Only a blackboard can change a variable's type, so only the type of one of its entries is written.
const floatTag = 1

func isSmallInteger(x float64) bool { return x >= 0 && x < 1<<31 && x == float64(uint32(x)) }

func appendVars(buf []byte, vars []KeptVar, values []expr.Value) []byte {
	for _, v := range vars {
		value := values[v.Slot]
		if v.OnBoard {
			buf = appendNumber(buf, int64(value.Type))
		}
		if value.Num < v.Low {
			value.Num = v.Low
		} else if value.Num > v.High {
			value.Num = v.High
		}
		buf = appendValue(buf, &value)
	}
	return buf
}

func appendValue(buf []byte, v *expr.Value) []byte {
	switch {
	case v.Type == expr.String:
		buf = appendNumber(buf, int64(len(v.Str)))
		return append(buf, v.Str...)
	case isSmallInteger(v.Num):
		return appendNumber(buf, int64(v.Num)*2)
	default:
		buf = appendNumber(buf, floatTag)
		return binary.AppendUvarint(buf, math.Float64bits(v.Num))
	}
}

func (c *StateCodec) restoreVars(in *stateReader, vars []KeptVar, values []expr.Value) {
	for _, v := range vars {
		value := &values[v.Slot]
		if v.OnBoard {
			*value = expr.Value{Type: expr.Type(in.number())}
		}
		c.restoreValue(in, value)
	}
}

// restoreValue needs the value to have its type already.
func (c *StateCodec) restoreValue(in *stateReader, v *expr.Value) {
	if v.Type == expr.String {
		v.Str = c.intern(in.bytes())
		return
	}
	written := in.number()
	if written == floatTag {
		v.Num = math.Float64frombits(uint64(in.number()))
	} else {
		v.Num = float64(written / 2)
	}
}

func (c *StateCodec) intern(text []byte) string {
	s, known := c.interned[string(text)]
	if !known {
		s = string(text)
		c.interned[s] = s
	}
	return s
}

func appendNumber(buf []byte, n int64) []byte { return binary.AppendUvarint(buf, uint64(n)) }

// stateReader is the unread rest of a state key. It checks nothing, as Append wrote its input.
type stateReader []byte

func (r *stateReader) number() int64 {
	n, size := binary.Uvarint(*r)
	*r = (*r)[size:]
	return int64(n)
}

// bytes reads a length, and then that many bytes.
func (r *stateReader) bytes() []byte {
	size := r.number()
	taken := (*r)[:size]
	*r = (*r)[size:]
	return taken
}
