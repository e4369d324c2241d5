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
	goTree   string       // its name, if it is one of several
	subtrees []subtree
	from     map[*engine.Spec]*doc.Value
	invalid  map[*engine.Spec]bool // the nodes whose errors have been reported
	errs     *source.Errors
	// needsCode, if set, gets the unknown types and subtrees in place of errs.
	needsCode *source.Errors

	types    declaredTypes
	declared map[*engine.Spec]declaredNode
	// warnings, if set, has unknown types assumed, and gets a warning of each.
	warnings *source.Errors
}

type subtree struct {
	name *doc.Value
	spec *engine.Spec
}

// NewSpecs returns an empty set that reports its errors to errs.
func NewSpecs(errs *source.Errors) *Specs {
	return &Specs{
		from:     map[*engine.Spec]*doc.Value{},
		invalid:  map[*engine.Spec]bool{},
		declared: map[*engine.Spec]declaredNode{},
		errs:     errs,
	}
}

// AddSubtree reads a named subtree.
func (s *Specs) AddSubtree(name, root *doc.Value) {
	s.subtrees = append(s.subtrees, subtree{name: name, spec: s.Read(root)})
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
	own := doc.Value{Kind: doc.Map} // all but the children
	var child *engine.Spec
	var children []*engine.Spec
	for _, field := range v.Fields {
		key := source.Fold(field.Key.Text)
		switch {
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
	err := spec.UnmarshalJSON(s.asDeclared(spec, v, &own).AppendJSON(nil))
	if err != nil {
		s.report(err, v.Pos, withoutPath)
		s.invalid[spec] = true
	}
	spec.Child = child
	spec.Children = children
	s.checkDeclaredChildren(spec, v.Pos)
	return spec
}

// pathStyle says whether a message begins with its node's path. Only a path from the tree's root is of use.
type pathStyle bool

const (
	withPath    pathStyle = true
	withoutPath pathStyle = false
)

// report adds the engine's errors, each at its position in a file, or else at fallback. Err may be nil.
func (s *Specs) report(err error, fallback source.Pos, style pathStyle) {
	all, ok := errors.AsType[engine.BuildErrors](err)
	if !ok {
		s.errs.Add(fallback, err)
		return
	}
	for _, e := range all {
		if s.invalid[e.Spec] {
			continue
		}
		pos := s.position(e, fallback)
		if s.needsCode != nil && lacksCode(e) {
			s.needsCode.Addf(pos, "%s", e.Reason)
			continue
		}
		message := e.Reason
		if refusedPortName.MatchString(message) {
			message += "; that stands for a port only below a 'tree' node that has 'ports'"
		}
		if style == withPath {
			message = e.Path + ": " + message
		}
		s.errs.Unknownf(pos, e.Unknown, func() []string { return withoutStandIns(e.Known) }, "%s", message)
	}
}

// position returns the place of the key, value or node that an error is about.
func (s *Specs) position(e *engine.BuildError, fallback source.Pos) source.Pos {
	node := s.from[e.Spec]
	if node == nil {
		return fallback
	}
	field := node.Lookup(e.Key)
	if port := s.portField(e); port.Key != nil {
		field = port
	}
	switch {
	case field.Key == nil:
		return node.Pos
	case e.Unknown == e.Key, e.Port != "" && e.Unknown == e.Port && !namesPort(field.Value):
		return field.Key.Pos
	default:
		return field.Value.Pos
	}
}

// portField finds the port that an error is about. A node of a declared type has its ports among its keys.
func (s *Specs) portField(e *engine.BuildError) doc.Field {
	ports := s.from[e.Spec]
	if _, isDeclared := s.declared[e.Spec]; !isDeclared {
		ports = ports.Lookup(portsKey).Value
	}
	if ports == nil || e.Port == "" {
		return doc.Field{}
	}
	return ports.Lookup(e.Port)
}

// lacksCode reports whether an error is about a type or a subtree that a registry could supply.
func lacksCode(e *engine.BuildError) bool {
	if e.Unknown == "" {
		return false
	}
	return e.Key == "type" || (e.Key == "name" && isSubtree(e.Spec))
}
