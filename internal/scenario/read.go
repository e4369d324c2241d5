package scenario

import (
	"math"
	"strconv"
	"time"

	"github.com/rehearse/rehearse/internal/doc"
)

// step reads a duration that must be more than zero.
func (l *loader) step(v *doc.Value) time.Duration {
	d, err := v.Duration()
	if l.errs.Add(v.Pos, err); err == nil && d == 0 {
		l.errs.Addf(v.Pos, "this must be longer than zero, got %s", v.Describe())
	}
	if d == 0 {
		return DefaultDt
	}
	return d
}

func (l *loader) seed(v *doc.Value) uint64 {
	seed, err := strconv.ParseUint(v.Ungrouped(), 10, 64)
	if err != nil {
		l.errs.Addf(v.Pos, "a seed is a whole number from 0 to %d, got %s", uint64(math.MaxUint64), v.Describe())
	}
	return seed
}
