package native

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Builder is a [Code] of any context type.
type Builder interface {
	// Build returns nil, or only a sketch, after reporting errors. File is where a tree built in Go is said to be.
	Build(specs *Specs, file source.Pos) *shape.Tree
	HasTree() bool
	// HasTypes reports whether building calls the user's code, which may then keep state for each tree.
	HasTypes() bool
	Vars() []Var
}

// Var is a variable that lives in the context.
type Var struct {
	Name     string
	Type     expr.Type
	ReadOnly bool
}

// Field is a variable and the way to it.
type Field[C any] struct {
	Var
	Get func(C) expr.Value
	Set func(C, expr.Value) error
}

// Code is the user's Go code behind a tree.
type Code[C any] struct {
	Registry engine.Registry[C]
	Tree     *engine.Tree[C] // for files that give none
	Contexts func(agents []string) []C
	Fields   []Field[C]
	Mistakes []string // in the binding itself: no file can load
}

// NoCode builds trees whose leaves are all scripted.
func NoCode() Builder { return &Code[struct{}]{} }

// HasTree reports whether there is a tree built in Go.
func (c *Code[C]) HasTree() bool { return c.Tree != nil }

// HasTypes reports whether the registry has custom types.
func (c *Code[C]) HasTypes() bool { return len(c.Registry.Types) > 0 }

// Vars lists the variables in field order.
func (c *Code[C]) Vars() []Var {
	vars := make([]Var, len(c.Fields))
	for i, field := range c.Fields {
		vars[i] = field.Var
	}
	return vars
}

// Build compiles the specs. A leaf that the registry lacks must get a script.
func (c *Code[C]) Build(specs *Specs, file source.Pos) *shape.Tree {
	for _, mistake := range c.Mistakes {
		specs.errs.Addf(source.Pos{File: file.File}, "%s", mistake)
	}
	if specs.Root == nil {
		return c.describe(c.Tree, specs, file, nil)
	}
	registry := c.Registry
	registry.Conditions, registry.Actions = copyOf(registry.Conditions), copyOf(registry.Actions)
	registry.Trees, registry.Types = copyOf(registry.Trees), copyOf(registry.Types)
	for name, build := range registry.Types {
		if build != nil {
			registry.Types[name] = guarded(build)
		}
	}
	for _, sub := range specs.subtrees {
		registry.Trees[sub.name.Text] = sub.spec
	}
	used, stubs := map[*engine.Spec]bool{}, map[leaf]bool{}
	stub := func(spec *engine.Spec) { addStub(registry, spec, stubs) }
	visit(specs.Root, registry.Trees, used, stub)
	compiled, err := registry.Build(specs.Root)
	specs.report(err, file, true)

	// Unused subtrees are checked too, and their leaves may keep their scripts.
	var unused []shape.Subtree
	var spare []string
	seen := maps.Clone(used)
	for _, sub := range specs.subtrees {
		if !used[sub.spec] {
			unused = append(unused, shape.Subtree{Name: sub.name.Text, Pos: sub.name.Pos, NoLint: sub.spec.NoLint})
		}
		if !seen[sub.spec] {
			visit(sub.spec, registry.Trees, seen, func(spec *engine.Spec) { stub(spec); spare = append(spare, leafOf(spec).name) })
			_, subErr := registry.BuildNode(sub.spec)
			specs.report(subErr, sub.name.Pos, false)
		}
	}
	spare = slices.DeleteFunc(spare, func(name string) bool { return name == "" })
	if err != nil || len(specs.invalid) > 0 {
		return namesOnly(specs, registry.Trees, stubs, spare)
	}
	tree := c.describe(compiled, specs, file, stubs)
	tree.Unused, tree.UnusedLeaves = unused, spare
	return tree
}

// guarded makes a panic in a custom type's builder an error of the file that has the node.
func guarded[C any](build func(*engine.Spec, []engine.Node[C]) (engine.Node[C], error)) func(*engine.Spec, []engine.Node[C]) (engine.Node[C], error) {
	return func(spec *engine.Spec, children []engine.Node[C]) (node engine.Node[C], err error) {
		defer func() {
			if thrown := recover(); thrown != nil {
				err = fmt.Errorf("its builder panicked: %v", thrown)
			}
		}()
		return build(spec, children)
	}
}

func copyOf[V any](table map[string]V) map[string]V {
	clone := make(map[string]V, len(table))
	maps.Copy(clone, table)
	return clone
}

// leaf is the registry's entry that a node calls. It is zero for most nodes.
type leaf struct {
	name      string
	condition bool
}

func leafOf(spec *engine.Spec) leaf {
	switch source.Fold(spec.Type) {
	case "condition":
		return leaf{spec.Name, true}
	case "action":
		return leaf{name: spec.Name}
	case "finally":
		return leaf{name: spec.Cleanup}
	}
	return leaf{}
}

// addStub lets a tree build without a leaf's code. The stub is never called, as a script answers for it.
func addStub[C any](registry engine.Registry[C], spec *engine.Spec, stubs map[leaf]bool) {
	switch l := leafOf(spec); {
	case l.name == "":
	case l.condition && registry.Conditions[l.name] == nil:
		registry.Conditions[l.name], stubs[l] = func(C) bool { return false }, true
	case !l.condition && registry.Actions[l.name] == nil:
		registry.Actions[l.name], stubs[l] = func(C, time.Duration) engine.Status { return engine.Failure }, true
	}
}

func (c *Code[C]) describe(compiled *engine.Tree[C], specs *Specs, file source.Pos, stubs map[leaf]bool) *shape.Tree {
	flat := flatten(compiled.Spec(), nil)
	nodes := make([]shape.Node, compiled.Len())
	for i := range nodes {
		info, n := compiled.Node(i), &nodes[i]
		*n = describeNode(flat[i])
		n.Parent = info.Parent
		n.Label = info.Label
		n.HasCode = n.Scripted() && !stubs[leafOf(flat[i])]
	}
	tree := shape.NewTree(nodes)
	tree.ParallelsCanHang = true
	tree.SetProgram(&program[C]{code: c, tree: compiled, shape: tree, specs: flat})
	c.place(tree, compiled, specs, file)
	return tree
}

// flatten lists an expanded spec depth first, so that it lines up with the tree's indexes.
func flatten(spec *engine.Spec, into []*engine.Spec) []*engine.Spec {
	into = append(into, spec)
	for _, child := range childrenOf(spec) {
		into = flatten(child, into)
	}
	return into
}
