package engine

import (
	"bytes"
	"encoding/json"
	"strconv"
	"time"
)

// MarshalYAML lets a YAML library write the same keys and values as [Spec.MarshalJSON].
func (s Spec) MarshalYAML() (any, error) {
	_, err := s.MarshalJSON() // it refuses a missing child, and a spec inside itself
	if err != nil {
		return nil, err
	}
	return s.toYAML()
}

// yamlNode has a node's type and name written before its other keys.
type yamlNode struct {
	Type   string         `yaml:"type"`
	Name   string         `yaml:"name,omitempty"`
	Others map[string]any `yaml:",inline"`
}

// longestExactFloat is the longest duration whose milliseconds have at most 15 digits, which a float64 keeps.
const longestExactFloat = 1e15 * time.Nanosecond

func (s Spec) toYAML() (*yamlNode, error) {
	keys, err := s.ownYAMLKeys()
	if err != nil {
		return nil, err
	}
	if s.Child != nil {
		keys["child"], err = s.Child.toYAML()
	}
	children := make([]*yamlNode, len(s.Children))
	for i := 0; i < len(children) && err == nil; i++ {
		children[i], err = s.Children[i].toYAML()
	}
	if len(children) > 0 {
		keys["children"] = children
	}
	return &yamlNode{s.Type, s.Name, keys}, err
}

// ownYAMLKeys returns all keys but the type, the name and the children.
func (s Spec) ownYAMLKeys() (map[string]any, error) {
	s.Child, s.Children = nil, nil
	text, err := s.MarshalJSON()
	if err != nil {
		return nil, err
	}
	in := json.NewDecoder(bytes.NewReader(text))
	in.UseNumber()
	var keys map[string]any
	if err := in.Decode(&keys); err != nil {
		return nil, err
	}
	delete(keys, "type")
	delete(keys, "name")
	if kindOf(s.Type).needs("ms") && s.Duration.Abs() > longestExactFloat {
		keys["ms"] = s.Duration.String()
	}
	_, err = withGoNumbers(keys)
	return keys, err
}

// withGoNumbers replaces each json.Number in place, as a YAML library would write it as a string.
func withGoNumbers(value any) (_ any, err error) {
	switch value := value.(type) {
	case json.Number:
		return goNumber(value)
	case []any:
		for i := 0; i < len(value) && err == nil; i++ {
			value[i], err = withGoNumbers(value[i])
		}
	case map[string]any:
		for key := range value {
			value[key], err = withGoNumbers(value[key])
			if err != nil {
				break
			}
		}
	}
	return value, err
}

func goNumber(number json.Number) (any, error) {
	if signed, err := number.Int64(); err == nil {
		return signed, nil
	}
	if unsigned, err := strconv.ParseUint(number.String(), 10, 64); err == nil {
		return unsigned, nil
	}
	return number.Float64()
}
