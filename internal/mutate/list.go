package mutate

import (
	"slices"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// listMutants returns the mutants of some files, in file order.
// Files that share a tree or a subtree share its mutants.
func listMutants(files []*scenario.File) []*Mutant {
	list := mutantList{known: map[identity]*Mutant{}}
	for _, file := range files {
		for _, role := range file.Roles {
			list.addRole(file, role)
		}
	}
	addPathsToNamesakes(list.mutants)
	slices.SortStableFunc(list.mutants, func(a, b *Mutant) int { return source.Compare(a.Pos, b.Pos) })
	return list.mutants
}

type mutantList struct {
	mutants []*Mutant
	known   map[identity]*Mutant
}

// identity is what makes mistakes in different trees the same mutant.
type identity struct {
	origin nodeOrigin
	change string
}

// nodeOrigin is what makes nodes take the same mistakes. Go code may build unlike nodes for one place in a subtree,
// from the ports of each use.
type nodeOrigin struct {
	shape.Origin
	typ      string
	children int
}

func originsOf(tree *shape.Tree) []nodeOrigin {
	origins := make([]nodeOrigin, len(tree.Nodes))
	for node, origin := range tree.Origins() {
		n := &tree.Nodes[node]
		origins[node] = nodeOrigin{Origin: origin, typ: n.Type, children: len(n.Children)}
	}
	return origins
}

func (l *mutantList) addRole(file *scenario.File, role *scenario.Role) {
	origins := originsOf(role.Tree)
	nodesFrom := map[nodeOrigin][]int{}
	for node, origin := range origins {
		nodesFrom[origin] = append(nodesFrom[origin], node)
	}
	for node, origin := range origins {
		nodes := nodesFrom[origin]
		if node != nodes[0] {
			continue // this origin has been listed
		}
		for _, mistake := range mistakesAtAny(role.Tree, nodes) {
			m := l.findOrAdd(identity{origin: origin, change: mistake.Change}, &role.Tree.Nodes[node])
			m.addEdit(file, roleEdit{role: role, nodes: nodes, mistake: mistake})
		}
	}
}

// addEdit is given the edits of one file together.
func (m *Mutant) addEdit(file *scenario.File, edit roleEdit) {
	if len(m.sites) == 0 || m.sites[len(m.sites)-1].file != file {
		m.sites = append(m.sites, site{file: file})
	}
	last := &m.sites[len(m.sites)-1]
	last.edits = append(last.edits, edit)
}

func (l *mutantList) findOrAdd(id identity, n *shape.Node) *Mutant {
	m := l.known[id]
	if m == nil {
		m = &Mutant{Pos: n.Pos, Label: n.Label, Change: id.change, origin: id.origin}
		l.known[id] = m
		l.mutants = append(l.mutants, m)
	}
	return m
}

// mistakesAtAny lists the mistakes that could matter at any of some nodes, which have one origin.
func mistakesAtAny(tree *shape.Tree, nodes []int) []shape.Mistake {
	var all []shape.Mistake
	listed := map[string]bool{}
	for _, node := range nodes {
		for _, mistake := range mistakesAt(tree, node) {
			if !listed[mistake.Change] {
				listed[mistake.Change] = true
				all = append(all, mistake)
			}
		}
	}
	return all
}

// addPathsToNamesakes tells apart the mutants of nodes that have one label and position, as when one line of Go
// builds several.
func addPathsToNamesakes(mutants []*Mutant) {
	type name struct{ pos, label string }
	nameOf := func(m *Mutant) name { return name{pos: m.Pos.String(), label: m.Label} }
	firstOrigins := map[name]nodeOrigin{}
	isShared := map[name]bool{}
	for _, m := range mutants {
		first, known := firstOrigins[nameOf(m)]
		if !known {
			firstOrigins[nameOf(m)] = m.origin
		} else if first != m.origin {
			isShared[nameOf(m)] = true
		}
	}
	for _, m := range mutants {
		if isShared[nameOf(m)] {
			first := m.sites[0].edits[0]
			m.Label += " (" + first.role.Tree.Path(first.nodes[0]) + ")"
		}
	}
}
