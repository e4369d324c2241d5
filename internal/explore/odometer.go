package explore

import (
	"encoding/binary"
	"slices"
)

// odometer counts through every combination of choices. Which questions are
// asked depends on the earlier answers, so it learns them as it goes.
type odometer struct {
	digits []digit
	at     int
	// loop, if set, is the digits whose values are given again and again, in place of new ones.
	loop   []digit
	loopAt int
}

type digit struct{ value, options int }

func (o *odometer) pick(_, options int) int {
	if len(o.loop) > 0 {
		value := o.loop[o.loopAt%len(o.loop)].value
		o.loopAt++
		return value
	}
	if o.at == len(o.digits) {
		o.digits = append(o.digits, digit{0, options})
	}
	o.at++
	return o.digits[o.at-1].value
}

// repeatFrom has the rest of this combination repeat the picks made since a place in it.
func (o *odometer) repeatFrom(place int) {
	o.loop = o.digits[place:o.at]
	o.loopAt = 0
}

// replaying reports whether the picks so far are all those of the previous combination.
func (o *odometer) replaying() bool { return o.at < len(o.digits) }

// next reports whether there is another combination. After the last it begins again.
func (o *odometer) next() bool {
	*o = odometer{digits: o.digits[:o.at]}
	for last := range slices.Backward(o.digits) {
		o.digits[last].value++
		if o.digits[last].value < o.digits[last].options {
			return true
		}
		o.digits = o.digits[:last]
	}
	return false
}

// record appends the combination, so that replay can give it again.
func (o *odometer) record(picks []byte) []byte {
	for _, d := range o.digits[:o.at] {
		picks = binary.AppendUvarint(picks, uint64(d.value))
	}
	return picks
}

func (o *odometer) replay(picks []byte) {
	*o = odometer{digits: o.digits[:0]}
	for len(picks) > 0 {
		value, size := binary.Uvarint(picks)
		o.digits = append(o.digits, digit{value: int(value)})
		picks = picks[size:]
	}
}
