package scenario

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/source"
)

// These read one value each. They report a bad one, and return something harmless in its place.

// fields checks a map's keys, and returns its values under their proper spellings.
func (l *loader) fields(v *doc.Value, what string, keys ...string) map[string]*doc.Value {
	found := map[string]*doc.Value{}
	isExpect := slices.Contains(keys, "that")
	if hint := spaceHint(v); v.Kind != doc.Map {
		if hint == "" && isExpect && v.Kind == doc.Scalar {
			hint = "; an expression goes under 'that', as in {that: hp == 2}"
		}
		l.errs.Addf(v.Pos, "%s must be a map, got %s%s", what, v.Describe(), hint)
	}
	for _, field := range v.Fields {
		written := field.Key.Text
		switch i := slices.IndexFunc(keys, func(key string) bool { return source.Fold(key) == source.Fold(written) }); {
		case i < 0 && spaceHint(field.Key) != "":
			l.errs.Addf(field.Key.Pos, "%s has no key %s%s", what, field.Key.Describe(), spaceHint(field.Key))
		case i < 0 && slices.Contains(keys, "expect") && slices.Contains(checkKeys, written):
			l.errs.Addf(field.Key.Pos, "%s has no key %s; it goes inside 'expect'", what, field.Key.Describe())
		case i < 0 && isExpect && l.vars[written] != nil:
			l.errs.Addf(field.Key.Pos, "%s has no key '%s'; check a variable under 'that', as in {that: %[2]s == %s}", what, written, field.Value.Flow())
		case i < 0:
			l.errs.Unknownf(field.Key.Pos, written, func() []string { return keys }, "%s has no key %s", what, field.Key.Describe())
		case found[keys[i]] != nil:
			l.errs.Addf(field.Key.Pos, "the key '%s' is given twice", keys[i])
		default:
			found[keys[i]] = field.Value
		}
	}
	return found
}

func spaceHint(v *doc.Value) string {
	if !v.Quoted && strings.Contains(v.Text, ":") {
		return "; put a space after the colon"
	}
	return ""
}

// entries returns a map whose keys are the user's own names. Nothing counts as an empty map.
func (l *loader) entries(v *doc.Value, what string) []doc.Field {
	if v == nil || v.Kind == doc.Null {
		return nil
	}
	if v.Kind != doc.Map {
		l.errs.Addf(v.Pos, "%s must be a map, got %s%s", what, v.Describe(), spaceHint(v))
	}
	return v.Fields
}

// list is Each for a list that may be left empty.
func list(v *doc.Value) []*doc.Value {
	if v == nil || v.Kind == doc.Null {
		return nil
	}
	return v.Each()
}

func (l *loader) name(v *doc.Value, what string) string {
	if v.Text == "" {
		l.errs.Addf(v.Pos, "want %s, got %s", what, v.Describe())
	}
	return v.Text
}

func (l *loader) flag(v *doc.Value) bool {
	if v == nil {
		return false
	}
	on, err := v.Bool()
	l.errs.Add(v.Pos, err)
	return on
}

func (l *loader) whole(v *doc.Value, least, most int) int {
	n, err := v.Whole(least, most)
	l.errs.Add(v.Pos, err)
	return n
}

func (l *loader) duration(v *doc.Value) time.Duration {
	d, err := v.Duration()
	l.errs.Add(v.Pos, err)
	return d
}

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
