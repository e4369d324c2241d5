package engine

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Factory makes a node from the ports that a [Spec] gives it. It is a value of
// [Registry.Leaves] or [Registry.GoTrees], made by [WithPorts] or [NoPorts].
type Factory[C any] struct {
	// build is given a spec that has its ports filled in. Its errors have no path yet.
	build func(*Spec) (Node[C], []BuildError)
}

// WithPorts returns a factory that reads a node's ports into a P, and calls build
// with it while the tree is built. P is a struct, and each exported field is a port:
//
//	type PlayPorts struct {
//		Clip   string        `port:",required"`
//		Length time.Duration `port:"ms"`
//		Loop   bool
//	}
//
// A port has its tag's name or else its field's, in any letter case. The tag "-"
// leaves a field out. A port that is not given is zero. Durations, booleans and
// numbers are read as those of built-in keys are, and all else as by [json.Unmarshal].
// If P has a method Validate() error, its error is a build error too.
func WithPorts[C, P any](build func(ports P) Node[C]) Factory[C] {
	if build == nil {
		return Factory[C]{}
	}
	return Factory[C]{build: func(s *Spec) (Node[C], []BuildError) {
		var ports P
		if errs := decodePorts(s, &ports); errs != nil {
			return Node[C]{}, errs
		}
		return build(ports), nil
	}}
}

// NoPorts returns a factory that gives the node, and takes no ports.
func NoPorts[C any](node Node[C]) Factory[C] {
	return WithPorts(func(struct{}) Node[C] { return node })
}

// portField is a field of a struct of ports.
type portField struct {
	name     string
	index    []int
	required bool
}

func portFields(ports reflect.Type) []portField {
	var fields []portField
	for _, field := range reflect.VisibleFields(ports) {
		name, option, _ := strings.Cut(field.Tag.Get("port"), ",")
		if !field.IsExported() || field.Anonymous || name == "-" {
			continue
		}
		name = cmp.Or(name, lowerFirstWord(field.Name))
		fields = append(fields, portField{name: name, index: field.Index, required: option == "required"})
	}
	return fields
}

// lowerFirstWord spells a field's name as a key: "MaxSpeed" as "maxSpeed", and "HP" as "hp".
func lowerFirstWord(name string) string {
	rest := strings.TrimLeft(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	return strings.ToLower(strings.TrimSuffix(name, rest)) + rest
}

// portDecoder reads one node's ports into a struct.
type portDecoder struct {
	spec   *Spec
	target reflect.Value
	fields []portField
	given  map[string]bool // by the field's name
	errs   []BuildError
}

func decodePorts[P any](s *Spec, ports *P) []BuildError {
	d := portDecoder{spec: s, target: reflect.ValueOf(ports).Elem(), given: map[string]bool{}}
	if d.target.Kind() != reflect.Struct {
		d.report("", "must have a struct for its ports, not %s", d.target.Type())
		return d.errs
	}
	d.fields = portFields(d.target.Type())
	for _, port := range slices.Sorted(maps.Keys(s.Ports)) {
		d.decode(port)
	}
	for _, field := range d.fields {
		if field.required && !d.given[field.name] {
			d.report("", "needs the port '%s'", field.name)
		}
	}
	validator, validates := any(ports).(interface{ Validate() error })
	if d.errs != nil || !validates {
		return d.errs
	}
	if err := validator.Validate(); err != nil {
		d.report("", "has bad ports: %v", err)
	}
	return d.errs
}

func (d *portDecoder) report(port, format string, args ...any) {
	reason := fmt.Sprintf("'%s' ", d.spec.Name) + fmt.Sprintf(format, args...)
	d.errs = append(d.errs, BuildError{Reason: reason, Spec: d.spec, Key: portsKey, Port: port})
}

func (d *portDecoder) decode(port string) {
	nth := slices.IndexFunc(d.fields, func(f portField) bool { return foldSpelling(f.name) == foldSpelling(port) })
	if nth < 0 {
		d.reportUnknown(port)
		return
	}
	field := d.fields[nth]
	if d.given[field.name] {
		d.report(port, "is given the port '%s' twice", field.name)
		return
	}
	d.given[field.name] = true
	value, err := d.target.FieldByIndexErr(field.index)
	if err == nil {
		err = decodePort(d.spec.Ports[port], value)
	}
	if err != nil {
		d.report(port, "has a bad port '%s': %v", port, err)
	}
}

func (d *portDecoder) reportUnknown(port string) {
	d.report(port, "has no port '%s'", port)
	unknown := &d.errs[len(d.errs)-1]
	unknown.Unknown = port
	for _, field := range d.fields {
		unknown.Known = append(unknown.Known, field.name)
	}
}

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
	default:
		return decodeStrictly(raw, into)
	}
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
