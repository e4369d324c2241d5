package btcpp

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/btcpp/script"
	"github.com/rehearse/rehearse/internal/source"
)

// readAttributes sorts a use's attributes into ports and scripts, and checks them.
func (l *library) readAttributes(u *use, in *definition) {
	for _, a := range u.attributes {
		_, isHook := hookNamed(a.name)
		switch a.name = l.currentName(u, a, in); {
		case isHook:
			l.readHook(u, a)
		case a.name == "ID" || a.name == "name":
		case a.name[0] == '_':
			l.readFlag(u, a)
		default:
			l.readPort(u, a, in)
		}
	}
	l.keepOldThreshold(u)
	for _, spec := range u.typ.ports {
		if given, has := l.ActsAs[u.id].Ports[spec.name]; has {
			if written := u.port(spec.name); written != nil {
				u.overridden = append(u.overridden, *written)
			}
			u.ports = slices.DeleteFunc(u.ports, func(a attribute) bool { return a.name == spec.name })
			u.ports = append(u.ports, attribute{name: spec.name, value: given.Text, pos: given.Pos})
		}
		l.checkPort(u, spec)
	}
	if u.typ == subTreeType {
		l.checkSubTreePorts(u)
	}
}

func (l *library) readFlag(u *use, a attribute) {
	if l.isSubTreeFlag(a.name) {
		u.ports = append(u.ports, a)
	}
	if a.name == noLintAttribute && l.version == Version3 && u.typ != subTreeType {
		l.refuse(a.pos, "write <!-- nolint: %s --> above the node, in place of %s", source.Brief(a.value), a.name)
	}
}

const noLintAttribute = "_nolint"

// The flags of a subtree.
const (
	autoremapFlag    = "_autoremap"
	oldAutoremapFlag = "__autoremap"
	sharedBoardFlag  = "__shared_blackboard"
)

func (l *library) isSubTreeFlag(name string) bool {
	if l.version == Version3 {
		return name == oldAutoremapFlag || name == sharedBoardFlag
	}
	return name == autoremapFlag
}

var oldThresholds = map[string]string{"success_threshold": "success_count", "failure_threshold": "failure_count"}

// currentName is the name that the dialect has for an attribute of an earlier version.
func (l *library) currentName(u *use, a attribute, in *definition) string {
	isOldFlag := u.typ == subTreeType && (a.name == oldAutoremapFlag || a.name == sharedBoardFlag)
	switch {
	case u.typ.rule == parallel{} && oldThresholds[a.name] != "":
		l.noteOldName(a.pos, a.name, oldThresholds[a.name], in)
		return oldThresholds[a.name]
	case u.typ.rule == parallelVersion3{} && a.name == "threshold":
		l.refuse(a.pos, "'threshold' is an early name of 'success_threshold'")
		return "success_threshold"
	case isOldFlag && l.version == NoVersion && in.document.isVersion3():
		return autoremapFlag
	case isOldFlag && l.version == Version4:
		l.Warnings.Addf(a.pos, "version 4 ignores %s; its flag is %s", a.name, autoremapFlag)
	}
	return a.name
}

// keepOldThreshold gives a Parallel with 'threshold' its rule of that time: it fails only once it cannot succeed.
func (l *library) keepOldThreshold(u *use) {
	old := u.attribute("threshold")
	if u.typ.rule == (parallelVersion3{}) && old != nil && u.port("failure_threshold") == nil {
		u.ports = append(u.ports, attribute{name: "failure_threshold", value: "0", pos: old.pos})
	}
}

func (l *library) readHook(u *use, a attribute) {
	isEmpty := strings.TrimSpace(a.value) == ""
	switch {
	case isEmpty:
		l.refuseInVersion4(a.pos, "%s is empty, and is passed over", a.name)
	case l.version == Version3:
		l.Errs.Addf(a.pos, "%s needs 'version: 4': version 3 has no scripts", a.name)
	case l.version == NoVersion:
		l.Errs.Addf(a.pos, "%s is not supported: %s", a.name, needsVersion4)
	default:
		l.parseCode(u, a)
	}
}

func (l *library) parseCode(u *use, a attribute) {
	parsed, err := script.Parse(a.value)
	if err != nil {
		l.Errs.Addf(a.at(err.Offset), "cannot read the script in %s: %v", a.name, err)
		return
	}
	if u.code == nil {
		u.code = map[string]*code{}
	}
	u.code[a.name] = &code{attribute: a, script: parsed, uses: parsed.Uses(l.Enums)}
}

func (l *library) readPort(u *use, a attribute, in *definition) {
	if !u.typ.hasOtherPorts && !slices.Contains(u.typ.portNames(), a.name) {
		l.reportUnknownPort(u, a)
		return
	}
	// Without a version, a plain SubTree of version 3 is read as version 4 would write it.
	isPlainSubTree := u.typ == subTreeType && u.tag != "SubTreePlus"
	isOldRemapping := l.version == NoVersion && in.document.isVersion3() && isPlainSubTree
	if isOldRemapping && strings.IndexFunc(a.value, unicode.IsLetter) == 0 {
		a.value = "{" + a.value + "}"
	}
	u.ports = append(u.ports, a)
}

func (l *library) reportUnknownPort(u *use, a attribute) {
	names := append([]string{"name"}, u.typ.portNames()...)
	if u.typ.rule == (roundRobin{}) && a.name == "wrap_around" {
		const text = "RoundRobin has no port 'wrap_around' on %s, where it always wraps; only 'nav2: lyrical' has it"
		l.Errs.Addf(a.pos, text, l.nav2)
		return
	}
	if l.mayBeOwn(u, u.typ) {
		const text = "%s has no port '%s'%s\nif it is your own node, say under 'acts_as' which known one it acts as"
		l.Errs.Addf(a.pos, text, u.id, source.Brief(a.name), source.Suggest(a.name, names))
		return
	}
	l.Errs.Unknownf(a.pos, a.name, func() []string { return names }, "%s has no port '%s'", u.id, source.Brief(a.name))
}

// checkPort checks what a use gives to a port that its type's rule uses.
func (l *library) checkPort(u *use, spec portSpec) {
	a := u.port(spec.name)
	loop, isLoop := u.typ.rule.(queueLoop)
	isQueue := isLoop && spec.name == "queue"
	switch {
	case a == nil && (spec.isScript() || spec.content == watchedKey || isQueue):
		l.Errs.Addf(u.pos, "%s needs the port %s", u.id, spec.name)
	case a == nil || l.keyOf(*a) != "":
	case spec.isScript() && a.value != "":
		l.parseCode(u, *a)
	case isQueue:
		if err := loop.checkItems(a.value); err != nil {
			l.Errs.Addf(a.pos, "queue of %s: %v", u.id, err)
		}
	default:
		l.checkLiteral(u, spec, *a)
	}
}

func (l *library) checkLiteral(u *use, spec portSpec, a attribute) {
	switch _, err := l.readNumber(spec.typ, a.value); {
	case err != nil && l.version == Version3: // it does not look before the tick
		l.Warnings.Addf(a.pos, "%s of %s: %v", spec.name, u.id, err)
	case err != nil:
		l.Errs.Addf(a.pos, "%s of %s: %v", spec.name, u.id, err)
	case spec.content == inputAndOutput:
		l.lenient().Addf(a.pos, "%s of %s must be a {key}, as the node keeps its position there", spec.name, u.id)
	}
}

// readNumber reads a literal for a port of some type. It gives 0 for a type that is not numeric.
func (d dialect) readNumber(typ blackboard.Type, text string) (float64, error) {
	if !typ.IsStrict() || typ == stringType {
		return 0, nil
	}
	if d.version == NoVersion && typ == doubleType {
		return readRate(text)
	}
	value, err := d.parse(text, typ)
	if err != nil {
		return 0, fmt.Errorf("want %s, got '%s'", wanted[typ], source.Printable(text))
	}
	return value.Number(), nil
}

func (d dialect) parse(text string, typ blackboard.Type) (blackboard.Value, error) {
	if d.version == Version3 {
		return blackboard.ParseVersion3(text, typ)
	}
	return blackboard.Parse(text, typ)
}

var wanted = map[blackboard.Type]string{
	intType:         "a whole number from -2147483648 to 2147483647",
	unsignedType:    "a whole number from 0 to 4294967295",
	blackboard.Long: "a whole number",
	doubleType:      "a number",
	boolType:        "true or false",
}

// checkSubTreePorts checks a subtree's flags, and applies the defaults of its model.
func (l *library) checkSubTreePorts(u *use) {
	for _, a := range u.ports {
		if _, err := l.readNumber(boolType, a.value); err != nil && l.isSubTreeFlag(a.name) {
			l.Errs.Addf(a.pos, "%s: %v", a.name, err)
		}
	}
	model := l.models[u.id]
	if !model.isOfSubTree() || u.isOn(autoremapFlag) || l.version == Version3 {
		return
	}
	var missing []string
	for _, port := range model.ports(l.dialect) {
		name := port.value("name")
		switch fallback := defaultOf(port, l.dialect); {
		case name[0] == '_' && l.hasBlackboard():
			l.refuse(port.pos, "a model cannot have a port named '%s'", source.Brief(name))
		case u.port(name) != nil:
		case fallback != nil:
			u.defaults = append(u.defaults, *fallback)
		default:
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		const text = "subtree '%s' needs the port '%s', as its model gives no default"
		l.refuse(u.pos, text, u.id, source.Brief(missing[0]))
	}
}

// isOn reports whether a flag is given and true.
func (u *use) isOn(flag string) bool {
	a := u.port(flag)
	if a == nil {
		return false
	}
	on, _ := blackboard.Parse(a.value, boolType)
	return on == blackboard.OfBool(true)
}
