package scenario

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// leafFilter is a script name such as "Blade(on=false)".
type leafFilter struct {
	name  string     // in its one proper form
	ports int        // how many it names
	pos   source.Pos // where it was first written
}

// filterNamed reads a name that no leaf has as a filter. It returns nil if it does not have that form.
// It is an error if the filter means no leaf of any tree.
func (l *loader) filterNamed(name string, pos source.Pos) *leafFilter {
	written, isFilter := shape.ParsePortFilter(name)
	if !isFilter || l.lacksTree() || hasLeaf(l.roles, name) {
		return nil
	}
	if known := l.filters[written.String()]; known != nil {
		return known
	}
	filter := &leafFilter{name: written.String(), ports: len(written.Ports), pos: pos}
	l.filters[filter.name] = filter
	l.inAnyRole(name, func(r *roleLoader) { r.filtered[filter] = r.filterLeaves(written, pos) })
	return filter
}

func (r *roleLoader) filterLeaves(filter shape.PortFilter, pos source.Pos) []int {
	if leaves, isLeaf := r.scriptable[filter.Name]; isLeaf && len(leaves) == 0 {
		return nil // only an unused subtree has such a leaf
	}
	nodes, err := r.Tree.Filtered(filter)
	r.errs.Add(pos, err)
	found := len(nodes)
	leaves := slices.DeleteFunc(nodes, func(node int) bool { return !r.Tree.Nodes[node].Scripted() })
	if found > 0 && len(leaves) == 0 {
		r.errs.Addf(pos, "'%s' is not a leaf", source.Printable(filter.String()))
	}
	return leaves
}

// scriptKey returns the proper form of a key of 'leaves', and reports one that means no leaf of some roles.
func (l *loader) scriptKey(key *doc.Value, roles []*roleLoader) string {
	filter := l.filterNamed(key.Text, key.Pos)
	if filter == nil {
		l.checkLeafName(key, "a script for", roles)
		return key.Text
	}
	if len(roles) < len(l.roles) && len(roles[0].filtered[filter]) == 0 {
		written, _ := shape.ParsePortFilter(filter.name)
		roles[0].filterLeaves(written, key.Pos) // for its error, as only another agent's tree has such a leaf
	}
	return filter.name
}

// leavesNamed returns the leaves that a script of some name could answer for.
func (r *roleLoader) leavesNamed(name string) []int {
	if filter := r.filters[name]; filter != nil {
		return r.filtered[filter]
	}
	return r.scriptable[name]
}

// filtersByNode lists, for each leaf, the filters that have a script for it, those with more ports first.
func (r *roleLoader) filtersByNode(own ownScripts) map[int][]*leafFilter {
	byNode := map[int][]*leafFilter{}
	for _, name := range slices.Sorted(maps.Keys(r.filters)) {
		if r.scripts[name] == nil && !own.has(name) {
			continue
		}
		for _, node := range r.leavesNamed(name) {
			byNode[node] = append(byNode[node], r.filters[name])
		}
	}
	for _, node := range slices.Sorted(maps.Keys(byNode)) {
		slices.SortStableFunc(byNode[node], func(a, b *leafFilter) int { return cmp.Compare(b.ports, a.ports) })
	}
	return byNode
}

// reportTie is for a leaf whose two best scripts name equally many ports.
func (r *roleLoader) reportTie(n *shape.Node, a, b *leafFilter) {
	if source.Compare(a.pos, b.pos) > 0 {
		a, b = b, a
	}
	if r.ties[[2]*leafFilter{a, b}] {
		return
	}
	r.ties[[2]*leafFilter{a, b}] = true
	r.errs.Addf(b.pos, "both '%s' and '%s' mean the %s at %v; give it a script that names more of its ports",
		source.Printable(a.name), source.Printable(b.name), source.Printable(n.Label), n.Pos)
}
