package engine

import (
	"encoding/json"
	"errors"
	"fmt"
)

// UnmarshalYAML lets a YAML library, such as go.yaml.in/yaml, read the same keys
// and values as [Spec.UnmarshalJSON]. Maps inside Params have their keys sorted.
func (s *Spec) UnmarshalYAML(decode func(any) error) error {
	if listsGoFields(decode) {
		type goFields Spec
		return decode((*goFields)(s))
	}
	var root yamlValue
	if err := root.UnmarshalYAML(decode); err != nil {
		return err
	}
	renameDurations(root.asJSON)
	text, err := json.Marshal(root.asJSON)
	if err != nil {
		return fmt.Errorf("engine: the tree cannot be read: %w", err)
	}
	return s.UnmarshalJSON(text)
}

// listsGoFields recognises what a YAML library writes for a Spec: every Go field by its name.
func listsGoFields(decode func(any) error) bool {
	var keys map[string]*unreadYAML
	_ = decode(&keys) // the reading that follows reports any error
	for _, field := range []string{"child", "children", "duration", "haltfirst", "params"} {
		if _, listed := keys[field]; !listed {
			return false
		}
	}
	return true
}

// renameDurations lets a timed node give its time under the name of the Go field, as stored trees may.
// A bare number there is in nanoseconds, as a time.Duration is.
func renameDurations(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			renameDurations(item)
		}
	case map[string]any:
		renameDurations(value["child"])
		renameDurations(value["children"])
		nodeType, _ := value["type"].(string)
		duration := value["duration"]
		if duration == nil || value["ms"] != nil || !kindOf(nodeType).traits().takes("ms") {
			return
		}
		if number, isNumber := duration.(json.RawMessage); isNumber {
			duration = string(number) + "ns"
		}
		value["ms"] = duration
		delete(value, "duration")
	}
}

// unreadYAML stands for a value that is passed over.
type unreadYAML struct{}

func (*unreadYAML) UnmarshalYAML(func(any) error) error { return nil }

// yamlValue is any YAML value. A scalar keeps its text, so the name 007 does not
// become 7, nor 010 milliseconds 8. A null is a nil *yamlValue.
type yamlValue struct{ asJSON any }

// UnmarshalYAML tries each kind of value in turn. A wrong kind fails before
// anything below it is decoded, so the cost is linear.
func (v *yamlValue) UnmarshalYAML(decode func(any) error) error {
	var text string
	if err := decode(&text); err == nil {
		return v.readScalar(text, decode)
	}
	var items []*yamlValue
	err := decode(&items)
	if items == nil {
		return v.readMap(decode)
	}
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item.orNil()
	}
	v.asJSON = list
	return err
}

// readScalar keeps a number or a boolean as one only if JSON spells it the same way.
func (v *yamlValue) readScalar(text string, decode func(any) error) error {
	var resolved any
	err := decode(&resolved)
	_, isString := resolved.(string)
	switch {
	case resolved == nil && text == "": // yaml v2 passes on a null that is spelt Null; asJSON stays nil
	case !isString && json.Valid([]byte(text)):
		v.asJSON = json.RawMessage(text)
	default:
		v.asJSON = text
	}
	return err
}

func (v *yamlValue) readMap(decode func(any) error) error {
	var entries map[string]*yamlValue
	if err := decode(&entries); err != nil {
		return err
	}
	if hasNullKey(decode) {
		return errors.New("engine: YAML reads a key as null; put it in quotes")
	}
	object := make(map[string]any, len(entries))
	for key, entry := range entries {
		object[key] = entry.orNil()
	}
	v.asJSON = object
	return nil
}

// hasNullKey finds the one key that is silently left out of a map of strings.
func hasNullKey(decode func(any) error) bool {
	var keys map[any]*unreadYAML
	_ = decode(&keys) // keys such as 7 and 007 clash only here
	_, found := keys[nil]
	return found
}

func (v *yamlValue) orNil() any {
	if v == nil {
		return nil
	}
	return v.asJSON
}
