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

// Field is a variable with its accessors.
type Field[C any] struct {
	Var
	Get func(C) expr.Value
	Set func(C, expr.Value) error
}

// Code is the user's Go code behind a tree.
type Code[C any] struct {
	Registry engine.Registry[C]
	Tree     *engine.Tree[C] // for scenario files that give no tree
	Contexts func(agents []string) []C
	Fields   []Field[C]
	Mistakes []string // errors in the binding itself, which every file reports
}

// NoCode builds trees whose leaves are all scripted.
func NoCode() Builder { return plainCode }

// HasTree reports whether there is a tree built in Go.
func (c *Code[C]) HasTree() bool { return c.Tree != nil }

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
func (c *Code[C]) Vars() []Var {
	vars := make([]Var, len(c.Fields))
	for i, field := range c.Fields {
		vars[i] = field.Var
	}
	return vars
}
