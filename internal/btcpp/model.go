package btcpp

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/shape"
)

// model is an entry of a <TreeNodesModel>. Its tag is the kind of node, and its children are its ports.
type model struct{ *element }

func (m *model) isOfSubTree() bool { return m != nil && m.tag == "SubTree" }

// The tags of a model's ports that go one way.
const (
	inputPort  = "input_port"
	outputPort = "output_port"
)

// port returns the port of a name, or nil. The model may be nil.
func (m *model) port(name string) *element {
	if m == nil {
		return nil
	}
	for _, port := range m.children {
		if port.value("name") == name {
			return port
		}
	}
	return nil
}

func (m *model) portNames() []string {
	names := make([]string, len(m.children))
	for i, port := range m.children {
		names[i] = port.value("name")
	}
	return names
}

// description is the text inside a port of a model.
func (e *element) description() string {
	if len(e.attributes) == 0 {
		return ""
	}
	last := e.attributes[len(e.attributes)-1]
	text, _, _ := strings.Cut(last.pos.File.Text[last.raw.to:], "<")
	return text
}

// ports lists the ports that a dialect reads, each once.
func (m *model) ports(d dialect) []*element {
	var ports []*element
	seen := map[string]bool{"": true}
	for _, port := range m.children {
		isRead := !d.hasBlackboard() || slices.Contains([]string{inputPort, outputPort, "inout_port"}, port.tag)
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

// parsedTypes matches the C++ types of numbers and bools, as models write them.
var parsedTypes = regexp.MustCompile(`(?i)^(std::)?(bool|boolean|double|float|u?int\d*(_t)?|size_t|` +
	`((unsigned|long|short|int) ?)+|chrono::milliseconds)$`)

// showPort says what the model tells of a port that the user's own code reads. The model may be nil.
func (m *model) showPort(a attribute) shape.Port {
	shown := shape.Port{Name: a.name, Value: a.value, Direction: shape.MaybeOut}
	port := m.port(a.name)
	if port == nil {
		return shown
	}
	shown.Direction = shape.Out
	if port.tag == inputPort {
		shown.Direction = shape.In
	}
	if parsedTypes.MatchString(port.value("type")) {
		shown.Type = shape.Parsed
	}
	return shown
}
