package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Registry gives meaning to the names in a [Spec].
type Registry[C any] struct {
	Conditions map[string]func(C) bool
	Actions    map[string]func(C, time.Duration) Status
	// OnHalt has halt hooks, by action name.
	OnHalt map[string]func(C)
	// Leaves has conditions and actions that take ports, or are [Instant]. Each
	// factory makes a [Condition] or an [Action]. Conditions and Actions are asked first.
	Leaves map[string]Factory[C]
	// Placeholder, if set, makes each condition or action that no table has, whatever
	// its ports. If it returns the zero Node, the name is an error as usual.
	Placeholder func(leaf *Spec) Node[C]
	// Trees has subtrees. Each use of one has its own memory.
	Trees map[string]*Spec
	// GoTrees has subtrees built in Go. Trees is asked first.
	GoTrees map[string]Factory[C]
	// Types has custom node types. Each is given the node's spec, for its
	// Params, and its children already built. A built-in type cannot be replaced.
	Types map[string]func(spec *Spec, children []Node[C]) (Node[C], error)
}

// Build compiles a spec. Its error is a [BuildErrors] with every mistake found.
func (r Registry[C]) Build(spec *Spec) (*Tree[C], error) {
	root, err := r.BuildNode(spec)
	if err != nil {
		return nil, err
	}
	return New(root)
}

// BuildNode is like [Registry.Build], but returns a node for use in a larger tree.
func (r Registry[C]) BuildNode(spec *Spec) (Node[C], error) {
	b := builder[C]{
		Registry:   r,
		built:      map[specUse]Node[C]{},
		scopes:     map[string]*portScope{},
		sources:    map[*Spec]*Spec{},
		building:   map[*Spec]bool{},
		sizes:      map[*Spec]int{},
		knownNames: map[string][]string{},
	}
	b.checkRegistry()
	root := b.node(spec, nil)
	for _, err := range b.errs {
		err.Spec = b.sourceOf(err.Spec)
	}
	if errs := slices.Concat(b.errs, checkLimits(root.def)); len(errs) > 0 {
		return Node[C]{}, errs
	}
	return root, nil
}

// specUse is a spec with the ports that apply to it.
type specUse struct {
	spec  *Spec
	scope *portScope
}

// builder builds each spec once for each set of ports, however often it is used,
// so that a tree which is too large is refused before it is expanded.
type builder[C any] struct {
	Registry[C]
	built         map[specUse]Node[C]
	scope         *portScope // of the spec at hand
	scopes        map[string]*portScope
	nodesInScopes int // how many nodes so far are below a tree with ports
	sizes         map[*Spec]int
	sources       map[*Spec]*Spec     // the user's spec behind each that the builder has made
	building      map[*Spec]bool      // the specs from the root down to the one at hand
	knownNames    map[string][]string // each table's names, sorted once for all the errors that list them
	overLimit     bool
	errs          BuildErrors
}

func (b *builder[C]) checkRegistry() {
	for _, name := range slices.Sorted(maps.Keys(b.OnHalt)) {
		if b.Actions[name] == nil {
			b.report(nil, nil, "", "the registry has a halt hook for '%s', but no such action", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.Types)) {
		if kindOf(name) != kindCustom {
			b.report(nil, nil, "", "the registry's type '%s' is a built-in type: give it another name", name)
		}
	}
}

func (b *builder[C]) report(s *Spec, at *nodePath, key, format string, args ...any) {
	b.errs.add(at, BuildError{Reason: fmt.Sprintf(format, args...), Spec: s, Key: key})
}

// sourceOf returns a spec as the user gave it, before any port was filled in.
func (b *builder[C]) sourceOf(s *Spec) *Spec { return cmp.Or(b.sources[s], s) }

// setSpec records the data that a node is built from.
func (b *builder[C]) setSpec(d *def, s *Spec) {
	d.spec = s
	d.source = b.sourceOf(s)
}

// node returns the node for a spec, building it if this is its first use.
func (b *builder[C]) node(s *Spec, at *nodePath) Node[C] {
	use := specUse{spec: s, scope: b.scope}
	if node, done := b.built[use]; done || b.overLimit {
		return node
	}
	switch {
	case s == nil:
		b.report(nil, at, "", missingNode)
		return Node[C]{}
	case at.levels() > MaxDepth:
		b.overLimit = true
		b.report(s, nil, "", "%s", tooDeep)
		return Node[C]{}
	}
	b.building[s] = true
	node := b.build(s, at)
	b.building[s] = false
	b.built[use] = node
	return node
}

func (b *builder[C]) build(s *Spec, at *nodePath) Node[C] {
	if s.keepsCode() {
		return b.rebuild(s, at)
	}
	k := b.kindOf(s.Type)
	b.checkChildren(s, k.traits().children, at)
	children := b.children(s, at)
	errsBefore := len(b.errs)
	s = b.withPortsFilled(s, at)
	if len(b.errs) > errsBefore {
		return Node[C]{}
	}
	if len(s.Ports) > 0 && !k.traits().takes(portsKey) {
		b.report(s, at, portsKey, "only a condition, an action or a tree can have ports")
	}
	switch k {
	case kindCondition, kindAction:
		leaf := b.leaf(k, s, "name", at)
		leaf.def.haltFirst = s.HaltFirst // for the check to refuse
		b.errs.checkValues(leaf.def, at)
		return leaf
	case kindSubtree:
		return b.subtree(s, at)
	case kindCustom:
		return b.custom(s, children, at)
	}
	d := def{kind: k, name: s.Name, haltFirst: s.HaltFirst}
	b.setSpec(&d, s)
	if s.Origin != nil {
		d.site = s.Origin.node().site
	}
	if k.traits().takes("cleanup") {
		d.cleanup = b.cleanup(s, at)
	}
	return b.withValues(d, children, at)
}

// kindOf is the kind of a type in this registry, whose own types win over the later built-in ones.
func (b *builder[C]) kindOf(typeName string) kind {
	if b.Types[typeName] != nil {
		return kindOf(typeName)
	}
	folded := foldSpelling(typeName)
	for _, k := range kindsInSpecs {
		if strings.EqualFold(k.traits().name, folded) {
			return k
		}
	}
	return kindCustom
}

// withValues makes a node of a definition, with the values of its spec, and checks them.
func (b *builder[C]) withValues(d def, children []Node[C], at *nodePath) Node[C] {
	d.copyValues(d.spec)
	if d.kind > kindCustom {
		b.checkParams(d.spec, d.kind, at)
	}
	if d.kind == kindRandomSelector {
		d.weights = b.weights(d.spec, at)
	}
	node := assemble(d, children)
	b.errs.checkValues(node.def, at)
	return node
}

// checkParams reports the unknown keys of a later built-in type. Reading
// leaves all its keys in Params, since a custom type may have its name.
func (b *builder[C]) checkParams(s *Spec, k kind, at *nodePath) {
	own := slices.Concat(k.traits().required, k.traits().optional)
	known := k.traits().knownKeys()
	for _, key := range slices.Sorted(maps.Keys(s.Params)) {
		isKey := func(name string) bool { return foldSpelling(name) == foldSpelling(key) }
		if !slices.ContainsFunc(own, isKey) {
			reason := fmt.Sprintf("%s has no key '%s'", k.traits().name, key)
			b.errs.add(at, BuildError{Reason: reason, Spec: s, Key: key, Unknown: key, Known: known})
		}
	}
}

func (b *builder[C]) children(s *Spec, at *nodePath) []Node[C] {
	var children []Node[C]
	if s.Child != nil {
		children = append(children, b.node(s.Child, at.child(decoratedChild)))
	}
	for i, child := range s.Children {
		children = append(children, b.node(child, at.child(i)))
	}
	return children
}

func (b *builder[C]) checkChildren(s *Spec, want arity, at *nodePath) {
	hasChild := s.Child != nil
	hasList := len(s.Children) > 0
	switch {
	case want == anyChildren && hasChild && hasList:
		b.report(s, at, "child", "%s has both 'child' and 'children'", s.Type)
	case want == oneChild && hasList:
		b.report(s, at, "children", "%s takes one 'child', not 'children'", s.Type)
	case want == oneChild && !hasChild:
		b.report(s, at, "", "%s needs a 'child'", s.Type)
	case want == manyChildren && hasChild:
		b.report(s, at, "child", "%s takes a list of 'children', not a 'child'", s.Type)
	case want == manyChildren && !hasList:
		b.report(s, at, "children", "%s needs at least one node in 'children'", s.Type)
	case want == noChildren && (hasChild || hasList):
		b.report(s, at, "", "%s cannot have children", s.Type)
	}
}

func (b *builder[C]) custom(s *Spec, children []Node[C], at *nodePath) Node[C] {
	build := b.Types[s.Type]
	if build == nil {
		b.reportUnknownType(s, at)
		return Node[C]{}
	}
	node, err := build(s, children)
	if err != nil {
		b.report(s, at, "", "%s: %v", s.Type, err)
	}
	return changedCopy(node, func(d *def) {
		if d.spec == nil {
			b.setSpec(d, s)
		}
		if s.Name != "" {
			d.name = s.Name
		}
		recordWriting(d, s, children)
	})
}

func (b *builder[C]) reportUnknownType(s *Spec, at *nodePath) {
	if s.Type == "" {
		b.report(s, at, "", "a node needs a 'type'")
		return
	}
	known := slices.Sorted(maps.Keys(b.Types))
	for _, k := range kindsInSpecs {
		known = append(known, k.traits().name)
	}
	b.errs.add(at, BuildError{
		Reason:  fmt.Sprintf("no node type '%s'", s.Type),
		Spec:    s,
		Key:     "type",
		Unknown: s.Type,
		Known:   known,
	})
}
