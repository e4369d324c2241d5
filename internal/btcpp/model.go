package btcpp

import (
	"slices"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
)

// model is an entry of a <TreeNodesModel>. Its tag is the kind of node, and its children are its ports.
type model struct{ *element }

func (m *model) isOfSubTree() bool { return m != nil && m.tag == "SubTree" }

// ports lists the ports that a dialect reads, each once.
func (m *model) ports(d dialect) []*element {
	var ports []*element
	seen := map[string]bool{"": true}
	for _, port := range m.children {
		isRead := !d.hasBlackboard() || slices.Contains([]string{"input_port", "output_port", "inout_port"}, port.tag)
		if name := port.value("name"); isRead && !seen[name] {
			seen[name] = true
			ports = append(ports, port)
		}
	}
	return ports
}

// defaultOf returns a port's default as an attribute, or nil.
func defaultOf(port *element, d dialect) *attribute {
	fallback := port.attribute("default")
	if fallback == nil || fallback.value == "" && d.hasBlackboard() {
		return nil
	}
	named := *fallback
	named.name = port.value("name")
	return &named
}

// cppTypes is the C++ types, as models write them, that the blackboard has rules for.
var cppTypes = map[string]blackboard.Type{
	"int":          intType,
	"unsigned":     unsignedType,
	"unsigned int": unsignedType,
	"double":       doubleType,
	"bool":         boolType,
	"string":       stringType,
	"std::string":  stringType,
}

// portType is the type of a port of the user's own node, as far as its model tells.
func (m *model) portType(name string) blackboard.Type {
	if m == nil {
		return blackboard.Foreign
	}
	for _, port := range m.children {
		if typ, known := cppTypes[port.value("type")]; known && port.value("name") == name {
			return typ
		}
	}
	return blackboard.Foreign
}
