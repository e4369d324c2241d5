package explore

import (
	"encoding/binary"
)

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

// restart goes back to the first combination.
func (o *odometer) restart() { *o = odometer{digits: o.digits[:0]} }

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

// appendPicks appends the current move's picks, in the form that setPicks reads.
func (o *odometer) appendPicks(buf []byte) []byte {
	for _, d := range o.digits[:o.picked] {
		buf = binary.AppendUvarint(buf, uint64(d.value))
	}
	return buf
}

// setPicks has the next move make the picks that appendPicks wrote. Counting cannot go on from there.
func (o *odometer) setPicks(picks []byte) {
	o.restart()
	for len(picks) > 0 {
		value, size := binary.Uvarint(picks)
		o.digits = append(o.digits, digit{value: int(value)})
		picks = picks[size:]
	}
}
