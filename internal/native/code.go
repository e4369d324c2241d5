package native

import (
	"maps"
	"slices"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Builder is a [Code] of any context type.
type Builder interface {
	// Build compiles the specs. After errors it returns nil, or a tree that has only names.
	// File is the position to give a tree that is built in Go.
	Build(specs *Specs, file source.Pos) *shape.Tree
	HasTree() bool
	HasTreeNamed(name string) bool
	TreeNames() []string
	// Binding is nil if no Go code is bound.
	Binding() shape.Binding
	// HasTypes reports whether building calls the user's code, which may then keep state for each tree.
	HasTypes() bool
	// Subtrees lists the subtrees that the user's code supplies, in order.
	Subtrees() []string
	Vars() []Var
}

// Var is a variable that lives in the context.
type Var struct {
	Name     string
	Type     expr.Type
	ReadOnly bool
}

// Code is the user's Go code behind a tree.
type Code[C any] struct {
	Registry engine.Registry[C]
	Tree     *engine.Tree[C]            // for scenario files that give no tree
	Trees    map[string]*engine.Tree[C] // by the kind of agent
	World    shape.Binding
	Fields   []Var
	Mistakes []string // errors in the binding itself, which every file reports
}

// NoCode builds trees whose leaves are all scripted.
func NoCode() Builder { return plainCode }

// HasTree reports whether there is a tree built in Go.
func (c *Code[C]) HasTree() bool { return c.Tree != nil }

// HasTreeNamed reports whether there is a tree built in Go for a kind of agent.
func (c *Code[C]) HasTreeNamed(name string) bool { return c.Trees[name] != nil }

// TreeNames lists, in order, the kinds of agent that have a tree built in Go.
func (c *Code[C]) TreeNames() []string { return slices.Sorted(maps.Keys(c.Trees)) }

// Binding returns the code that belongs to a whole world.
func (c *Code[C]) Binding() shape.Binding { return c.World }

// HasTypes reports whether the registry has custom types, or factories.
func (c *Code[C]) HasTypes() bool {
	r := &c.Registry
	return !isPlain(c) && (len(r.Types)+len(r.Leaves)+len(r.GoTrees) > 0 || r.Placeholder != nil)
}

// isPlain reports whether no Go code is bound.
func isPlain(code Builder) bool { return code == NoCode() }

// Subtrees lists the registry's subtrees.
func (c *Code[C]) Subtrees() []string {
	names := slices.Collect(maps.Keys(c.Registry.GoTrees))
	for name, root := range c.Registry.Trees {
		if root != nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Vars lists the variables in field order.
func (c *Code[C]) Vars() []Var { return c.Fields }
