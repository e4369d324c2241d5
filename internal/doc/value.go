// Package doc reads YAML and JSON into one tree of values that remember their positions.
package doc

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/source"
)

// Limits on a document.
const (
	MaxNesting     = 2500    // a tree of the greatest depth takes 2,000
	MaxValues      = 600_000 // parsing these takes about 200 MiB
	MaxAliasValues = 1_000_000
	MaxAliasText   = source.MaxFileSize // in bytes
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

// Extensions are those of JSON and YAML files.
var Extensions = []string{".json", ".yaml", ".yml"}

// Parse reads a file as JSON if its name ends in .json, and as YAML otherwise.
// It returns nil if the file cannot be read at all.
func Parse(file *source.File, errs *source.Errors) *Value {
	switch {
	case strings.TrimSpace(file.Text) == "":
		errs.Addf(file.At(0), "the file is empty")
		return nil
	case countValues(file.Text) > MaxValues:
		errs.Addf(source.Pos{File: file}, "the file has more than the limit of %d values; split it", MaxValues)
		return nil
	case hasExtension(file, ".json"):
		return parseJSON(file, errs)
	case hasExtension(file, ".jsonc", ".json5"):
		// YAML would take some comments for part of a key or a value.
		if comment := findJSONComment(file); comment != nil {
			errs.Add(file.At(0), comment)
			return nil
		}
	}
	return parseYAML(file, errs)
}

func hasExtension(file *source.File, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(file.Name)))
}

// countValues goes by punctuation, as a parser takes hundreds of bytes for each
// value before it can be stopped. YAML's parser keeps comments too.
func countValues(text string) int {
	count := 0
	for _, mark := range []string{",", ":", "[", "{", "- ", "-\t", "-\n", "?", "#"} {
		count += strings.Count(text, mark)
	}
	return count
}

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
		line, characters = line[1:], characters+1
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

// fieldSet builds a map, and refuses a key that is given twice.
type fieldSet struct {
	of    *Value
	first map[string]*Value
}

func (s *fieldSet) add(field Field, errs *source.Errors) {
	if first := s.first[field.Key.Text]; first != nil {
		errs.Addf(field.Key.Pos, "the key %s is given twice; the first is on line %d", field.Key.Describe(), first.Pos.Line)
		return
	}
	if s.first == nil {
		s.first = map[string]*Value{}
	}
	s.first[field.Key.Text] = field.Key
	s.of.Fields = append(s.of.Fields, field)
}

const tooNested = "lists and maps are nested more than %d levels deep"
