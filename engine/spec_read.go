package engine

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"unicode/utf16"
)

const missingNode = `want a node here, such as {"type": "action", "name": "walk"}`

var commonKeys = []string{"type", "name", "nolint"}

// UnmarshalJSON reads a node and all below it. Built-in types and their keys
// are read in any letter case, with or without "-" and "_", and numbers may be
// quoted. It reports every unknown key and bad value, as a [BuildErrors].
// Called directly, it also reads a file that begins with a byte order mark.
func (s *Spec) UnmarshalJSON(data []byte) error {
	r := specReader{in: json.NewDecoder(bytes.NewReader(plainUTF8(data)))}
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

// plainUTF8 removes a byte order mark, and converts the UTF-16 that one announces.
func plainUTF8(data []byte) []byte {
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		order = binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		order = binary.BigEndian
	default:
		return bytes.TrimPrefix(data, []byte("\ufeff"))
	}
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return []byte(string(utf16.Decode(units[1:])))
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
	first, err := r.in.Token()
	if err != nil {
		return err
	}
	return r.specFrom(first, s, at)
}

// specFrom reads a node whose first token has been taken.
func (r *specReader) specFrom(first json.Token, s *Spec, at *route) error {
	if at.levels() > MaxDepth {
		return BuildErrors{{Path: "$", Reason: tooDeep}}
	}
	if first != json.Delim('{') {
		r.errs.add(at, BuildError{Reason: missingNode})
		return r.skip(first)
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
		if fold(field.key) == "children" && s.Children == nil {
			continue // an empty list is the same as no key
		}
		fields = append(fields, field)
	}
	r.fill(s, fields, at)
	_, err := r.in.Token()
	return err
}

// skip passes over the rest of the value that begins with a token.
func (r *specReader) skip(token json.Token) (err error) {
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
	return err
}

// children reads a list of nodes, or one node in place of a list.
func (r *specReader) children(s *Spec, at *route) error {
	first, err := r.in.Token()
	switch {
	case err != nil:
		return err
	case first == json.Delim('{'):
		s.Children = []*Spec{{}}
		return r.specFrom(first, s.Children[0], at.down(0))
	case first != json.Delim('['):
		r.errs.add(at, BuildError{Reason: "children must be a list"})
		return nil
	}
	for r.in.More() {
		child := new(Spec)
		if err := r.spec(child, at.down(len(s.Children))); err != nil {
			return err
		}
		s.Children = append(s.Children, child)
	}
	_, err = r.in.Token()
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
