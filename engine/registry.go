package engine

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

// Registry gives meaning to the names in a [Spec].
type Registry[C any] struct {
	Conditions map[string]func(C) bool
	Actions    map[string]func(C, time.Duration) Status
	// OnHalt holds halt hooks, by action name.
	OnHalt map[string]func(C)
	// Trees holds subtrees. Each use of one has its own memory.
	Trees map[string]*Spec
	// Types holds custom node types. Each is given the node's spec, for its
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
	b := builder[C]{Registry: r, built: map[*Spec]Node[C]{}, open: map[*Spec]bool{}, names: map[string][]string{}}
	b.checkRegistry()
	root := b.node(spec, nil)
	if errs := slices.Concat(b.errs, checkLimits(root.def)); len(errs) > 0 {
		return Node[C]{}, errs
	}
	return root, nil
}

// builder builds each spec once, however often it is used, so that a tree which
// is too large is refused before it is expanded.
type builder[C any] struct {
	Registry[C]
	built map[*Spec]Node[C]
	open  map[*Spec]bool
	names map[string][]string // what is known, for errors
	deep  bool
	errs  BuildErrors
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

func (b *builder[C]) report(s *Spec, at *route, key, format string, args ...any) {
	b.errs.add(at, BuildError{Reason: fmt.Sprintf(format, args...), Spec: s, Key: key})
}

func (b *builder[C]) node(s *Spec, at *route) Node[C] {
	if node, done := b.built[s]; done || b.deep {
		return node
	}
	switch {
	case s == nil:
		b.report(nil, at, "", missingNode)
		return Node[C]{}
	case at.levels() > MaxDepth:
		b.deep = true
		b.report(s, nil, "", "%s", tooDeep)
		return Node[C]{}
	}
	b.open[s] = true
	node := b.make(s, at)
	b.built[s], b.open[s] = node, false
	return node
}

func (b *builder[C]) make(s *Spec, at *route) Node[C] {
	k := kindOf(s.Type)
	b.checkShape(s, k, at)
	var children []Node[C]
	if s.Child != nil {
		children = append(children, b.node(s.Child, at.down(onlyChild)))
	}
	for i, child := range s.Children {
		children = append(children, b.node(child, at.down(i)))
	}
	d := def{kind: k, name: s.Name, haltFirst: s.HaltFirst, spec: s}
	switch k {
	case kindSubtree:
		return b.subtree(s, at)
	case kindCustom:
		return b.custom(s, children, at)
	case kindCondition:
		d.funcs = funcs[C]{test: lookUp(b, b.Conditions, "condition", s, at, "name", s.Name)}
	case kindAction:
		d.funcs = funcs[C]{act: lookUp(b, b.Actions, "action", s, at, "name", s.Name), onHalt: b.OnHalt[s.Name]}
	case kindFinally:
		d.cleanup = Action(s.Cleanup, lookUp(b, b.Actions, "action", s, at, "cleanup", s.Cleanup)).def
	case kindWait, kindTimeout, kindCooldown:
		d.duration = s.Duration
	case kindRepeat, kindRetry:
		d.times = s.Times
	case kindChance:
		d.p = s.P
	case kindParallel:
		d.succeed, d.fail = valueOr(s.Succeed, All), valueOr(s.Fail, 1)
	}
	b.errs.checkValues(&d, at)
	return define(d, children...)
}

func valueOr(given *int, fallback int) int {
	if given == nil {
		return fallback
	}
	return *given
}

func (b *builder[C]) checkShape(s *Spec, k kind, at *route) {
	one, many := s.Child != nil, len(s.Children) > 0
	switch {
	case k == kindCustom:
		if one && many {
			b.report(s, at, "child", "%s has both 'child' and 'children'", s.Type)
		}
	case k.needs("child") && many:
		b.report(s, at, "children", "%s takes one 'child', not 'children'", s.Type)
	case k.needs("child") && !one:
		b.report(s, at, "", "%s needs a 'child'", s.Type)
	case k.needs("children") && one:
		b.report(s, at, "child", "%s takes a list of 'children', not a 'child'", s.Type)
	case k.needs("children") && !many:
		b.report(s, at, "children", "%s needs at least one node in 'children'", s.Type)
	case !k.needs("child") && !k.needs("children") && (one || many):
		b.report(s, at, "", "%s cannot have children", s.Type)
	}
}

// lookUp finds the name that a spec's key holds in one of the registry's tables.
func lookUp[C, V any](b *builder[C], table map[string]V, what string, s *Spec, at *route, key, name string) V {
	value, found := table[name]
	switch {
	case name == "":
		b.report(s, at, "", "%s needs a '%s'", forms[kindOf(s.Type)].name, key)
	case !found:
		if b.names[what] == nil {
			b.names[what] = slices.Sorted(maps.Keys(table))
		}
		b.errs.add(at, BuildError{Reason: fmt.Sprintf("no %s '%s'", what, name), Spec: s, Key: key, Unknown: name, Known: b.names[what]})
	}
	return value
}

func (b *builder[C]) subtree(s *Spec, at *route) Node[C] {
	before := len(b.errs)
	target := lookUp(b, b.Trees, "subtree", s, at, "name", s.Name)
	switch {
	case len(b.errs) > before:
		return Node[C]{}
	case b.open[target]:
		b.report(s, at, "name", "subtree '%s' contains itself", s.Name)
		return Node[C]{}
	}
	return b.node(target, at)
}

func (b *builder[C]) custom(s *Spec, children []Node[C], at *route) Node[C] {
	build := b.Types[s.Type]
	if build == nil {
		known := slices.Sorted(maps.Keys(b.Types))
		for _, f := range forms {
			known = append(known, f.name)
		}
		err := BuildError{Reason: fmt.Sprintf("no node type '%s'", s.Type), Spec: s, Key: "type", Unknown: s.Type, Known: known}
		if s.Type == "" {
			err = BuildError{Reason: "a node needs a 'type'", Spec: s}
		}
		b.errs.add(at, err)
		return Node[C]{}
	}
	node, err := build(s, children)
	if err != nil {
		b.report(s, at, "", "%s: %v", s.Type, err)
	}
	return amend(node, func(d *def) {
		if d.spec == nil {
			d.spec = s
		}
		if s.Name != "" {
			d.name = s.Name
		}
	})
}
