package explore

import "math/bits"

// odometer is the picker that counts through every combination of picks, the last pick changing fastest.
//
// Which questions a move asks depends on the earlier answers, so the odometer learns them as it goes:
// a new question gets a new digit, at 0. A move from one state with the same first picks always
// asks the same next question, so this is a depth-first walk over all the moves from that state.
type odometer struct {
	digits []digit
	picked int // how many digits the current move has used

	// cycle, if set, is the digits whose values are given again and again, in place of new ones.
	cycle       []digit
	cyclePicked int
}

type digit struct{ value, options int }

func (o *odometer) pick(_, options int) int {
	if len(o.cycle) > 0 {
		d := o.cycle[o.cyclePicked%len(o.cycle)]
		o.cyclePicked++
		return d.value
	}
	if o.picked == len(o.digits) {
		o.digits = append(o.digits, digit{value: 0, options: options})
	}
	d := o.digits[o.picked]
	o.picked++
	return d.value
}

// repeatFrom has the rest of the current move repeat its picks from the one at an index on.
func (o *odometer) repeatFrom(index int) {
	o.cycle = o.digits[index:o.picked]
	o.cyclePicked = 0
}

// replaying reports whether the current move has so far made only the picks that the previous one made.
// That is so until it uses the last digit, which is the one that next changed.
func (o *odometer) replaying() bool { return o.picked < len(o.digits) }

// next goes on to the next combination, and reports whether there is one. After the last it is back at the first.
func (o *odometer) next() bool {
	*o = odometer{digits: o.digits[:o.picked]}
	for len(o.digits) > 0 {
		last := len(o.digits) - 1
		d := &o.digits[last]
		d.value++
		if d.value < d.options {
			return true
		}
		o.digits = o.digits[:last]
	}
	return false
}

// appendPicks appends the current move's picks, each in as many bits as its options need.
func (o *odometer) appendPicks(buf []byte) []byte {
	packed := bitWriter{bytes: buf}
	for _, d := range o.digits[:o.picked] {
		packed.write(d)
	}
	for i := range o.cyclePicked {
		packed.write(o.cycle[i%len(o.cycle)])
	}
	return packed.bytes
}

func bitsFor(options int) int { return bits.Len(uint(options - 1)) }

const bitsInByte = 8

type bitWriter struct {
	bytes []byte
	count int // of bits
}

func (w *bitWriter) write(d digit) {
	for place := range bitsFor(d.options) {
		if w.count%bitsInByte == 0 {
			w.bytes = append(w.bytes, 0)
		}
		w.bytes[len(w.bytes)-1] |= byte(d.value>>place&1) << (w.count % bitsInByte)
		w.count++
	}
}

// packedPicks is the picker that reads what appendPicks wrote.
// If Go code does not repeat itself it may be asked other questions, and its answers then mean nothing.
type packedPicks struct {
	bytes []byte
	count int // of the bits that have been read
}

func (p *packedPicks) pick(_, options int) int {
	value := 0
	for place := range bitsFor(options) {
		if at := p.count / bitsInByte; at < len(p.bytes) {
			value |= int(p.bytes[at]>>(p.count%bitsInByte)&1) << place
		}
		p.count++
	}
	return value % options
}
