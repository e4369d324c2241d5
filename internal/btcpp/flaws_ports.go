package btcpp

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/source"
)

// checkPorts holds a node's ports against its rule and, if it is the user's own, its model.
func (in *inspection) checkPorts(i int) {
	u := in.uses[i]
	for _, p := range in.nodes[i].ports {
		if a := u.port(p.name); a != nil && p.isKnown() && p.isNumeric() {
			in.checkLiteral(i, *a, p.typ)
		}
	}
	model := in.modelOf(i)
	if model == nil {
		return
	}
	for _, a := range u.ports {
		if port := model.port(a.name); port != nil {
			in.checkValue(i, a, port)
		} else if a.name[0] != '_' {
			const text = "the model of %s has no port '%s'%s"
			hint := source.Suggest(a.name, model.portNames())
			flaw := in.add(lintrule.UnknownPort, i, a.pos, text, u.id, source.Brief(a.name), hint)
			flaw.IsHint = len(model.children) == 0 // many a model only says what kind of node it is
		}
	}
	in.checkGiven(i, model)
}

// modelOf returns the model of one of the user's own nodes, or nil.
func (in *inspection) modelOf(i int) *model {
	u := in.uses[i]
	if model := in.models[u.id]; u.typ.hasOtherPorts && u.typ != subTreeType && !model.isOfSubTree() {
		return model
	}
	return nil
}

func (in *inspection) checkValue(i int, a attribute, port *element) {
	if in.leafKeyOf(a) != "" || strings.TrimSpace(a.value) == "" || a.value == "=" {
		return
	}
	switch typ, isKnown := literalTypes[plainTypeName(port.value("type"))]; {
	case port.tag == outputPort && in.version == Version4:
		const text = `%s of %s is an output, and cannot be written without braces; write %s="{%s}"`
		in.add(lintrule.BadLiteral, i, a.pos, text, a.name, in.uses[i].id, a.name, source.Brief(a.value))
	case port.tag == inputPort && isKnown && !in.isEnum(a.value):
		in.checkLiteral(i, a, typ)
	}
}

func (in *inspection) isEnum(text string) bool {
	_, is := in.enums[text]
	return is
}

// checkLiteral finds a literal that is not of a type, or of which the library reads only the beginning.
func (in *inspection) checkLiteral(i int, a attribute, typ blackboard.Type) {
	id := in.uses[i].id
	value, err := in.parse(a.value, typ)
	if err != nil {
		const text = "%s of %s must be %s, and is '%s'"
		flaw := in.add(lintrule.BadLiteral, i, a.pos, text, a.name, id, wanted[typ], source.Brief(a.value))
		flaw.IsHint = in.version == Version4 && typ != boolType && enumName.MatchString(a.value) // it may be an enum
		return
	}
	whole, err := strconv.ParseFloat(strings.TrimSpace(a.value), 64)
	isHarmless := typ == doubleType && harmlessTail.MatchString(a.value)
	if typ != boolType && !isHarmless && (err != nil || typ != doubleType && whole != value.Number()) {
		const text = "%s of %s is '%s', which runs as %s"
		runsAs := writeNumber(typ, value.Number())
		in.add(lintrule.BadLiteral, i, a.pos, text, a.name, id, source.Brief(a.value), runsAs)
	}
}

// harmlessTail matches a real as C++ code writes a float.
var harmlessTail = regexp.MustCompile(`^-?\d*\.\d*[fF]$`)

// literalTypes has, for the names that models give to types, a type that reads the same literals or more.
var literalTypes = map[string]blackboard.Type{
	"bool": boolType, "boolean": boolType,
	"float": doubleType, "double": doubleType,
	"int": intType, "short": intType, "int8": intType, "int16": intType, "int32": intType,
	"unsigned": unsignedType, "unsigned int": unsignedType, "unsigned short": unsignedType,
	"uint8": unsignedType, "uint16": unsignedType, "uint32": unsignedType,
	"long": blackboard.Long, "int64": blackboard.Long, "chrono::milliseconds": blackboard.Long,
}

func plainTypeName(name string) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(name), "std::"), "_t")
}

// checkGiven finds the inputs that have neither a value nor a default.
func (in *inspection) checkGiven(i int, m *model) {
	u := in.uses[i]
	isGiven := func(port *element) bool { return port.tag == inputPort && u.attribute(port.value("name")) != nil }
	// Nav2's model has no default for many a port that its code can do without, given another.
	mayBeContent := in.isNav2s(m) && slices.ContainsFunc(m.children, isGiven)
	for _, port := range m.children {
		name := port.value("name")
		if port.tag == inputPort && name != "" && port.attribute("default") == nil && !isGiven(port) {
			flaw := in.add(lintrule.MissingPort, i, u.pos, "%s is not given its port '%s'", u.id, source.Brief(name))
			flaw.IsHint = mayBeContent || seemsOptional(port)
		}
	}
}

// isNav2s reports whether a model is in the same file as those of Nav2's controls.
func (in *inspection) isNav2s(m *model) bool {
	pipeline := in.models["PipelineSequence"]
	return pipeline != nil && pipeline.pos.File == m.pos.File
}

// A model cannot say that a port is optional, so its description does.
var saysOptional = regexp.MustCompile(`(?i)optional|default|\bif (not|un|empty|omitted|given|set|provided|specified)`)

// rosFallbacks is the ports for which Nav2's and BehaviorTree.ROS2's base classes fall back on a setting.
var rosFallbacks = []string{"action_name", "server_name", "server_timeout", "service_name", "topic_name"}

func seemsOptional(port *element) bool {
	return slices.Contains(rosFallbacks, port.value("name")) || saysOptional.MatchString(port.description())
}
