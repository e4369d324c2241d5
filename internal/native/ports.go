package native

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/shape"
)

const portsKey = "ports"

// addPorts shows a spec's Ports or Params, in the order of their names.
func addPorts(n *shape.Node, ports map[string]json.RawMessage) {
	for _, name := range slices.Sorted(maps.Keys(ports)) {
		port := shape.Port{Name: name, Value: literalOf(ports[name])}
		if port.Value != string(ports[name]) && json.Valid([]byte(port.Value)) {
			port.Type = shape.Quoted
		}
		n.Ports = append(n.Ports, port)
	}
}

// literalOf is a port's value as it is shown. A string loses its quotes.
func literalOf(value json.RawMessage) string {
	literal := string(value)
	_ = json.Unmarshal(value, &literal) // any other value stays as JSON
	return literal
}

var portReference = regexp.MustCompile(`^\{[^{}]+\}$`)

// refusedPortName matches the engine's reason for refusing a "{name}" that no port has replaced.
var refusedPortName = regexp.MustCompile(`got "\{[^{}]+\}"$`)

// namesPort reports whether a value, which may be nil, has a "{name}" anywhere in it.
func namesPort(v *doc.Value) bool {
	if v == nil {
		return false
	}
	inField := func(field doc.Field) bool { return namesPort(field.Value) }
	return portReference.MatchString(v.Text) ||
		slices.ContainsFunc(v.Items, namesPort) ||
		slices.ContainsFunc(v.Fields, inField)
}
