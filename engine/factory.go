package engine

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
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
// numbers are read as those of built-in keys are, as are the durations in slices and
// maps. An array needs a list of its own length. All else is read as by [json.Unmarshal].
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
	name   string
	index  []int
	option string // what its tag has after the comma
}

const requiredOption = "required"

func portFields(ports reflect.Type) []portField {
	var fields []portField
	for _, field := range reflect.VisibleFields(ports) {
		name, option, _ := strings.Cut(field.Tag.Get("port"), ",")
		if !field.IsExported() || field.Anonymous || name == "-" {
			continue
		}
		name = cmp.Or(name, lowerFirstWord(field.Name))
		fields = append(fields, portField{name: name, index: field.Index, option: option})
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
	d.checkFields()
	for _, port := range slices.Sorted(maps.Keys(s.Ports)) {
		d.decode(port)
	}
	for _, field := range d.fields {
		if field.option == requiredOption && !d.given[field.name] {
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

// checkFields reports the mistakes in the struct itself.
func (d *portDecoder) checkFields() {
	for nth, field := range d.fields {
		if field.option != "" && field.option != requiredOption {
			d.report("", "tags its port '%s' as '%s': the only option is 'required'", field.name, field.option)
		}
		if d.fieldOf(field.name) != nth {
			d.report("", "has two fields for the port '%s'", field.name)
		}
	}
}

// fieldOf returns the number of the first field for a port, or -1.
func (d *portDecoder) fieldOf(port string) int {
	return slices.IndexFunc(d.fields, func(f portField) bool { return foldSpelling(f.name) == foldSpelling(port) })
}

func (d *portDecoder) decode(port string) {
	nth := d.fieldOf(port)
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
