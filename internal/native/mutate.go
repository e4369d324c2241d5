package native

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
)

// Mutations lists the mistakes that designers make at a node.
func (p *program[C]) Mutations(nodes []int) []shape.Mutation {
	m := mutator[C]{program: p, at: nodes, node: &p.shape.Nodes[nodes[0]]}
	n := m.node
	for _, edit := range p.shape.ChildEdits(nodes[0]) {
		m.add(edit.Change, func(s *engine.Spec) { s.Children = shape.Apply(edit, s.Children) })
	}
	switch n.Kind {
	case shape.Condition:
		m.add("invert it", nil)
	case shape.Sequence, shape.Selector:
		m.inOrder()
	case shape.Parallel:
		m.thresholds()
	case shape.Loop:
		m.counts()
	case shape.Chance:
		m.odds()
	case shape.Wait, shape.Timeout, shape.Cooldown:
		for _, d := range shape.OtherTimes(n.Duration) {
			m.add(fmt.Sprintf("change %v to %v", n.Duration, d), func(s *engine.Spec) { s.Duration = d })
		}
	}
	if n.Decorates && m.matters() {
		// A sequence of one child changes nothing, and keeps the node's place in traces.
		m.add("drop it, and keep its child", func(s *engine.Spec) { *s = engine.Spec{Type: "sequence", Children: []*engine.Spec{s.Child}} })
	}
	return m.found
}

type mutator[C any] struct {
	*program[C]
	at    []int
	node  *shape.Node
	found []shape.Mutation
}

// add makes a mutation of an edit. A nil edit inverts the node.
func (m *mutator[C]) add(change string, edit func(*engine.Spec)) {
	m.found = append(m.found, shape.Mutation{Change: change, Apply: func() shape.Program { return m.mutant(m.at, edit) }})
}

// matters reports whether a decorator ever does more than pass its child's answer on.
func (m *mutator[C]) matters() bool {
	n, child := m.node, &m.shape.Nodes[m.at[0]+1]
	switch n.Type {
	case "succeed":
		return child.Can.Has(shape.CanFail)
	case "repeat", "retry":
		return m.spec().Times > 1
	case "timeout":
		return n.Duration == 0 || child.Can.Has(shape.CanRun)
	case "cooldown":
		return n.Duration > 0
	case "chance":
		return n.P < 1
	}
	return true
}

func (m *mutator[C]) spec() *engine.Spec { return m.tree.Node(m.at[0]).Source }

func (m *mutator[C]) inOrder() {
	n := m.node
	if len(n.Children) < 2 {
		return
	}
	retype := func(to string) {
		m.add("make it a "+to, func(s *engine.Spec) { s.Type, s.HaltFirst = to, s.HaltFirst && to[0] == 'r' })
	}
	types := []string{"sequence", "selector", "reactiveSequence", "reactiveSelector"}
	now := slices.Index(types, n.Type)
	retype(types[now^1])
	if m.shape.ResumesPastFirst(m.at[0]) {
		retype(types[now^2])
	}
	if m.spec().HaltFirst {
		m.add("drop haltFirst", func(s *engine.Spec) { s.HaltFirst = false })
	}
}

func (m *mutator[C]) thresholds() {
	succeed, fail := Thresholds(m.node)
	for _, to := range shape.Neighbours(succeed, len(m.node.Children)) {
		m.add(fmt.Sprintf("change succeed from %d to %d", succeed, to), func(s *engine.Spec) { s.Succeed = &to })
	}
	for _, to := range shape.Neighbours(fail, len(m.node.Children)) {
		m.add(fmt.Sprintf("change fail from %d to %d", fail, to), func(s *engine.Spec) { s.Fail = &to })
	}
}

func (m *mutator[C]) counts() {
	times := m.spec().Times
	others := []int{2}
	if times != engine.Forever {
		others = shape.Neighbours(times, engine.Forever-1)
	}
	for _, to := range others {
		// One pass is the same as dropping the node.
		if to > 1 {
			m.add(fmt.Sprintf("change times from %s to %d", count(times), to), func(s *engine.Spec) { s.Times = to })
		}
	}
}

func (m *mutator[C]) odds() {
	if from := m.node.P; from > 0 {
		m.add(fmt.Sprintf("change p from %v to %v", from, from/2), func(s *engine.Spec) { s.P = from / 2 })
	}
}

func (p *program[C]) mutant(nodes []int, edit func(*engine.Spec)) shape.Program {
	root := p.tree.Spec()
	flat := flatten(root, nil)
	origins := make(map[*engine.Spec]int, len(flat))
	registry := p.code.Registry
	registry.Conditions, registry.Actions = copyOf(registry.Conditions), copyOf(registry.Actions)
	for i, spec := range flat {
		origins[spec] = i
		addStub(registry, spec, map[leaf]bool{})
	}
	for _, i := range nodes {
		if edit != nil {
			edit(flat[i])
			continue
		}
		inner := *flat[i]
		*flat[i] = engine.Spec{Type: "invert", Child: &inner}
		origins[&inner], origins[flat[i]] = i, -1
	}
	tree, err := registry.Build(root)
	if err != nil {
		return nil // an added node took the tree past a limit
	}
	mutant := &program[C]{code: p.code, tree: tree, shape: p.shape, origin: make([]int, tree.Len())}
	for i := range mutant.origin {
		mutant.origin[i] = origins[tree.Node(i).Source]
	}
	return mutant
}
