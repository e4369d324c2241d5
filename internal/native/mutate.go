package native

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
)

// Mutations lists the mistakes that designers make at a node: those that could matter in any of its uses.
func (p *program[C]) Mutations(nodes []int) (found []shape.Mutation) {
	for _, use := range nodes {
		m := mutator[C]{program: p, at: nodes, use: use, node: &p.shape.Nodes[use], found: found}
		if m.node.Can != 0 {
			m.list()
		}
		found = m.found
	}
	return found
}

func (m *mutator[C]) list() {
	n := m.node
	if n.Decorates && !m.matters() {
		if n.Kind == shape.Loop && m.spec().Times == 1 || n.Kind == shape.Cooldown && n.Duration == 0 || n.Kind == shape.Chance {
			m.settings() // it is only these that make it idle
		}
		return
	}
	for _, edit := range m.shape.ChildEdits(m.use) {
		m.add(edit.Change, func(s *engine.Spec) { s.Children = shape.Apply(edit, s.Children) })
	}
	m.settings()
	if n.Decorates {
		// A sequence of one child changes nothing, and keeps the node's place in traces.
		m.add("drop it, and keep its child", func(s *engine.Spec) { *s = engine.Spec{Type: "sequence", Children: []*engine.Spec{s.Child}} })
	}
}

func (m *mutator[C]) settings() {
	switch n := m.node; n.Kind {
	case shape.Condition:
		if n.Parent < 0 || m.shape.Nodes[n.Parent].Kind != shape.Invert { // there it is the same as dropping the invert
			m.add("invert it", nil)
		}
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
}

type mutator[C any] struct {
	*program[C]
	at    []int // every use of the node
	use   int   // the one that is being looked at
	node  *shape.Node
	found []shape.Mutation
}

// add makes a mutation of an edit. A nil edit inverts the node.
func (m *mutator[C]) add(change string, edit func(*engine.Spec)) {
	if slices.ContainsFunc(m.found, func(known shape.Mutation) bool { return known.Change == change }) {
		return
	}
	m.found = append(m.found, shape.Mutation{Change: change, Apply: func() shape.Program { return m.mutant(m.at, edit) }})
}

// matters reports whether a decorator ever does more than pass its child's answer on.
func (m *mutator[C]) matters() bool {
	n, child := m.node, &m.shape.Nodes[m.use+1]
	switch n.Type {
	case "succeed":
		return child.Can.Has(shape.CanFail)
	case "invert":
		return child.Can.Has(shape.CanSucceed | shape.CanFail)
	case "repeat":
		return m.spec().Times > 1 && child.Can.Has(shape.CanSucceed)
	case "retry":
		return m.spec().Times > 1 && child.Can.Has(shape.CanFail)
	case "timeout":
		return n.Duration == 0 || child.Can.Has(shape.CanRun)
	case "cooldown":
		return n.Duration > 0 && child.Can.Has(shape.CanSucceed|shape.CanFail)
	case "chance":
		return n.P < 1
	}
	return true
}

func (m *mutator[C]) spec() *engine.Spec { return m.tree.Node(m.use).Source }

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
	if m.shape.ResumesPastFirst(m.use) {
		retype(types[now^2])
	}
	if m.spec().HaltFirst && m.actsBeforeRunningChild() {
		m.add("drop haltFirst", func(s *engine.Spec) { s.HaltFirst = false })
	}
}

// actsBeforeRunningChild reports whether haltFirst ever has anything to do.
func (m *mutator[C]) actsBeforeRunningChild() bool {
	acts := false
	for _, child := range m.node.Children {
		if acts && m.shape.Nodes[child].Can.Has(shape.CanRun) {
			return true
		}
		acts = acts || m.shape.Contains(child, func(n *shape.Node) bool { return n.Kind == shape.Action })
	}
	return false
}

// nearby gives the thresholds next to one, unless too few children can have the outcome to tell them apart.
func (m *mutator[C]) nearby(from int, outcome shape.Outcomes) []int {
	able := 0
	for _, child := range m.node.Children {
		if m.shape.Nodes[child].Can.Has(outcome) {
			able++
		}
	}
	return slices.DeleteFunc(shape.Neighbours(from, len(m.node.Children)), func(to int) bool { return min(from, to) > able })
}

func (m *mutator[C]) thresholds() {
	succeed, fail := m.node.Thresholds()
	for _, to := range m.nearby(succeed, shape.CanSucceed) {
		m.add(fmt.Sprintf("change succeed from %d to %d", succeed, to), func(s *engine.Spec) { s.Succeed = &to })
	}
	for _, to := range m.nearby(fail, shape.CanFail) {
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
