package engine

import (
	"bytes"
	"encoding"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"time"
)

// decodePort reads a port's value into a field of a struct of ports.
func decodePort(raw json.RawMessage, into reflect.Value) error {
	switch into.Addr().Interface().(type) {
	case json.Unmarshaler, encoding.TextUnmarshaler:
		return decodeStrictly(raw, into)
	}
	switch {
	case into.Kind() == reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return decodePort(raw, into.Elem())
	case isScalar(into.Type()):
		text, err := scalarText(raw)
		if err != nil {
			return err
		}
		return decodeScalar(text, into)
	case into.Kind() == reflect.Array, into.Kind() == reflect.Slice && holdsDurations(into.Type()):
		return decodeList(raw, into)
	case into.Kind() == reflect.Map && holdsDurations(into.Type()):
		return decodeMap(raw, into)
	default:
		return decodeStrictly(raw, into)
	}
}

// holdsDurations reports whether a type is a duration, or slices and maps by name that end in one.
// The json package would read those as nanoseconds.
func holdsDurations(t reflect.Type) bool {
	seen := map[reflect.Type]bool{} // a type may contain itself
	for !seen[t] && (t.Kind() == reflect.Slice || t.Kind() == reflect.Map && t.Key().Kind() == reflect.String) {
		seen[t] = true
		t = t.Elem()
	}
	return t == reflect.TypeFor[time.Duration]()
}

// decodeList reads a slice or an array. The json package would pad or cut a list to fit an array.
func decodeList(raw json.RawMessage, into reflect.Value) error {
	var items []json.RawMessage
	if err := json.Unmarshal(raw, &items); err != nil {
		return fmt.Errorf("want a list, got %.40s", raw)
	}
	if into.Kind() == reflect.Slice {
		into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	}
	if into.Len() != len(items) {
		return fmt.Errorf("want a list of %d, got %d", into.Len(), len(items))
	}
	for i, item := range items {
		if err := decodePort(item, into.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func decodeMap(raw json.RawMessage, into reflect.Value) error {
	entries, err := readPorts(raw)
	if err != nil {
		return err
	}
	into.Set(reflect.MakeMap(into.Type()))
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		value := reflect.New(into.Type().Elem()).Elem()
		if err := decodePort(entries[name], value); err != nil {
			return err
		}
		into.SetMapIndex(reflect.ValueOf(name).Convert(into.Type().Key()), value)
	}
	return nil
}

func decodeScalar(text string, into reflect.Value) error {
	switch {
	case into.Type() == reflect.TypeFor[time.Duration]():
		duration, err := readDuration(text)
		into.SetInt(int64(duration))
		return err
	case into.Kind() == reflect.Bool:
		flag, err := readFlag(text)
		into.SetBool(flag)
		return err
	case into.Kind() == reflect.String:
		into.SetString(text)
		return nil
	}
	if decodeNumber(text, into) {
		return nil
	}
	return fmt.Errorf("want a number that fits %s, got %q", into.Kind(), text)
}

// decodeNumber tries the text as JSON first, which keeps every digit of a large integer.
func decodeNumber(text string, into reflect.Value) bool {
	number, err := readNumber(text)
	if err != nil {
		return false
	}
	target := into.Addr().Interface()
	plain := strconv.FormatFloat(number, 'f', -1, 64)
	return json.Unmarshal([]byte(text), target) == nil || json.Unmarshal([]byte(plain), target) == nil
}

func decodeStrictly(raw json.RawMessage, into reflect.Value) error {
	in := json.NewDecoder(bytes.NewReader(raw))
	in.DisallowUnknownFields()
	return in.Decode(into.Addr().Interface())
}
