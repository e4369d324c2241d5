package doc

import (
	"strings"

	"github.com/rehearse/rehearse/internal/source"
)

// Kind is the kind of a value.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// Value is a value of a document. A scalar keeps its text, so that numbers are read exactly.
type Value struct {
	Kind   Kind
	Text   string
	Quoted bool
	Items  []*Value
	Fields []Field
	Pos    source.Pos
}

// Field is an entry of a map.
type Field struct{ Key, Value *Value }

// Each returns a list's items. One item may stand in place of a list.
func (v *Value) Each() []*Value {
	switch {
	case v == nil:
		return nil
	case v.Kind == List:
		return v.Items
	}
	return []*Value{v}
}

// List is [Value.Each] for a list that may be left empty.
func (v *Value) List() []*Value {
	if v == nil || v.Kind == Null {
		return nil
	}
	return v.Each()
}

// Lookup returns the entry for one of rehearse's own keys, or the zero Field.
func (v *Value) Lookup(key string) Field {
	for _, field := range v.Fields {
		if source.Fold(field.Key.Text) == source.Fold(key) {
			return field
		}
	}
	return Field{}
}

// At returns the position of a character of a scalar, where the file shows the
// text as it is. Otherwise it returns the scalar's own position.
func (v *Value) At(characters int) source.Pos {
	pos := v.Pos
	if pos.File == nil {
		return pos
	}
	_, line := source.SplitAt(pos.File.Line(pos.Line), pos.Column-1)
	if v.Quoted && line != "" {
		line = line[1:] // the opening quote
		characters++
	}
	if strings.HasPrefix(line, v.Text) {
		pos.Column += characters
	}
	return pos
}

// Describe names a value in a message.
func (v *Value) Describe() string {
	switch v.Kind {
	case Scalar:
		return "'" + source.Brief(v.Text) + "'"
	case List:
		return "a list"
	case Map:
		return "a map"
	default:
		return "nothing"
	}
}

// Word makes a scalar that is written as it is, such as a number, a duration or a keyword.
func Word(text string) *Value { return &Value{Kind: Scalar, Text: text} }

// String makes a scalar that stays this text when it is read back.
func String(text string) *Value { return &Value{Kind: Scalar, Text: text, Quoted: true} }

// Strings makes a list of texts.
func Strings(texts []string) *Value {
	list := NewList()
	for _, text := range texts {
		list.Items = append(list.Items, String(text))
	}
	return list
}

// NewList makes a list.
func NewList(items ...*Value) *Value { return &Value{Kind: List, Items: items} }

// NewMap makes an empty map.
func NewMap() *Value { return &Value{Kind: Map} }

// Put adds an entry to a map, and returns the map.
func (v *Value) Put(key string, value *Value) *Value {
	v.Fields = append(v.Fields, Field{Key: String(key), Value: value})
	return v
}
