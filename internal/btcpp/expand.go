package btcpp

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/shape"
)

// expander lays out the main tree, with a private copy of a subtree for each use.
type expander struct {
	*library
	program *program
	shapes  []shape.Node
	keys    keyBinder
	shown   map[*use]shape.Node // so that the uses of a subtree share their lists
}

// keyBinder gives the keys in ports their meaning: entries of a blackboard or, without a version, variables.
type keyBinder interface {
	// bind completes a node's ports and scripts, and how they are shown.
	bind(u *use, in *scope, n *node, shown *shape.Node)
	// enter returns the scope of the subtree that a use stands for.
	enter(u *use, in *scope) *scope
	// finish completes the tree and its program.
	finish(tree *shape.Tree)
}

// scope is one use of a subtree, or the main tree.
type scope struct {
	caller *use // nil for the main tree
	outer  *scope
	board  blackboard.Board
}

// label is what the variables for a subtree's own entries have in front.
func (s *scope) label() string { return cmp.Or(s.caller.value("name"), s.caller.id) }

func (l *library) expand(main *definition) *shape.Tree {
	p := &program{dialect: l.dialect, exactlyOnce: l.ExactlyOnce, enums: l.Enums, models: l.models}
	p.nodes = make([]node, 0, main.root.size)
	x := &expander{library: l, program: p, shown: map[*use]shape.Node{}}
	x.shapes = make([]shape.Node, 0, main.root.size)
	x.keys = newVariableBinder(x)
	if l.hasBlackboard() {
		x.keys = newEntryBinder(x)
	}
	main.used = true
	x.add(main.root, -1, new(scope))

	if l.hasBlackboard() {
		dropClashingAliases(x.shapes)
	}
	p.shape = shape.NewTree(x.shapes)
	p.shape.Traits = shape.Traits{
		Skips:            l.version != Version3,
		ShowsPorts:       true,
		FavoursIfThen:    true,
		ResetKeepsMemory: true,
		ResetChangesNew:  slices.ContainsFunc(p.nodes, func(n node) bool { return n.attached.has(onHalted) }),
		TicksInReset:     slices.ContainsFunc(p.nodes, func(n node) bool { return n.actsInHalt() }),
	}
	x.listUnused(p.shape)
	x.keys.finish(p.shape)
	p.settle()
	return p.shape
}

// dropClashingAliases keeps a node whose name is another leaf's ID from taking that leaf's script.
func dropClashingAliases(nodes []shape.Node) {
	isLeafID := map[string]bool{}
	for i := range nodes {
		isLeafID[nodes[i].ID] = isLeafID[nodes[i].ID] || nodes[i].Scripted()
	}
	for i := range nodes {
		if isLeafID[nodes[i].Alias] {
			nodes[i].Alias = ""
		}
	}
}

// actsInHalt reports whether a halt of the node can run a script or tick a child.
func (n *node) actsInHalt() bool {
	return n.attached.has(onHalted) || n.rule == tryCatch{} && n.may(notZero)
}

// add appends the nodes of a use and all below it, and returns the index of the first.
func (x *expander) add(u *use, parent int, in *scope) int {
	i := len(x.shapes)
	n := node{nodeType: u.typ, parent: parent, board: in.board}
	shown := x.show(u, in)
	shown.Parent = parent
	for _, spec := range u.typ.ports {
		n.ports = append(n.ports, x.portFrom(spec, u.port(spec.name)))
	}
	x.keys.bind(u, in, &n, &shown)
	n.traits = n.rule.traits(&n)
	if n.traits.hasTimer {
		x.program.timed = append(x.program.timed, i)
	}
	if u.subtree != nil {
		u.subtree.used = true
		in = x.keys.enter(u, in)
	}
	x.shapes = append(x.shapes, shown)
	x.program.uses = append(x.program.uses, u)
	x.program.nodes = append(x.program.nodes, n)
	for _, child := range u.below() {
		index := x.add(child, i, in)
		x.program.nodes[i].children = append(x.program.nodes[i].children, index)
	}
	describe(&x.shapes[i], &x.program.nodes[i])
	return i
}

// portFrom reads what an attribute, or nil, gives to a port. A keyBinder then makes sense of a key.
func (d dialect) portFrom(spec portSpec, a *attribute) port {
	p := port{portSpec: spec, given: spec.fallback != "", text: spec.fallback}
	if a != nil {
		p.given = true
		p.pos = a.pos
		p.text = a.value
		p.key = d.keyOf(*a)
	}
	if p.given && p.key == "" {
		p.number, p.wrong = d.readNumber(spec.typ, p.text)
	}
	return p
}

func (x *expander) show(u *use, in *scope) shape.Node {
	if shown, known := x.shown[u]; known {
		return shown
	}
	name := u.value("name")
	shown := shape.Node{
		Kind:      u.typ.kind,
		Type:      u.id,
		ID:        u.id,
		Name:      name,
		Label:     cmp.Or(name, u.id),
		IsSubtree: u.typ == subTreeType,
		Decorates: u.typ.role == decorator,
		Pos:       u.pos,
		NoLint:    u.noLint(),
		Succeed:   shape.Unset,
		Fail:      shape.Unset,
		Guessed:   u.guessed,
		Withholds: u.typ.withholds,
		BuiltIn:   u.typ.usesBlackboard(),
	}
	if u.typ == conditionType && x.hasBlackboard() && x.knowsCondition(u.id) {
		shown.FailsWhenFresh = slices.Contains(failsWhenFresh, u.id)
		shown.AsksOnce = asksOnce(u.id)
	}
	shown.Remembers = u.typ == conditionType && slices.Contains(remembers, u.id)
	shown.AnswersAtOnce = x.hasBlackboard() && slices.Contains(nav2Selectors, u.id)
	if name != u.id {
		shown.Alias = name
	}
	for _, a := range u.ports {
		shown.Ports = append(shown.Ports, x.showPort(u, a))
	}
	shown.Defaults = x.literalDefaults(u)
	if in.caller != nil {
		x.shown[u] = shown
	}
	return shown
}

func (x *expander) showPort(u *use, a attribute) shape.Port {
	if u.typ == subTreeType || slices.Contains(u.typ.portNames(), a.name) {
		return shape.Port{Name: a.name, Value: a.value}
	}
	port := x.models[u.id].showPort(a)
	if port.Direction == shape.MaybeOut && x.onlyReads(u, a.name) {
		port.Direction = shape.In
	}
	if _, hasStand := x.ActsAs[u.id]; hasStand && !u.typ.isScripted() {
		port.Type = shape.Ignored
	}
	return port
}

// onlyReads reports whether a port of one of Nav2's conditions or decorators is known to be an input.
func (x *expander) onlyReads(u *use, port string) bool {
	isOutput := strings.HasPrefix(port, "output_") || port == "collision_poses"
	known := x.catalog[u.id]
	return !isOutput && (x.knowsCondition(u.id) || known == u.typ && known.isNav2)
}

// literalDefaults is those of a node's [expander.hiddenPorts] that are literals.
func (x *expander) literalDefaults(u *use) (defaults []shape.Port) {
	for _, a := range x.hiddenPorts(u) {
		if x.keyOf(a) == "" {
			defaults = append(defaults, x.showHiddenPort(u, a))
		}
	}
	return defaults
}

// hiddenPorts is what the real code of a leaf, or of a node with a stand-in, gets beside the ports that are shown:
// the defaults of its model, and what it writes for a port that 'acts_as' sets.
func (x *expander) hiddenPorts(u *use) []attribute {
	hidden := slices.Clone(u.overridden)
	_, hasStand := x.ActsAs[u.id]
	model := x.models[u.id]
	if model == nil || !u.typ.isScripted() && !hasStand {
		return hidden
	}
	for _, port := range model.ports(x.dialect) {
		if a := defaultOf(port, x.dialect); a != nil && attributeNamed(u.attributes, a.name) == nil {
			hidden = append(hidden, *a)
		}
	}
	return hidden
}

func (x *expander) showHiddenPort(u *use, a attribute) shape.Port {
	port := x.models[u.id].showPort(a)
	if !u.typ.isScripted() {
		port.Type = shape.Ignored
	}
	return port
}

// isScripted reports whether a scenario's script answers for nodes of the type.
func (t *nodeType) isScripted() bool {
	return t.rule == scriptedLeaf{} || t.kind == shape.ScriptedDecorator
}

func (e *element) noLint() []string {
	return strings.FieldsFunc(e.value(noLintAttribute), func(r rune) bool { return r == ',' || r == ' ' })
}

// describe tells lint and explanations what is known of a node before any tick.
func describe(shown *shape.Node, n *node) {
	shown.Broken = n.brokenWith(len(n.children))
	shown.Never = n.traits.never
	if n.attached.outcomes().Has(shown.Never.Outcome()) {
		shown.Never = idle
	}
	shown.Reactive = n.traits.reactive
	shown.KeepsPlace = n.traits.keepsPlace
	shown.RepeatsForEver = n.traits.repeatsForEver
	shown.Repeats = n.traits.repeats
	shown.Yields = n.yields()
	shown.UsesEntries = n.usesEntries()
	shown.Delays = n.traits.delays
	if n.traits.hasTimer && n.ports[0].given && n.ports[0].isKnown() {
		shown.Duration = time.Duration(n.ports[0].number) * time.Millisecond
		shown.HasDuration = shown.Duration > 0
	}
	if _, isRate := n.rule.(rateController); isRate && n.ports[0].isKnown() {
		shown.Period = periodOf(n.ports[0].number)
	}
	if n.rule == (parallel{}) {
		shown.Succeed = n.ports[0].asThreshold()
		shown.Fail = n.ports[1].asThreshold()
	}
}

func (p *port) asThreshold() int {
	if !p.isKnown() || p.number < 0 {
		return shape.Unset
	}
	return int(p.number)
}

// listUnused notes the trees that the main one does not have, and their leaves.
func (x *expander) listUnused(tree *shape.Tree) {
	for _, d := range x.order {
		if d.used {
			tree.Used = append(tree.Used, d.id)
		}
		if d.used || d.root == nil {
			continue
		}
		tree.UnusedLeaves = appendScriptNames(tree.UnusedLeaves, d.root)
		// An included file is a library, of which any one tree uses a part.
		if d.element.pos.File == x.shapes[0].Pos.File {
			unused := shape.Subtree{Name: d.id, Pos: d.element.pos, NoLint: d.element.noLint()}
			unused.MayBeMain = d.document.root.value("main_tree_to_execute") == ""
			tree.Unused = append(tree.Unused, unused)
		}
	}
}

func appendScriptNames(names []string, u *use) []string {
	if u.typ.isScripted() || u.typ.usesBlackboard() {
		names = append(names, u.id)
		if name := u.value("name"); name != "" {
			names = append(names, name)
		}
	}
	for _, child := range u.children {
		names = appendScriptNames(names, child)
	}
	return names
}
