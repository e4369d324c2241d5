package engine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
)

const missingNode = `want a node here, such as {"type": "action", "name": "walk"}`

var commonKeys = []string{"type", "name", "nolint"}

// UnmarshalJSON reads a node and all below it. Built-in types and their keys
// are read in any letter case, with or without "-" and "_", and numbers may be
// quoted. It reports every unknown key and bad value, as a [BuildErrors].
func (s *Spec) UnmarshalJSON(data []byte) error {
	r := specReader{in: json.NewDecoder(bytes.NewReader(data))}
	r.in.UseNumber() // a stray 1e999 is a mistake to report, not the end of the reading
	*s = Spec{}
	if err := r.spec(s, nil); err != nil {
		return err
	}
	if r.errs != nil {
		return r.errs
	}
	return nil
}

// specReader collects mistakes in errs. The errors it returns are those that end the reading.
type specReader struct {
	in   *json.Decoder
	errs BuildErrors
}

type specField struct {
	key   string
	value json.RawMessage // nil for children, which are read in passing
}

func (r *specReader) spec(s *Spec, at *route) error {
	if at.levels() > MaxDepth {
		return BuildErrors{{Path: "$", Reason: tooDeep}}
	}
	if opened, err := r.open('{', at, missingNode); !opened {
		return err
	}
	var fields []specField
	for r.in.More() {
		token, err := r.in.Token()
		if err != nil {
			return err
		}
		field := specField{key: fmt.Sprint(token)}
		switch fold(field.key) {
		case "child":
			s.Child = new(Spec)
			err = r.spec(s.Child, at.down(onlyChild))
		case "children":
			err = r.children(s, at)
		default:
			err = r.in.Decode(&field.value)
		}
		if err != nil {
			return err
		}
		fields = append(fields, field)
	}
	r.fill(s, fields, at)
	_, err := r.in.Token()
	return err
}

// open enters an object or a list. Any other value is reported and skipped.
func (r *specReader) open(want json.Delim, at *route, reason string) (opened bool, err error) {
	token, err := r.in.Token()
	if err != nil || token == want {
		return err == nil, err
	}
	r.errs.add(at, BuildError{Reason: reason})
	for depth := 0; err == nil; token, err = r.in.Token() {
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
		if depth <= 0 {
			break
		}
	}
	return false, err
}

func (r *specReader) children(s *Spec, at *route) error {
	if opened, err := r.open('[', at, "children must be a list"); !opened {
		return err
	}
	for r.in.More() {
		child := new(Spec)
		if err := r.spec(child, at.down(len(s.Children))); err != nil {
			return err
		}
		s.Children = append(s.Children, child)
	}
	_, err := r.in.Token()
	return err
}

// fill reads a node's own keys, once its type is known.
func (r *specReader) fill(s *Spec, fields []specField, at *route) {
	report := func(key, format string, args ...any) {
		r.errs.add(at, BuildError{Reason: fmt.Sprintf(format, args...), Spec: s, Key: key})
	}
	if i := slices.IndexFunc(fields, func(f specField) bool { return fold(f.key) == "type" }); i >= 0 {
		_ = s.set("type", fields[i].value) // a bad type is reported with the other keys
	}
	k, known := kindOf(s.Type), commonKeys
	if k != kindCustom {
		s.Type, known = forms[k].name, slices.Concat(forms[k].required, forms[k].optional, commonKeys)
	}
	seen := map[string]bool{}
	for _, field := range fields {
		key, own := field.key, slices.IndexFunc(known, func(key string) bool { return fold(key) == fold(field.key) })
		if own >= 0 {
			key = known[own]
		} else if field.value == nil {
			key = fold(key)
		}
		switch {
		case seen[key]:
			report(field.key, "the key '%s' is given twice", key)
		case field.value == nil || key == "$schema" || key == "type" && s.Type != "":
		case own >= 0:
			if err := s.set(key, field.value); err != nil {
				report(field.key, "%s: %v", key, err)
			}
		case k == kindCustom:
			if s.Params == nil {
				s.Params = map[string]json.RawMessage{}
			}
			s.Params[key] = field.value
		default:
			reason := fmt.Sprintf("%s has no key '%s'", s.Type, key)
			r.errs.add(at, BuildError{Reason: reason, Spec: s, Key: key, Unknown: key, Known: known})
		}
		seen[key] = true
	}
	// Build finds missing names and children, but cannot tell a missing number from 0.
	for _, key := range []string{"ms", "times", "p"} {
		if k.needs(key) && !seen[key] {
			report("", "%s needs the key '%s'", s.Type, key)
		}
	}
}
