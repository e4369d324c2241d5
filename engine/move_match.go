package engine

import (
	"slices"
	"sync"
	"sync/atomic"
)

// matching pairs the nodes of an old tree with those of an edited one. A node with no partner has noNode.
type matching struct {
	old, edited *outline
	to          []int32 // by old node
	from        []int32 // by edited node
}

// moveCache is what a tree works out for its first move, so that the rest of a crowd moves quickly.
type moveCache struct {
	once    sync.Once
	outline *outline
	latest  atomic.Pointer[matching] // of the latest move to this tree
}

func (t *Tree[C]) outline() *outline {
	t.moves.once.Do(func() { t.moves.outline = t.computeOutline() })
	return t.moves.outline
}

// matchingFrom matches an old tree with this one.
func (t *Tree[C]) matchingFrom(old *outline) *matching {
	m := t.moves.latest.Load()
	if m == nil || m.old != old {
		m = match(old, t.outline())
		t.moves.latest.Store(m)
	}
	return m
}

func match(old, edited *outline) *matching {
	m := &matching{
		old:    old,
		edited: edited,
		to:     slices.Repeat([]int32{noNode}, len(old.nodes)),
		from:   slices.Repeat([]int32{noNode}, len(edited.nodes)),
	}
	// A name that is used twice may be unique among the nodes that the first round leaves over.
	const rounds = 2
	for range rounds {
		m.pairUniqueNodes()
		m.pairParents()
		m.pairByPlace()
	}
	m.pairDecorators()
	return m
}

func (m *matching) pair(old, edited int32) {
	m.to[old] = edited
	m.from[edited] = old
}

// matchKey is what the nodes of a group have in common. Each kind of key fills in only some fields.
type matchKey struct {
	nodeType
	name string
	hash uint64
}

func byType(n *outlineNode) matchKey    { return matchKey{nodeType: n.nodeType} }
func byName(n *outlineNode) matchKey    { return matchKey{nodeType: n.nodeType, name: n.name} }
func byShape(n *outlineNode) matchKey   { return matchKey{nodeType: n.nodeType, hash: n.shape} }
func byContent(n *outlineNode) matchKey { return matchKey{nodeType: n.nodeType, hash: n.content} }

// byNameOrShape knows a node with no name by the names below it.
func byNameOrShape(n *outlineNode) matchKey {
	if n.name == "" {
		return byShape(n)
	}
	return byName(n)
}

// group is some nodes of the old tree and some of the edited one, each in their tree's order.
type group struct{ old, edited []int32 }

// split sorts a group's unpaired nodes into smaller groups that share a key. It leaves out those with no old node.
func (m *matching) split(g group, keyOf func(*outlineNode) matchKey) map[matchKey]*group {
	groups := map[matchKey]*group{}
	for _, i := range g.old {
		if m.to[i] != noNode {
			continue
		}
		key := keyOf(&m.old.nodes[i])
		if groups[key] == nil {
			groups[key] = new(group)
		}
		groups[key].old = append(groups[key].old, i)
	}
	for _, i := range g.edited {
		alike := groups[keyOf(&m.edited.nodes[i])]
		if alike != nil && m.from[i] == noNode {
			alike.edited = append(alike.edited, i)
		}
	}
	return groups
}

// pairUniqueNodes pairs the nodes that cannot be mistaken for another, wherever they are.
func (m *matching) pairUniqueNodes() {
	all := group{old: m.old.recognisable(), edited: m.edited.recognisable()}
	for _, g := range m.split(all, byNameOrShape) {
		if len(g.old) == 1 && len(g.edited) == 1 {
			m.pair(g.old[0], g.edited[0])
		}
	}
}

// recognisable lists the nodes that have a name or children. The others are known only by their place.
func (o *outline) recognisable() []int32 {
	var nodes []int32
	for i := range o.nodes {
		if o.nodes[i].name != "" || len(o.nodes[i].children) > 0 {
			nodes = append(nodes, int32(i))
		}
	}
	return nodes
}

// pairParents pairs two nodes of one type if the paired children of each are all below the other.
func (m *matching) pairParents() {
	for i := range slices.Backward(m.old.nodes) {
		old := &m.old.nodes[i]
		partner := m.edited.parentOfPartners(old.children, m.to)
		if m.to[i] != noNode || partner == noNode || m.from[partner] != noNode {
			continue
		}
		edited := &m.edited.nodes[partner]
		if old.nodeType == edited.nodeType && m.old.parentOfPartners(edited.children, m.from) == int32(i) {
			m.pair(int32(i), partner)
		}
	}
}

// parentOfPartners takes some nodes of the other tree. It returns the one parent of their partners, or noNode.
func (o *outline) parentOfPartners(others, partners []int32) int32 {
	var parents []int32
	for _, other := range others {
		if partners[other] != noNode {
			parents = append(parents, o.nodes[partners[other]].parent)
		}
	}
	parents = slices.Compact(parents)
	if len(parents) != 1 {
		return noNode
	}
	return parents[0]
}

// pairByPlace pairs the roots, and then the children of each pair.
func (m *matching) pairByPlace() {
	m.pairSiblings(group{old: []int32{0}, edited: []int32{0}})
	for i := range m.old.nodes {
		if partner := m.to[i]; partner != noNode {
			m.pairChildren(int32(i), partner)
		}
	}
}

// pairDecorators pairs, by type, the decorators left over around each pair. They have changed their order or depth.
func (m *matching) pairDecorators() {
	for i := range int32(len(m.to)) {
		if partner := m.to[i]; partner != noNode {
			around := group{old: m.old.unpairedAround(i, m.to), edited: m.edited.unpairedAround(partner, m.from)}
			m.pairInOrder(around, byType)
		}
	}
}

// unpairedAround lists the unpaired nodes with one child that are directly above a node, innermost first.
func (o *outline) unpairedAround(i int32, partners []int32) []int32 {
	var around []int32
	for above := o.nodes[i].parent; above != noNode; above = o.nodes[above].parent {
		if partners[above] != noNode || len(o.nodes[above].children) != 1 {
			break
		}
		around = append(around, above)
	}
	return around
}

// pairSiblings pairs the children of two paired nodes, those that are most alike first.
func (m *matching) pairSiblings(siblings group) {
	for _, g := range m.split(siblings, byShape) {
		if !m.onlyValuesChanged(*g) {
			m.pairInOrder(*g, byContent)
		}
		m.pairInOrder(*g, byShape)
	}
	m.pairInOrder(siblings, byName)
	m.pairInOrder(siblings, byType)

	// The children of a node that has changed its type are still in their places.
	old := m.old.unpairedParents(siblings.old, m.to)
	edited := m.edited.unpairedParents(siblings.edited, m.from)
	for nth := range min(len(old), len(edited)) {
		m.pairChildren(old[nth], edited[nth])
	}

	// So is a node that has been wrapped or unwrapped.
	unwrapped := group{old: m.old.unwrapped(siblings.old, m.to), edited: m.edited.unwrapped(siblings.edited, m.from)}
	m.pairInOrder(unwrapped, byShape)
}

// unwrapped returns the nodes, with each unpaired one that has one child replaced by what it wraps.
func (o *outline) unwrapped(nodes, partners []int32) []int32 {
	inner := make([]int32, len(nodes))
	for nth, i := range nodes {
		for partners[i] == noNode && len(o.nodes[i].children) == 1 {
			i = o.nodes[i].children[0]
		}
		inner[nth] = i
	}
	return inner
}

func (m *matching) pairChildren(old, edited int32) {
	m.pairSiblings(group{old: m.old.nodes[old].children, edited: m.edited.nodes[edited].children})
}

// unpairedParents returns those of the nodes that have children and no partner.
func (o *outline) unpairedParents(nodes, partners []int32) []int32 {
	return slices.DeleteFunc(slices.Clone(nodes), func(i int32) bool {
		return partners[i] != noNode || len(o.nodes[i].children) == 0
	})
}

// onlyValuesChanged reports whether siblings of one shape were tuned, and not added, removed or
// reordered. Their values then say nothing: one may have been given the old value of another.
func (m *matching) onlyValuesChanged(g group) bool {
	return len(g.old) == len(g.edited) && !slices.Equal(m.old.sortedContents(g.old), m.edited.sortedContents(g.edited))
}

func (o *outline) sortedContents(nodes []int32) []uint64 {
	contents := make([]uint64, len(nodes))
	for nth, i := range nodes {
		contents[nth] = o.nodes[i].content
	}
	slices.Sort(contents)
	return contents
}

// pairInOrder pairs the unpaired nodes that share a key: the first with the first, and so on.
func (m *matching) pairInOrder(g group, keyOf func(*outlineNode) matchKey) {
	for _, alike := range m.split(g, keyOf) {
		for nth := range min(len(alike.old), len(alike.edited)) {
			if !m.holdOtherNodes(alike.old[nth], alike.edited[nth]) {
				m.pair(alike.old[nth], alike.edited[nth])
			}
		}
	}
}

// holdOtherNodes reports whether two nodes both have paired nodes below them, and no pair in common.
func (m *matching) holdOtherNodes(old, edited int32) bool {
	end := m.edited.end(edited)
	isPaired := func(partner int32) bool { return partner != noNode }
	isBelowEdited := func(partner int32) bool { return edited < partner && partner < end }
	partners := m.to[old:m.old.end(old)]
	return slices.ContainsFunc(partners, isPaired) &&
		slices.ContainsFunc(m.from[edited:end], isPaired) &&
		!slices.ContainsFunc(partners, isBelowEdited)
}

// keepsMemory reports whether an old node has a partner that can use its memory. A custom node's memory may
// hold the numbers of its children, so it needs as many children as before, with none at another's number.
func (m *matching) keepsMemory(i int32) bool {
	if m.to[i] == noNode {
		return false
	}
	old := &m.old.nodes[i]
	edited := &m.edited.nodes[m.to[i]]
	if old.kind != kindCustom {
		return true
	}
	if len(old.children) != len(edited.children) {
		return false
	}
	for nth, child := range old.children {
		partner := m.to[child]
		isStillChild := partner != noNode && m.edited.nodes[partner].parent == m.to[i]
		if isStillChild && partner != edited.children[nth] {
			return false
		}
	}
	return true
}

// formerChild takes a child of an edited node, and the children of that node before and after the edit. It returns
// the old child for which this one stands, though it may be wrapped, unwrapped or of another type; or noNode.
func (m *matching) formerChild(child int32, oldChildren, children []int32) int32 {
	if slices.Contains(oldChildren, m.from[child]) {
		return m.from[child]
	}
	former := m.old.onlyHolder(oldChildren, m.from[child:m.edited.end(child)])
	if former == noNode || m.edited.onlyHolder(children, m.to[former:m.old.end(former)]) != child {
		return noNode
	}
	return former
}

// onlyHolder returns the one sibling that has any of the nodes at or below it. It is noNode if none or several have.
func (o *outline) onlyHolder(siblings, nodes []int32) int32 {
	holders := slices.DeleteFunc(slices.Clone(siblings), func(sibling int32) bool {
		end := o.end(sibling)
		return !slices.ContainsFunc(nodes, func(i int32) bool { return sibling <= i && i < end })
	})
	if len(holders) != 1 {
		return noNode
	}
	return holders[0]
}
