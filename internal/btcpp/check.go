package btcpp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/source"
)

// use is an element, checked against its type. A subtree's are shared by all its uses until the tree is expanded.
type use struct {
	*element
	id         string
	typ        *nodeType
	guessed    bool             // its type is
	ports      []attribute      // under the names that its type has for them
	overridden []attribute      // as written, of the ports that 'acts_as' sets
	code       map[string]*code // by attribute
	children   []*use

	subtree  *definition
	defaults []attribute // from the subtree's model, for the ports that are left out

	size, height int // once expanded
}

func (u *use) port(name string) *attribute { return attributeNamed(u.ports, name) }

// below is the use's children, or its subtree's root.
func (u *use) below() []*use {
	if u.subtree != nil && u.subtree.root != nil {
		return []*use{u.subtree.root}
	}
	return u.children
}

type checkState uint8

const (
	unchecked checkState = iota
	checking
	checked
)

// checkTrees checks the main tree with its subtrees, and then the others.
func (l *library) checkTrees(main *definition, file *document) {
	if main != nil {
		l.checkTree(main, 1)
	}
	// The files that only an unused tree leads to are not checked.
	for _, d := range l.order {
		if l.hasBlackboard() {
			l.checkUnused(d, d.document == file)
		} else {
			l.checkTree(d, 1)
		}
	}
}

// checkUnused makes warnings of the mistakes in a tree that does not run. It passes over
// those in another file, since that is a library of which any one tree uses a part.
func (l *library) checkUnused(d *definition, warns bool) {
	errs := l.Errs
	warnings := l.Warnings
	l.Errs = new(source.Errors)
	l.Warnings = new(source.Errors)
	l.inUnusedTree = true
	l.checkTree(d, 1)
	for _, mistake := range *l.Errs {
		if warns {
			warnings.Addf(mistake.Pos, "in the unused tree '%s': %s", source.Printable(d.id), mistake.Message)
		}
	}
	l.Errs = errs
	l.Warnings = warnings
}

func (l *library) checkTree(d *definition, depth int) {
	if d.state != unchecked {
		return
	}
	d.state = checking
	d.subTreeNames = map[string]bool{}
	l.checkID(d)
	children := d.element.children
	if len(children) != 1 {
		l.Errs.Addf(d.element.pos, "<BehaviorTree> needs exactly one child, and has %d", len(children))
	}
	if len(children) > 0 {
		d.root = l.check(children[0], d, depth)
	}
	d.state = checked
}

func (l *library) checkID(d *definition) {
	switch pos := d.element.pos; {
	case l.version == Version3:
	case d.id == "" && len(d.document.root.children) > 1:
		l.refuse(pos, "<BehaviorTree> needs an ID, unless it is all that <root> holds")
	case l.catalog[d.id] != nil || l.whyRefused(d.id) != "":
		l.refuse(pos, "a tree cannot have the ID '%s', which is a node's", d.id)
	case strings.ContainsAny(d.id, " \t\n<>&\"'/\\:*?|."):
		l.refuseOddID(pos)
	case d.id == "Root":
		l.refuseInVersion4(pos, "a tree cannot have the ID 'Root'")
	}
}

// refuseOddID only hints for a bare tree, whose release is not known: many accept such IDs, and many trees have them.
func (l *library) refuseOddID(pos source.Pos) {
	const text = `a tree's ID cannot have white space or any of < > & " ' / \ : * ? | .`
	if l.Guess {
		l.Warnings.Warnf(lintrule.OddTreeID, pos, wouldNotLoad, text, l.libraryName())
	} else {
		l.refuse(pos, text)
	}
}

func (l *library) check(e *element, in *definition, depth int) *use {
	u := &use{element: e, id: e.tag, typ: actionType, size: 1, height: 1}
	l.gaveUp = l.gaveUp || l.Errs.Full()
	if l.gaveUp {
		return u
	}
	if depth > engine.MaxDepth {
		l.gaveUp = true
		l.Errs.Addf(e.pos, "%s", tooDeep)
		return u
	}
	l.readRemaps(u)
	if !l.readID(u, in) {
		return u
	}
	if l.isSubTree(u, in) {
		l.checkSubTree(u, in, depth)
	} else {
		l.classify(u, in)
	}
	l.readAttributes(u, in)
	for _, child := range u.element.children {
		if u.typ.role != leaf || l.version != Version3 {
			u.children = append(u.children, l.check(child, in, depth+1))
		}
	}
	l.checkChildren(u, in)
	for _, child := range u.below() {
		u.size = min(u.size+child.size, engine.MaxNodes+1)
		u.height = max(u.height, child.height+1)
	}
	return u
}

// readRemaps turns the <remap> children that a SubTree had in the first releases of version 3 into attributes.
func (l *library) readRemaps(u *use) {
	isOther := func(child *element) bool {
		return child.tag != "remap" || child.value("internal") == "" || child.attribute("external") == nil
	}
	children := u.element.children
	if l.version != Version3 || u.tag != "SubTree" || len(children) == 0 || slices.ContainsFunc(children, isOther) {
		return
	}
	l.refuse(children[0].pos, `<remap> is an early form of a SubTree's internal="external"`)
	u.element = &element{tag: u.tag, pos: u.pos, attributes: slices.Clone(u.attributes)}
	for _, child := range children {
		remapping := *child.attribute("external")
		remapping.name = child.value("internal")
		u.attributes = append(u.attributes, remapping)
	}
}

// isExplicit reports whether a tag only gives the kind of a node, whose ID is then an attribute.
func isExplicit(tag string) bool {
	return slices.Contains([]string{"Action", "Condition", "Control", "Decorator"}, tag)
}

// readID reports whether the element has an ID.
func (l *library) readID(u *use, in *definition) bool {
	if u.tag == "SubTreePlus" && l.version != Version3 {
		l.noteOldName(u.pos, u.tag, "SubTree", in)
	}
	switch id := u.attribute("ID"); {
	case !isExplicit(u.tag) && !isSubTreeTag(u.tag):
		if id != nil && l.version != Version3 {
			l.refuse(id.pos, `<%s> cannot have an ID; its tag is its ID, and a label goes in name="..."`, u.tag)
		}
	case id == nil || id.value == "":
		l.Errs.Addf(u.pos, "<%s> needs an ID", u.tag)
		return false
	default:
		u.id = id.value
	}
	return true
}

// noteOldName reports version 3's name for something that version 4 has.
func (l *library) noteOldName(pos source.Pos, old, now string, in *definition) {
	if l.hasBlackboard() || !in.document.isVersion3() {
		l.refuse(pos, "'%s' is version 3's name, and this is a version 4 file: write '%s'", old, now)
	}
}

// isSubTree also allows for a tree's ID as a tag, which early releases of version 3 took.
func (l *library) isSubTree(u *use, in *definition) bool {
	if isSubTreeTag(u.tag) {
		return l.standFor(l.ActsAs[u.id].Node.Text) != standInAction
	}
	if l.trees[u.id] == nil || len(u.element.children) > 0 {
		return false
	}
	isCompact := u.attribute("ID") == nil
	switch l.version {
	case NoVersion:
		return isCompact && in.document.isVersion3()
	case Version3:
		isLeaf := !isCompact || l.trees[u.id] == in || l.declaredKind(u) != u.tag || l.catalog[u.id] != nil
		if !isLeaf {
			l.refuse(u.pos, `<%s> is taken for the tree of that ID: write <SubTree ID="%s"/>`, u.tag, u.tag)
		}
		return !isLeaf
	default:
		l.refuse(u.pos, "%s is taken for a leaf, but a tree has that ID too", u.id)
		return false
	}
}

func (l *library) checkSubTree(u *use, in *definition, depth int) {
	u.typ = subTreeType
	target := l.trees[u.id]
	if target == nil {
		target = l.findTree(u.id, u.pos)
	}
	switch {
	case len(u.element.children) > 0:
		l.Errs.Addf(u.pos, "<SubTree> cannot have children")
	case target == nil && l.StandIns:
		u.typ = standInAction.withOtherPorts()
		why := fmt.Sprintf("no file nearby has the subtree '%s'", source.Printable(u.id))
		l.noteGuess(u, standInAction.name, why, "")
	case target == nil:
		l.Errs.Unknownf(u.pos, u.id, l.treeIDs, "no subtree '%s'", source.Printable(u.id))
	case target.state == checking:
		l.Errs.Addf(u.pos, "subtree '%s' contains itself", u.id)
	default:
		u.subtree = target
		l.checkTree(target, depth+1)
	}
	if name := u.value("name"); name != "" {
		if in.subTreeNames[name] {
			l.refuseInVersion4(u.pos, "two subtrees of one tree are named '%s'", source.Printable(name))
		}
		in.subTreeNames[name] = true
	}
}

// checkChildren applies the library's rules for siblings.
func (l *library) checkChildren(u *use, in *definition) {
	if l.version == NoVersion {
		l.checkSiblingNames(u)
	}
	if u.id != "ReactiveSequence" || l.version == Version3 {
		return
	}
	hasAsync := false
	for _, child := range u.children {
		if child.id == "AsyncSequence" && hasAsync {
			l.refuse(child.pos, "a ReactiveSequence cannot have two AsyncSequence children")
		}
		hasAsync = hasAsync || child.id == "AsyncSequence"
		if isExplicit(child.tag) && (l.hasBlackboard() || !in.document.isVersion3()) {
			l.Warnings.Warnf(lintrule.RefusedAtLoad, child.pos,
				"BehaviorTree.CPP 4.10 refuses the explicit form directly in a ReactiveSequence; write <%s/>", child.id)
		}
	}
}

func (l *library) checkSiblingNames(u *use) {
	names := map[string]bool{}
	for _, child := range u.children {
		name := child.value("name")
		if child.typ != subTreeType || name == "" {
			continue
		}
		if names[name] {
			l.Errs.Addf(child.pos, "two sibling subtrees are named '%s'", source.Printable(name))
		}
		names[name] = true
	}
}
