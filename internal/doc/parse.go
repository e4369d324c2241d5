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

// countValues estimates the number of values from the punctuation. The limit must be checked before parsing,
// which takes hundreds of bytes for each value. Comments count too, as YAML's parser keeps them.
func countValues(text string) int {
	count := 0
	for _, mark := range []string{",", ":", "[", "{", "- ", "-\t", "-\n", "?", "#"} {
		count += strings.Count(text, mark)
	}
	return count
}

// fieldSet builds a map, and refuses a key that is given twice.
type fieldSet struct {
	into *Value
	keys map[string]*Value // by their text
}

func (s *fieldSet) add(field Field, errs *source.Errors) {
	if first := s.keys[field.Key.Text]; first != nil {
		const text = "the key %s is given twice; the first is on line %d"
		errs.Addf(field.Key.Pos, text, field.Key.Describe(), first.Pos.Line)
		return
	}
	if s.keys == nil {
		s.keys = map[string]*Value{}
	}
	s.keys[field.Key.Text] = field.Key
	s.into.Fields = append(s.into.Fields, field)
}

const tooNested = "lists and maps are nested more than %d levels deep"
