package doc

import (
	"slices"
	"strings"
	"time"

	"github.com/rehearse/rehearse/internal/source"
)

// Reader reads values of a known kind. It reports a bad one and returns
// something harmless in its place, so that one pass finds all of a file's mistakes.
type Reader struct{ Errs *source.Errors }

// Hints are advice on the usual mistakes in one kind of map. Each begins with "; ".
type Hints struct {
	ForScalar string                   // for a single value in place of the map
	ForKey    func(field Field) string // for an unknown key; "" to suggest a known one
}

// Keys checks a map's keys, and returns its values under their proper spellings.
// What names the map in messages.
func (r Reader) Keys(v *Value, what string, keys ...string) map[string]*Value {
	return r.KeysWithHints(v, what, Hints{}, keys...)
}

// KeysWithHints is [Reader.Keys] with more to say of mistakes.
func (r Reader) KeysWithHints(v *Value, what string, hints Hints, keys ...string) map[string]*Value {
	if v.Kind != Map {
		hint := v.SpaceHint()
		if hint == "" && v.Kind == Scalar {
			hint = hints.ForScalar
		}
		r.Errs.Addf(v.Pos, "%s must be a map, got %s%s", what, v.Describe(), hint)
	}
	found := map[string]*Value{}
	for _, field := range v.Fields {
		written := source.Fold(field.Key.Text)
		known := slices.IndexFunc(keys, func(key string) bool { return source.Fold(key) == written })
		switch {
		case known < 0:
			r.unknownKey(field, what, hints, keys)
		case found[keys[known]] != nil:
			r.Errs.Addf(field.Key.Pos, "the key '%s' is given twice", keys[known])
		default:
			found[keys[known]] = field.Value
		}
	}
	return found
}

func (r Reader) unknownKey(field Field, what string, hints Hints, keys []string) {
	key := field.Key
	hint := key.SpaceHint()
	if hint == "" && hints.ForKey != nil {
		hint = hints.ForKey(field)
	}
	if hint != "" {
		r.Errs.Addf(key.Pos, "%s has no key %s%s", what, key.Describe(), hint)
		return
	}
	r.Errs.Unknownf(key.Pos, key.Text, func() []string { return keys }, "%s has no key %s", what, key.Describe())
}

// Entries returns a map whose keys are the user's own names. Nothing counts as an empty map.
func (r Reader) Entries(v *Value, what string) []Field {
	if v == nil || v.Kind == Null {
		return nil
	}
	if v.Kind != Map {
		r.Errs.Addf(v.Pos, "%s must be a map, got %s%s", what, v.Describe(), v.SpaceHint())
	}
	return v.Fields
}

// Name reads text that cannot be empty.
func (r Reader) Name(v *Value, what string) string {
	if v.Text == "" {
		r.Errs.Addf(v.Pos, "want %s, got %s", what, v.Describe())
	}
	return v.Text
}

// Flag reads a bool. A missing one is false.
func (r Reader) Flag(v *Value) bool {
	if v == nil {
		return false
	}
	on, err := v.Bool()
	r.Errs.Add(v.Pos, err)
	return on
}

// Whole reads a whole number within bounds.
func (r Reader) Whole(v *Value, least, most int) int {
	n, err := v.Whole(least, most)
	r.Errs.Add(v.Pos, err)
	return n
}

// Duration reads a duration.
func (r Reader) Duration(v *Value) time.Duration {
	d, err := v.Duration()
	r.Errs.Add(v.Pos, err)
	return d
}

// SpaceHint is advice for a value such as hp:3, which YAML takes for one word. It is "" for any other.
func (v *Value) SpaceHint() string {
	if !v.Quoted && strings.Contains(v.Text, ":") {
		return "; put a space after the colon"
	}
	return ""
}
