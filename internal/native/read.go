// Package native connects the engine to the harness: it reads JSON and YAML
// trees with their positions, and runs them as a shape.Program.
package native

import (
	"errors"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/source"
)

// Specs is a tree and its subtrees as data, with the place that each node was read from.
type Specs struct {
	Root     *engine.Spec // nil if the tree is built in Go
	subtrees []subtree
	from     map[*engine.Spec]*doc.Value
	invalid  map[*engine.Spec]bool // reported already
	errs     *source.Errors
	// needsCode, if set, gets the unknown types and subtrees in place of errs.
	needsCode *source.Errors
}

type subtree struct {
	name *doc.Value
	spec *engine.Spec
}

// NewSpecs returns an empty set that reports its errors to errs.
func NewSpecs(errs *source.Errors) *Specs {
	return &Specs{from: map[*engine.Spec]*doc.Value{}, invalid: map[*engine.Spec]bool{}, errs: errs}
}

// AddSubtree reads a named subtree.
func (s *Specs) AddSubtree(name, root *doc.Value) {
	s.subtrees = append(s.subtrees, subtree{name, s.Read(root)})
}

// Read reads a node and all below it. The engine reads each node's own keys, so
// that a tree which loads here also loads in the game.
func (s *Specs) Read(v *doc.Value) *engine.Spec {
	spec := new(engine.Spec)
	s.from[spec] = v
	if v.Kind != doc.Map {
		s.errs.Addf(v.Pos, "want a node, such as {type: action, name: walk}, got %s", v.Describe())
		s.invalid[spec] = true
		return spec
	}
	own := doc.Value{Kind: doc.Map}
	var child *engine.Spec
	var children []*engine.Spec
	for _, field := range v.Fields {
		switch key := source.Fold(field.Key.Text); {
		case key == "child" && child == nil:
			child = s.Read(field.Value)
		case key == "children" && children == nil:
			for _, item := range field.Value.Each() {
				children = append(children, s.Read(item))
			}
		case key == "child" || key == "children":
			s.errs.Addf(field.Key.Pos, "the key '%s' is given twice", key)
		default:
			own.Fields = append(own.Fields, field)
		}
	}
	if err := spec.UnmarshalJSON(own.AppendJSON(nil)); err != nil {
		s.report(err, v.Pos, false)
		s.invalid[spec] = true
	}
	spec.Child, spec.Children = child, children
	return spec
}

// report places the engine's errors in the file.
func (s *Specs) report(err error, fallback source.Pos, withPath bool) {
	all, ok := errors.AsType[engine.BuildErrors](err)
	if !ok {
		s.errs.Add(fallback, err)
	}
	for _, e := range all {
		if s.invalid[e.Spec] {
			continue
		}
		pos, message := fallback, e.Reason
		if v := s.from[e.Spec]; v != nil {
			pos = v.Pos
			if field := v.Lookup(e.Key); e.Unknown == e.Key && field.Key != nil {
				pos = field.Key.Pos
			} else if field.Key != nil {
				pos = field.Value.Pos
			}
		}
		if s.needsCode != nil && lacksCode(e) {
			s.needsCode.Addf(pos, "%s", message)
			continue
		}
		if withPath {
			message = e.Path + ": " + message
		}
		s.errs.Unknownf(pos, e.Unknown, func() []string { return e.Known }, "%s", message)
	}
}

// lacksCode reports whether an error is about a type or a subtree that a registry could supply.
func lacksCode(e *engine.BuildError) bool {
	return e.Unknown != "" && (e.Key == "type" || e.Key == "name" && isSubtree(e.Spec))
}

func isSubtree(spec *engine.Spec) bool { return source.Fold(spec.Type) == "tree" }

// visit calls each once for every spec that root reaches, through subtrees too.
func visit(root *engine.Spec, trees map[string]*engine.Spec, seen map[*engine.Spec]bool, each func(*engine.Spec)) {
	if root == nil || seen[root] {
		return
	}
	seen[root] = true
	each(root)
	if isSubtree(root) {
		visit(trees[root.Name], trees, seen, each)
	}
	for _, child := range childrenOf(root) {
		visit(child, trees, seen, each)
	}
}

func childrenOf(spec *engine.Spec) []*engine.Spec {
	if spec.Child != nil {
		return []*engine.Spec{spec.Child}
	}
	return spec.Children
}
