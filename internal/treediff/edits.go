package treediff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Edit is one thing that was done to the old tree.
type Edit struct {
	Kind Kind
	Pos  source.Pos // in the new tree, unless the node was removed
	Text string
}

// Kind is what was done to a node.
type Kind string

// The kinds.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Moved   Kind = "moved"
	Changed Kind = "changed"
)

// Edits lists what was removed, and then the other edits in the order of the new tree.
// An edit in a subtree that is used several times is listed once.
func (m *Match) Edits() (edits []Edit) {
	isListed := map[Edit]bool{}
	add := func(kind Kind, n *shape.Node, text string) {
		if edit := (Edit{Kind: kind, Pos: n.Pos, Text: text}); text != "" && !isListed[edit] {
			isListed[edit] = true
			edits = append(edits, edit)
		}
	}
	for node := range m.Old.Nodes {
		add(Removed, &m.Old.Nodes[node], m.Old.describeLone(node))
	}
	isOutOfOrder := m.outOfOrder()
	for node := range m.New.Nodes {
		n := &m.New.Nodes[node]
		add(Added, n, m.New.describeLone(node))
		if m.New.Partners[node] != None {
			add(Moved, n, m.describeMove(node, isOutOfOrder[node]))
			add(Changed, n, m.describeChange(node))
		}
	}
	return edits
}

func (s Side) label(node int) string { return source.Printable(s.Nodes[node].Label) }

// describeLone tells of a node without a partner, unless it belongs to a larger branch that has none.
func (s Side) describeLone(node int) string {
	if s.Partners[node] != None {
		return ""
	}
	n := &s.Nodes[node]
	hasPartner := func(partner int) bool { return partner != None }
	if kept := s.keptBelow(node); kept != nil {
		return s.label(node) + ", above " + s.labels(kept)
	}
	switch {
	case n.Parent >= 0 && !slices.ContainsFunc(s.Partners[n.Parent:s.Nodes[n.Parent].End], hasPartner):
		return ""
	case s.size(node) > 1:
		return fmt.Sprintf("%s, a branch of %d nodes", s.label(node), s.size(node))
	default:
		return strings.TrimSpace(s.label(node) + " " + n.Settings())
	}
}

// keptBelow is the nearest nodes below another that have partners.
func (s Side) keptBelow(node int) (kept []int) {
	for below := node + 1; below < s.Nodes[node].End; below++ {
		if s.Partners[below] != None {
			kept = append(kept, below)
			below = s.Nodes[below].End - 1
		}
	}
	return kept
}

func (s Side) labels(nodes []int) string {
	switch len(nodes) {
	case 1:
		return s.label(nodes[0])
	case 2:
		return s.label(nodes[0]) + " and " + s.label(nodes[1])
	default:
		return fmt.Sprintf("%s and %d more", s.label(nodes[0]), len(nodes)-1)
	}
}

// keptParent is the nearest node above another that has a partner, or None.
func (s Side) keptParent(node int) int {
	parent := s.Nodes[node].Parent
	for parent >= 0 && s.Partners[parent] == None {
		parent = s.Nodes[parent].Parent
	}
	return parent
}

// staysBelow returns a node's kept parent, and whether its partner has the partner of that.
func (m *Match) staysBelow(node int) (parent int, stays bool) {
	parent = m.New.keptParent(node)
	before := m.Old.keptParent(m.New.Partners[node])
	return parent, parent == None && before == None || parent != None && m.New.Partners[parent] == before
}

// outOfOrder marks the fewest nodes that must move, among those that stay below one parent.
func (m *Match) outOfOrder() map[int]bool {
	below := map[int][]int{}
	for node, partner := range m.New.Partners {
		if partner == None {
			continue
		}
		if parent, stays := m.staysBelow(node); stays {
			below[parent] = append(below[parent], node)
		}
	}
	isOut := map[int]bool{}
	for _, nodes := range below {
		for _, node := range nodes {
			isOut[node] = true
		}
		for _, node := range longestRise(nodes, m.New.Partners) {
			isOut[node] = false
		}
	}
	return isOut
}

// longestRise returns as many of some nodes as can be had whose ranks rise, the last first.
func longestRise(nodes, ranks []int) (rise []int) {
	var ends []int // by length: the node with the lowest rank that ends such a rise
	before := map[int]int{}
	for _, node := range nodes {
		at, _ := slices.BinarySearchFunc(ends, node, func(a, b int) int { return cmp.Compare(ranks[a], ranks[b]) })
		before[node] = None
		if at > 0 {
			before[node] = ends[at-1]
		}
		ends = slices.Replace(ends, at, min(at+1, len(ends)), node)
	}
	for node := ends[len(ends)-1]; node != None; node = before[node] {
		rise = append(rise, node)
	}
	return rise
}

func (m *Match) describeMove(node int, isOutOfOrder bool) string {
	if _, stays := m.staysBelow(node); stays && !isOutOfOrder {
		return ""
	}
	parent := m.New.Nodes[node].Parent
	if parent < 0 {
		return m.New.label(node) + ", to the root"
	}
	return fmt.Sprintf("%s, to child %d of %s", m.New.label(node), m.New.Nth(node)+1, m.New.label(parent))
}

func (m *Match) describeChange(node int) string {
	partner := m.New.Partners[node]
	before := &m.Old.Nodes[partner]
	after := &m.New.Nodes[node]
	var changes []string
	if source.Fold(before.Type) != source.Fold(after.Type) && !after.IsSubtree {
		changes = append(changes, arrow(before.Type, after.Type))
	}
	if before.Name != after.Name {
		changes = append(changes, "name "+arrow(before.Name, after.Name))
	}
	changes = append(changes, changedSettings(settingsOf(before), settingsOf(after))...)
	if changes == nil && m.Old.Likenesses[partner] != m.New.Likenesses[node] {
		changes = append(changes, "what its keys lead to, or the rules that it runs by")
	}
	if changes == nil {
		return ""
	}
	return m.Old.label(partner) + ": " + strings.Join(changes, ", ")
}

func arrow(before, after string) string {
	show := func(text string) string { return cmp.Or(source.Brief(text), "(none)") }
	return show(before) + " → " + show(after)
}

func settingsOf(n *shape.Node) map[string]string {
	settings := map[string]string{}
	for _, port := range n.Ports {
		settings[port.Name] = port.Value
	}
	for _, code := range n.Code {
		settings[code.Attribute] = code.Text
	}
	return settings
}

func changedSettings(before, after map[string]string) (changes []string) {
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if before[name] != after[name] {
			changes = append(changes, source.Printable(name)+" "+arrow(before[name], after[name]))
		}
	}
	return changes
}
