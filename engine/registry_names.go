package engine

import (
	"fmt"
	"maps"
	"slices"
)

// leaf makes the condition or action that a spec names. The key is the one that has the name.
func (b *builder[C]) leaf(k kind, s *Spec, key string, at *nodePath) Node[C] {
	d := def{kind: k, name: s.Name}
	b.setSpec(&d, s)
	test, isCondition := b.Conditions[s.Name]
	act, isAction := b.Actions[s.Name]
	switch {
	case s.Name == "":
		b.report(s, at, "", "%s needs a '%s'", kindOf(d.source.Type).traits().name, key)
	case k == kindCondition && isCondition:
		d.funcs = funcs[C]{test: test}
	case k == kindAction && isAction:
		d.funcs = funcs[C]{act: act, onHalt: b.OnHalt[s.Name]}
	default:
		return b.madeLeaf(d, key, at)
	}
	if len(s.Ports) > 0 {
		b.report(s, at, portsKey, "'%s' takes no ports: register it in Leaves, with WithPorts", s.Name)
	}
	return assemble[C](d, nil)
}

// madeLeaf gives a leaf that has no plain function the code of its factory, or of the placeholder.
func (b *builder[C]) madeLeaf(leaf def, key string, at *nodePath) Node[C] {
	s := leaf.spec
	noun := leaf.typeName()
	var made Node[C]
	factory, found := b.Leaves[s.Name]
	if found {
		made = b.callFactory(factory, s, at)
	} else if b.Placeholder != nil {
		made = b.Placeholder(s)
	}
	switch {
	case made.def == nil && !found:
		b.reportUnknownName(noun, s, key, at)
	case made.def == nil: // it has been reported
	case made.def.kind != leaf.kind:
		b.report(s, at, key, "'%s' is registered with the type %s, not %s", s.Name, made.def.typeName(), noun)
	default:
		return changedCopy(made, func(d *def) {
			d.name = s.Name
			b.setSpec(d, s)
			d.ports = cloneValues(s.Ports)
		})
	}
	return assemble[C](leaf, nil)
}

// cleanup makes the action that a finally names.
func (b *builder[C]) cleanup(finally *Spec, at *nodePath) *def {
	action := &Spec{Type: kindAction.traits().name, Name: finally.Cleanup}
	b.sources[action] = b.sourceOf(finally)
	return b.leaf(kindAction, action, "cleanup", at).def
}

// callFactory returns the zero Node once it has reported why there is none.
func (b *builder[C]) callFactory(factory Factory[C], s *Spec, at *nodePath) Node[C] {
	var node Node[C]
	var errs []BuildError
	if factory.build != nil {
		node, errs = factory.build(s)
	}
	for _, err := range errs {
		b.errs.add(at, err)
	}
	if node.def == nil && errs == nil {
		b.report(s, at, "name", "the factory of '%s' makes no node", s.Name)
	}
	return node
}

func (b *builder[C]) subtree(s *Spec, at *nodePath) Node[C] {
	target, isData := b.Trees[s.Name]
	factory, isGo := b.GoTrees[s.Name]
	switch {
	case s.Name == "":
		b.report(s, at, "", "tree needs a 'name'")
	case isData && b.building[target]:
		b.report(s, at, "name", "subtree '%s' contains itself", s.Name)
	case isData && !b.hasRoomFor(s):
		b.overLimit = true
		b.report(s, nil, "", "%s", tooLarge)
	case isData:
		outer := b.scope
		b.scope = b.scopeOf(s)
		node := b.node(target, at)
		b.scope = outer
		return node
	case isGo:
		return changedCopy(b.callFactory(factory, s, at), func(d *def) { recordWriting[C](d, s, nil) })
	default:
		b.reportUnknownName("subtree", s, "name", at)
	}
	return Node[C]{}
}

// reportUnknownName reports a name that no table has. The noun is "condition", "action" or "subtree".
func (b *builder[C]) reportUnknownName(noun string, s *Spec, key string, at *nodePath) {
	if b.knownNames[noun] == nil {
		b.knownNames[noun] = b.namesOf(noun)
	}
	b.errs.add(at, BuildError{
		Reason:  fmt.Sprintf("no %s '%s'", noun, s.Name),
		Spec:    s,
		Key:     key,
		Unknown: s.Name,
		Known:   b.knownNames[noun],
	})
}

func (r Registry[C]) namesOf(noun string) []string {
	switch noun {
	case "condition":
		return sortedNames(r.Conditions, r.Leaves)
	case "action":
		return sortedNames(r.Actions, r.Leaves)
	default:
		return sortedNames(r.Trees, r.GoTrees)
	}
}

func sortedNames[A, B any](one map[string]A, other map[string]B) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(one)), maps.Keys(other))
	slices.Sort(names)
	return slices.Compact(names)
}
