package engine

// Origin is the node that [Tree.NodeSpecs] made a spec from. Two are equal if they are of the same node.
type Origin interface{ node() *def }

type origin struct{ def *def }

func (o origin) node() *def { return o.def }

// Equal keeps go-cmp from looking at the unexported field, where it would panic.
func (o origin) Equal(other origin) bool { return o == other }

// NodeSpecs returns a new spec for each node, by index. They are linked as the
// nodes are, so the first is the whole tree.
//
// Each keeps its node's Go code and position, as does a copy of it. So they can
// be edited and built again by any [Registry], even an empty one. A spec takes its code
// from the registry once its type is changed, or a leaf's name or ports, or a custom node's Params.
func (t *Tree[C]) NodeSpecs() []*Spec {
	specs := make([]*Spec, len(t.nodes))
	for i := range t.nodes {
		n := &t.nodes[i]
		specs[i] = n.def.ownSpec()
		specs[i].Origin = origin{def: n.def}
		if n.parent != noNode {
			t.nodes[n.parent].def.addChildSpec(specs[n.parent], specs[i])
		}
	}
	return specs
}

// keepsCode reports whether a spec came from [Tree.NodeSpecs], and still stands for the code of that node.
func (s *Spec) keepsCode() bool {
	if s.Origin == nil {
		return false
	}
	was := s.Origin.node()
	switch {
	case s.Type != was.specType() || !sameValues(s.Ports, was.ports):
		return false
	case was.cleanup != nil:
		return s.Cleanup == was.cleanup.name
	case was.kind == kindCustom:
		return sameValues(s.Params, was.params())
	default:
		return s.Name == was.name || !was.kind.traits().requires("name")
	}
}

// rebuild makes a node of a spec that keeps its code.
func (b *builder[C]) rebuild(s *Spec, at *nodePath) Node[C] {
	was := s.Origin.node()
	d := *was
	d.copyOf = was
	b.setSpec(&d, s)
	d.name = s.Name
	d.haltFirst = s.HaltFirst
	d.children = nil
	arity := d.kind.traits().children
	mayBeEmpty := arity == manyChildren && len(was.children) == 0 // as only Go can build it
	if !mayBeEmpty {
		b.checkChildren(s, arity, at)
	}
	return b.withValues(d, b.children(s, at), at)
}
