package scenario

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// leafFilter is a script name such as "Blade(on=false)", and the leaves that it means.
type leafFilter struct {
	name  string // in its one proper form
	ports int    // how many it names
	nodes []int
	pos   source.Pos // where it was first written
}

// filterLeaves reads a name that no leaf has as a filter. It returns nil if it does not have that form.
func (l *loader) filterLeaves(name string, pos source.Pos) *leafFilter {
	filter, isFilter := shape.ParsePortFilter(name)
	if _, isLeaf := l.scriptable[name]; isLeaf || !isFilter || l.file.Tree == nil {
		return nil
	}
	if known := l.filters[filter.String()]; known != nil {
		return known
	}
	s := &leafFilter{name: filter.String(), ports: len(filter.Ports), pos: pos}
	l.filters[s.name] = s
	if leaves, isLeaf := l.scriptable[filter.Name]; isLeaf && len(leaves) == 0 {
		return s // only an unused subtree has such a leaf
	}
	nodes, err := l.file.Tree.Filtered(filter)
	l.errs.Add(pos, err)
	s.nodes = slices.DeleteFunc(nodes, func(node int) bool { return !l.file.Tree.Nodes[node].Scripted() })
	if len(nodes) > 0 && len(s.nodes) == 0 {
		l.errs.Addf(pos, "'%s' is not a leaf", source.Printable(s.name))
	}
	return s
}

// scriptKey returns the proper form of a key of 'leaves', and reports one that means no leaf.
func (l *loader) scriptKey(key *doc.Value) string {
	if s := l.filterLeaves(key.Text, key.Pos); s != nil {
		return s.name
	}
	l.checkLeafName(key, "a script for")
	return key.Text
}

// leavesNamed returns the leaves that a script of some name could answer for.
func (l *loader) leavesNamed(name string) []int {
	if s := l.filters[name]; s != nil {
		return s.nodes
	}
	return l.scriptable[name]
}

// filtersByNode lists, for each leaf, the filters that have a script for it, those with more ports first.
func (l *loader) filtersByNode(own ownScripts) map[int][]*leafFilter {
	byNode := map[int][]*leafFilter{}
	for _, name := range slices.Sorted(maps.Keys(l.filters)) {
		if l.fileScripts[name] == nil && !own.has(name) {
			continue
		}
		for _, node := range l.filters[name].nodes {
			byNode[node] = append(byNode[node], l.filters[name])
		}
	}
	for _, node := range slices.Sorted(maps.Keys(byNode)) {
		slices.SortStableFunc(byNode[node], func(a, b *leafFilter) int { return cmp.Compare(b.ports, a.ports) })
	}
	return byNode
}

// reportTie is for a leaf whose two best scripts name equally many ports.
func (l *loader) reportTie(n *shape.Node, a, b *leafFilter) {
	if source.Compare(a.pos, b.pos) > 0 {
		a, b = b, a
	}
	if l.ties[[2]*leafFilter{a, b}] {
		return
	}
	l.ties[[2]*leafFilter{a, b}] = true
	l.errs.Addf(b.pos, "both '%s' and '%s' mean the %s at %v; give it a script that names more of its ports",
		source.Printable(a.name), source.Printable(b.name), source.Printable(n.Label), n.Pos)
}
