package btcpp

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/source"
)

var tooDeep = fmt.Sprintf("the tree is more than %d levels deep", engine.MaxDepth)

// use is an element, checked against its type. A subtree's are shared by all its uses until the tree is expanded.
type use struct {
	*element
	id       string
	rule     *rule
	guessed  bool
	ports    []attribute // under version 4's names
	children []*use
	subtree  *definition
	defaults map[string]*attribute // from the subtree's model

	size, height int // once expanded
}

func (u *use) port(name string) *attribute { return (&element{attributes: u.ports}).attribute(name) }

// The states of a definition.
const (
	unchecked = iota
	checking
	checked
)

func (l *library) checkTree(d *definition, depth int) {
	if d.state == unchecked && len(d.element.children) > 0 {
		d.state = checking
		d.root = l.check(d.element.children[0], d, depth)
		d.state = checked
	}
}

var explicitTags = []string{"Action", "Condition", "Control", "Decorator", "SubTree"}

func (l *library) check(e *element, in *definition, depth int) *use {
	u := &use{element: e, id: e.tag, size: 1, height: 1, rule: actionRule}
	if l.gaveUp = l.gaveUp || l.Errs.Full(); l.gaveUp {
		return u
	}
	if l.gaveUp = depth > engine.MaxDepth; l.gaveUp {
		l.Errs.Addf(e.pos, "%s", tooDeep)
		return u
	}
	if renamed := oldNodes[e.tag]; renamed == "SubTree" {
		u.id = l.rename(e.pos, e.tag, renamed, in)
	}
	isSubTree := u.id == "SubTree"
	switch id := e.attribute("ID"); {
	case slices.Contains(explicitTags, u.id) && (id == nil || id.value == ""):
		l.Errs.Addf(e.pos, "<%s> needs an ID", e.tag)
		return u
	case slices.Contains(explicitTags, u.id):
		u.id = id.value
	case id != nil:
		l.Errs.Addf(id.pos, `<%s> cannot have an ID; its tag is its ID, and a label goes in name="..."`, e.tag)
	case in.version3 && l.trees[u.id] != nil && len(e.children) == 0:
		isSubTree = true
	}
	if isSubTree {
		l.subTree(u, depth)
	} else {
		l.classify(u, in)
	}
	l.readPorts(u, in)
	for _, child := range e.children {
		u.children = append(u.children, l.check(child, in, depth+1))
	}
	l.checkSiblings(u, in)
	for _, child := range u.below() {
		u.size, u.height = min(u.size+child.size, engine.MaxNodes+1), max(u.height, child.height+1)
	}
	return u
}

func (u *use) below() []*use {
	if u.subtree != nil && u.subtree.root != nil {
		return []*use{u.subtree.root}
	}
	return u.children
}

func (l *library) rename(pos source.Pos, old, now string, in *definition) string {
	if !in.version3 {
		l.Errs.Addf(pos, "'%s' is version 3's name, and this is a version 4 file: write '%s'", old, now)
	}
	return now
}

func (l *library) subTree(u *use, depth int) {
	u.rule = subTreeRule
	switch target := l.trees[u.id]; {
	case len(u.element.children) > 0:
		l.Errs.Addf(u.pos, "<SubTree> cannot have children")
	case target == nil:
		l.Errs.Unknownf(u.pos, u.id, l.treeIDs, "no subtree '%s'", source.Printable(u.id))
	case target.state == checking:
		l.Errs.Addf(u.pos, "subtree '%s' contains itself", u.id)
	default:
		u.subtree = target
		l.checkTree(target, depth+1)
	}
}

func (l *library) classify(u *use, in *definition) {
	if renamed := oldNodes[u.id]; renamed != "" {
		u.id = l.rename(u.pos, u.id, renamed, in)
	}
	declared, children := u.tag, len(u.element.children)
	if model := l.models[u.id]; model != nil && model.tag != "SubTree" {
		declared = model.tag
	}
	stand, stands := l.ActsAs[u.id]
	switch {
	case stands && catalog[stand.Node.Text] != nil:
		u.rule = catalog[stand.Node.Text].standIn()
	case stands: // reported with the options
		return
	case catalog[u.id] != nil:
		u.rule = catalog[u.id]
	case refused[u.id] != "":
		l.Errs.Addf(u.pos, "%s is not supported: %s", u.id, refused[u.id])
		return
	case children == 0 && (declared == "Control" || declared == "Decorator"):
		l.Errs.Addf(u.pos, "%s is a %s, and has no child", u.id, strings.ToLower(declared))
	case children == 0 && (declared == "Condition" || u.id == "ScriptCondition" || u.id == "WasEntryUpdated"):
		u.rule = conditionRule
	case children == 0:
		u.guessed = declared != "Action"
	case declared == "Action" || declared == "Condition":
	default:
		l.unknownParent(u)
		return
	}
	switch {
	case u.rule.role == leaf && children > 0:
		l.Errs.Addf(u.pos, "%s is a leaf, and cannot have children", u.id)
	case u.rule.role == decorator && children != 1:
		l.Errs.Addf(u.pos, "%s needs exactly one child, and has %d", u.id, children)
	case u.rule.role == control && children == 0:
		l.Errs.Addf(u.pos, "%s needs at least one child", u.id)
	case u.rule.op == opTryCatch && children < 2:
		l.Errs.Addf(u.pos, "%s needs at least two children: the last is its handler", u.id)
	}
}

func (l *library) unknownParent(u *use) {
	guess := "Sequence"
	if len(u.element.children) == 1 {
		guess = "GoalUpdater"
	}
	u.rule = catalog[guess].standIn()
	hint := ""
	if !l.Guess || !l.Warnings.Full() {
		hint = source.Suggest(u.id, catalogNames())
	}
	if u.guessed = true; l.Guess {
		l.Warnings.Addf(u.pos, "the rule of %s is not known, so it is taken to act as a %s%s", u.id, guess, hint)
	} else {
		l.Errs.Addf(u.pos, "the rule of %s is not known%s\nif it is your own node, say which known one it acts as, as in btcpp: {acts_as: {%s: %s}}",
			u.id, hint, u.id, guess)
	}
}

func (l *library) readPorts(u *use, in *definition) {
	names := []string{"name"}
	for _, port := range u.rule.ports {
		names = append(names, port.name)
	}
	for _, a := range u.attributes {
		renamed := oldPorts[a.name]
		if u.rule.op == opParallel && slices.Contains(names, renamed) || u.rule == subTreeRule && renamed == "_autoremap" && in.version3 {
			a.name = l.rename(a.pos, a.name, renamed, in)
		}
		switch {
		case slices.Contains(scriptAttributes, a.name) && strings.TrimSpace(a.value) != "":
			l.Errs.Addf(a.pos, "%s is not supported: %s", a.name, needsScripts)
		case a.name == "ID" || a.name == "name" || a.name[0] == '_' && a.name != "_autoremap":
		case !slices.Contains(names, a.name) && !u.rule.showsAnyAttributes && a.name[0] != '_':
			l.Errs.Unknownf(a.pos, a.name, func() []string { return names }, "%s has no port '%s'", u.id, source.Brief(a.name))
		default:
			// In version 3 a plain SubTree ties its ports to keys, without braces.
			if in.version3 && u.rule == subTreeRule && u.tag != "SubTreePlus" && a.name[0] != '_' && strings.IndexFunc(a.value, unicode.IsLetter) == 0 {
				a.value = "{" + a.value + "}"
			}
			u.ports = append(u.ports, a)
		}
	}
	for _, port := range u.rule.ports {
		if given, ok := l.ActsAs[u.id].Ports[port.name]; ok {
			u.ports = slices.DeleteFunc(u.ports, func(a attribute) bool { return a.name == port.name })
			u.ports = append(u.ports, attribute{port.name, given.Text, given.Pos})
		}
		if a := u.port(port.name); a != nil && keyOf(*a) == "" {
			if _, err := port.kind.read(a.value); err != nil {
				l.Errs.Addf(a.pos, "%s of %s: %v", port.name, u.id, err)
			} else if u.rule.op == opPersistent {
				l.Errs.Addf(a.pos, "%s of %s must be a {key}, as the node keeps its position there", port.name, u.id)
			}
		}
	}
	if u.rule == subTreeRule {
		l.checkSubTreePorts(u)
	}
}

// checkSubTreePorts applies the defaults of a subtree's model.
func (l *library) checkSubTreePorts(u *use) {
	if a := u.port("_autoremap"); a != nil {
		if _, err := flag.read(a.value); err != nil {
			l.Errs.Addf(a.pos, "_autoremap: %v", err)
		}
	}
	model := l.models[u.id]
	if model == nil || model.tag != "SubTree" || u.autoremaps() {
		return
	}
	u.defaults = model.defaults
	for _, name := range model.required {
		if u.port(name) == nil {
			l.Errs.Addf(u.pos, "subtree '%s' needs the port '%s', as its model gives no default", u.id, source.Brief(name))
			return
		}
	}
}

func (u *use) autoremaps() bool {
	if a := u.port("_autoremap"); a != nil {
		on, _ := flag.read(a.value)
		return on != 0
	}
	return false
}

func (l *library) checkSiblings(u *use, in *definition) {
	names, async := map[string]bool{}, 0
	for _, child := range u.children {
		if name := child.value("name"); child.rule == subTreeRule && name != "" {
			if names[name] {
				l.Errs.Addf(child.pos, "two sibling subtrees are named '%s'", source.Printable(name))
			}
			names[name] = true
		}
		if u.id != "ReactiveSequence" {
			continue
		}
		if child.id == "AsyncSequence" {
			if async++; async > 1 {
				l.Errs.Addf(child.pos, "a ReactiveSequence cannot have two AsyncSequence children")
			}
		}
		if !in.version3 && child.tag != "SubTree" && slices.Contains(explicitTags, child.tag) {
			l.Warnings.Addf(child.pos, "BehaviorTree.CPP 4.10 refuses the explicit form directly in a ReactiveSequence; write <%s/>", child.id)
		}
	}
}
