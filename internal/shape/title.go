package shape

import (
	"fmt"
	"path/filepath"
	"sync"

	"github.com/rehearse/rehearse/internal/source"
)

// Title names a node in a sentence. It is the label, if no other node has that. Otherwise it adds the nearest named
// branch and the line, as in "wait (in patrol, guard.json:7)", and whatever else tells the node from the others.
func (t *Tree) Title(i int) string {
	label := t.Nodes[i].Label
	if len(t.byName[label]) == 1 {
		return source.Printable(label)
	}
	t.titles.once.Do(func() { t.titles.byNode = t.longTitles() })
	return t.titles.byNode[i]
}

// StoredTitle names a node in a golden: by its label if no other node has that, and with its path otherwise.
func (t *Tree) StoredTitle(i int) string {
	label := t.Nodes[i].Label
	if len(t.byName[label]) == 1 {
		return source.Printable(label)
	}
	return source.Printable(label) + " (" + t.Path(i) + ")"
}

// WrittenTitle is like Title, but is the same for every use of a subtree: it adds only the line.
func (t *Tree) WrittenTitle(i int) string {
	n := &t.Nodes[i]
	for _, other := range t.byName[n.Label] {
		if t.Nodes[other].Pos != n.Pos && n.Pos.Line > 0 {
			return source.Printable(n.Label) + " (" + fileAndLine(n.Pos) + ")"
		}
	}
	return source.Printable(n.Label)
}

// BranchName is what the user calls the branch that begins at a node: its own name, or its subtree's. It may be "".
func (t *Tree) BranchName(i int) string {
	n := &t.Nodes[i]
	switch {
	case n.IsSubtree:
		return n.Label
	case n.Parent >= 0 && t.Nodes[n.Parent].IsSubtree:
		return "" // the subtree's name says more than that of its root, which is often "root"
	case n.Name != "" && n.Name != n.Type:
		return n.Name
	default:
		return n.RootOf
	}
}

// BranchAbove is the name of the nearest named branch above a node, or "".
func (t *Tree) BranchAbove(i int) string {
	for above := t.Nodes[i].Parent; above >= 0; above = t.Nodes[above].Parent {
		if name := t.BranchName(above); name != "" {
			return name
		}
	}
	return ""
}

// titleCache is filled when a title is first needed.
type titleCache struct {
	once   sync.Once
	byNode []string
}

// title is a node's label, and the details that go in brackets after it.
type title struct{ label, details string }

func (t title) with(detail string) title {
	if t.details != "" && detail != "" {
		t.details += ", "
	}
	t.details += detail
	return t
}

func (t title) String() string {
	if t.details == "" {
		return source.Printable(t.label)
	}
	return source.Printable(t.label) + " (" + t.details + ")"
}

// longTitles gives every node a title that no other has.
func (t *Tree) longTitles() []string {
	titles := make([]title, len(t.Nodes))
	branches := t.enclosingBranches()
	for i, n := range t.Nodes {
		titles[i] = title{label: n.Label}.with(branches[i]).with(fileAndLine(n.Pos))
	}
	for _, twins := range groupsAlike(titles) {
		t.addColumns(titles, twins)
	}
	for _, twins := range groupsAlike(titles) {
		t.addUses(titles, twins)
	}
	for _, twins := range groupsAlike(titles) {
		for nth, node := range twins {
			titles[node] = titles[node].with(fmt.Sprintf("%d of %d", nth+1, len(twins)))
		}
	}
	texts := make([]string, len(titles))
	for i := range titles {
		texts[i] = titles[i].String()
	}
	return texts
}

// enclosingBranches gives each node its nearest named branch, as in "in patrol", or "".
func (t *Tree) enclosingBranches() []string {
	around := make([]string, len(t.Nodes))
	below := make([]string, len(t.Nodes)) // what a node's children are in
	for i, n := range t.Nodes {
		if n.Parent >= 0 {
			around[i] = below[n.Parent]
		}
		if n.RootOf != "" && n.RootOf != n.Label {
			around[i] = "in " + source.Brief(n.RootOf)
		}
		below[i] = around[i]
		if name := t.BranchName(i); name != "" {
			below[i] = "in " + source.Brief(name)
		}
	}
	return around
}

// groupsAlike returns each set of several nodes that have one title.
func groupsAlike(titles []title) [][]int {
	nodesOf := map[title][]int{}
	for node, title := range titles {
		nodesOf[title] = append(nodesOf[title], node)
	}
	var groups [][]int
	for _, nodes := range nodesOf {
		if len(nodes) > 1 {
			groups = append(groups, nodes)
		}
	}
	return groups
}

// addColumns tells apart the nodes that are written side by side on one line.
func (t *Tree) addColumns(titles []title, twins []int) {
	columns := map[int]bool{}
	for _, node := range twins {
		columns[t.Nodes[node].Pos.Column] = true
	}
	if len(columns) == 1 {
		return
	}
	for _, node := range twins {
		titles[node].details += fmt.Sprintf(":%d", t.Nodes[node].Pos.Column)
	}
}

// addUses tells apart the copies of a subtree's node, each by the nearest use that has the fewest copies below it.
func (t *Tree) addUses(titles []title, twins []int) {
	copiesBelow := map[source.Pos]int{}
	for _, node := range twins {
		for _, use := range t.usesAbove(node) {
			copiesBelow[use]++
		}
	}
	for _, node := range twins {
		fewest := len(twins)
		detail := ""
		for _, use := range t.usesAbove(node) {
			if copiesBelow[use] < fewest {
				fewest = copiesBelow[use]
				detail = "used at " + fileAndLine(use)
			}
		}
		titles[node] = titles[node].with(detail)
	}
}

// usesAbove lists where the subtrees that a node is in are named, the nearest first.
func (t *Tree) usesAbove(node int) []source.Pos {
	var uses []source.Pos
	for at := node; at >= 0; at = t.Nodes[at].Parent {
		n := &t.Nodes[at]
		if n.IsSubtree && at != node {
			uses = append(uses, n.Pos)
		} else if n.RootOf != "" {
			uses = append(uses, n.UsedAt)
		}
	}
	return uses
}

// fileAndLine is a position without its folder and column, or "" if it has no line.
func fileAndLine(pos source.Pos) string {
	if pos.Line == 0 {
		return ""
	}
	return fmt.Sprintf("%s:%d", source.Printable(filepath.Base(pos.Name())), pos.Line)
}
