package engine

import (
	"encoding/json"
	"slices"
)

// writing is the data for which Go code made a node: a custom type, or the name of a subtree built in Go.
type writing struct {
	node     *def   // a changed copy of it is no longer what was written
	spec     *Spec  // without its children
	children []*def // as they were given to the Go code
	asList   bool   // they were under "children"
}

// recordWriting has [Tree.Spec] give a node back as the spec, whatever Go code made of that.
func recordWriting[C any](d *def, s *Spec, children []Node[C]) {
	d.writing = &writing{node: d, spec: s.cloneOwnKeys(), asList: s.Child == nil}
	for _, child := range children {
		d.writing.children = append(d.writing.children, child.def)
	}
}

func (w *writing) toSpec() *Spec {
	s := w.spec.cloneOwnKeys()
	for _, child := range w.children {
		if w.asList {
			s.Children = append(s.Children, child.toSpec())
		} else {
			s.Child = child.toSpec()
		}
	}
	return s
}

// cloneOwnKeys returns a copy with no children, whose maps and lists are its own.
func (s *Spec) cloneOwnKeys() *Spec {
	clone := *s
	clone.Child = nil
	clone.Children = nil
	clone.Origin = nil
	clone.NoLint = slices.Clone(s.NoLint)
	clone.Params = cloneValues(s.Params)
	clone.Ports = cloneValues(s.Ports)
	return &clone
}

// cloneValues copies a spec's Ports or Params.
func cloneValues(values map[string]json.RawMessage) map[string]json.RawMessage {
	if values == nil {
		return nil
	}
	clone := make(map[string]json.RawMessage, len(values))
	for name, value := range values {
		clone[name] = slices.Clone(value)
	}
	return clone
}
