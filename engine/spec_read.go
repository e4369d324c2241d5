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

// UnmarshalJSON reads a node and all below it. Built-in types and their keys
// are read in any letter case, with or without "-" and "_", and numbers may be
// quoted. It reports every unknown key and bad value, as a [BuildErrors].
// Called directly, it also reads a file that begins with a byte order mark.
func (s *Spec) UnmarshalJSON(data []byte) error {
	text := bytes.NewReader(plainUTF8(data))
	r := specReader{in: json.NewDecoder(text)}
	r.in.UseNumber() // a stray 1e999 is a mistake to report, not the end of the reading
	*s = Spec{}
	if err := r.readSpec(s, nil); err != nil {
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
	afterMark := units[1:]
	return []byte(string(utf16.Decode(afterMark)))
}

// specReader collects mistakes in errs. The errors it returns are those that end the reading.
type specReader struct {
	in   *json.Decoder
	errs BuildErrors
}

// specField is a key of a node, as it was spelt, and its value.
type specField struct {
	key   string
	value json.RawMessage // nil for "child" and "children", which are read straight into the spec
}

func (f specField) isChildren() bool { return f.value == nil }

func (r *specReader) readSpec(s *Spec, at *nodePath) error {
	first, err := r.in.Token()
	if err != nil {
		return err
	}
	return r.readSpecFrom(first, s, at)
}

// readSpecFrom reads a node whose first token has been taken.
func (r *specReader) readSpecFrom(first json.Token, s *Spec, at *nodePath) error {
	if at.levels() > MaxDepth {
		return BuildErrors{{Path: "$", Reason: tooDeep}}
	}
	if first != json.Delim('{') {
		r.errs.add(at, BuildError{Reason: missingNode})
		return r.skipValue(first)
	}
	var fields []specField
	for r.in.More() {
		field, err := r.readField(s, at)
		if err != nil {
			return err
		}
		if foldSpelling(field.key) == "children" && s.Children == nil {
			continue // an empty list is the same as no key
		}
		fields = append(fields, field)
	}
	r.setFields(s, fields, at)
	_, err := r.in.Token() // the closing brace
	return err
}

func (r *specReader) readField(s *Spec, at *nodePath) (specField, error) {
	token, err := r.in.Token()
	if err != nil {
		return specField{}, err
	}
	field := specField{key: fmt.Sprint(token)}
	switch foldSpelling(field.key) {
	case "child":
		s.Child = new(Spec)
		err = r.readSpec(s.Child, at.child(decoratedChild))
	case "children":
		err = r.readChildren(s, at)
	default:
		err = r.in.Decode(&field.value)
	}
	return field, err
}

// skipValue passes over the rest of the value that begins with a token.
func (r *specReader) skipValue(token json.Token) error {
	depth := 0
	for {
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
		if depth <= 0 {
			return nil
		}
		var err error
		token, err = r.in.Token()
		if err != nil {
			return err
		}
	}
}

// readChildren reads a list of nodes, or one node in place of a list.
func (r *specReader) readChildren(s *Spec, at *nodePath) error {
	first, err := r.in.Token()
	switch {
	case err != nil:
		return err
	case first == json.Delim('{'):
		only := new(Spec)
		s.Children = []*Spec{only}
		return r.readSpecFrom(first, only, at.child(0))
	case first != json.Delim('['):
		r.errs.add(at, BuildError{Reason: "children must be a list"})
		return nil
	}
	for r.in.More() {
		child := new(Spec)
		if err := r.readSpec(child, at.child(len(s.Children))); err != nil {
			return err
		}
		s.Children = append(s.Children, child)
	}
	_, err = r.in.Token() // the closing bracket
	return err
}

// setFields sets a node's own keys. The type goes first, since it decides what the others mean.
func (r *specReader) setFields(s *Spec, fields []specField, at *nodePath) {
	k := setType(s, fields)
	known := k.traits().knownKeys()
	seen := map[string]bool{}
	for _, field := range fields {
		key, isKnown := standardKey(field, known)
		switch {
		case seen[key]:
			r.report(s, at, field.key, "the key '%s' is given twice", key)
		case field.isChildren(), key == "type" && s.Type != "": // set already
		case key == "$schema": // only for editors
		case isKnown:
			if err := s.setOrDefer(key, field.value); err != nil {
				r.report(s, at, field.key, "%s: %v", key, err)
			}
		case k == kindCustom:
			s.setParam(key, field.value)
		default:
			reason := fmt.Sprintf("%s has no key '%s'", s.Type, key)
			r.errs.add(at, BuildError{Reason: reason, Spec: s, Key: key, Unknown: key, Known: known})
		}
		seen[key] = true
	}
	for _, key := range k.traits().required {
		if !seen[key] && !slices.Contains(nameKeys, key) {
			r.report(s, at, "", "%s needs the key '%s'", s.Type, key)
		}
	}
}

// nameKeys are the keys whose values are names in a registry. Build reports a
// missing name, but it cannot tell a missing number from 0, so reading must.
var nameKeys = []string{"name", "cleanup"}

func (r *specReader) report(s *Spec, at *nodePath, key, format string, args ...any) {
	r.errs.add(at, BuildError{Reason: fmt.Sprintf(format, args...), Spec: s, Key: key})
}

// setType sets a spec's type from its fields, a built-in one in its standard spelling, and returns the kind.
func setType(s *Spec, fields []specField) kind {
	for _, field := range fields {
		if foldSpelling(field.key) == "type" {
			_ = s.set("type", field.value) // a bad type is reported with the other keys
			break
		}
	}
	k := kindOf(s.Type)
	if k != kindCustom {
		s.Type = k.traits().name
	}
	return k
}

// standardKey returns a field's key in its standard spelling. Any key that has none stays as it was written.
func standardKey(field specField, known []string) (key string, isKnown bool) {
	folded := foldSpelling(field.key)
	for _, key := range known {
		if foldSpelling(key) == folded {
			return key, true
		}
	}
	if field.isChildren() {
		return folded, false
	}
	return field.key, false
}
