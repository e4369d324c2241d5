package engine

// NodeSpecs returns a new spec for each node, by index. They are linked as the
// nodes are, so the first is the whole tree.
//
// Each keeps its node's Go code and position, as does a copy of it. So they can
// be edited and built again by any [Registry], even an empty one. A spec whose
// type is changed, or a leaf whose name or ports are, takes its code from the registry.
func (t *Tree[C]) NodeSpecs() []*Spec {
	specs := make([]*Spec, len(t.nodes))
	for i := range t.nodes {
		n := &t.nodes[i]
		specs[i] = n.def.ownSpec()
		specs[i].origin = n.def
		if n.parent != noNode {
			t.nodes[n.parent].def.addChildSpec(specs[n.parent], specs[i])
		}
	}
	return specs
}

// keepsCode reports whether a spec came from [Tree.NodeSpecs], and still stands for the code of that node.
func (s *Spec) keepsCode() bool {
	was := s.origin
	if was == nil || s.Type != was.specType() || !samePorts(s.Ports, was.ports) {
		return false
	}
	if was.cleanup != nil {
		return s.Cleanup == was.cleanup.name
	}
	return s.Name == was.name || !was.kind.traits().requires("name")
}

// rebuild makes a node of a spec that keeps its code.
func (b *builder[C]) rebuild(s *Spec, at *nodePath) Node[C] {
	d := *s.origin
	d.copyOf = s.origin
	d.spec = s
	d.name = s.Name
	d.haltFirst = s.HaltFirst
	d.children = nil
	arity := d.kind.traits().children
	mayBeEmpty := arity == manyChildren && len(s.origin.children) == 0 // as only Go can build it
	if !mayBeEmpty {
		b.checkChildren(s, arity, at)
	}
	return b.withValues(d, b.children(s, at), at)
}
