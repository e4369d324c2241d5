package native

import (
	"slices"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
)

// addedNode is the origin of a mutant's node that the unchanged tree does not have.
const addedNode = -1

// specChange changes one node of a tree in place. If it moves the node's contents into a new spec
// and leaves a wrapper in their place, it returns that new spec. Otherwise it returns nil.
type specChange func(spec *engine.Spec) (moved *engine.Spec)

// mutant builds the tree with a change at some nodes. It returns nil if that takes the tree past a limit.
func (p *program[C]) mutant(nodes []int, change specChange) shape.Program {
	specs := p.tree.NodeSpecs() // each keeps its node's code, so no registry is needed
	origins := make(map[*engine.Spec]int, len(specs))
	for i, spec := range specs {
		origins[spec] = i
	}
	kept := map[int][]int{}
	for _, i := range nodes {
		before := specs[i].Children
		moved := change(specs[i])
		if len(specs[i].Children) < len(before) {
			kept[i] = placesIn(before, specs[i].Children)
		}
		if moved != nil {
			origins[moved] = i
			origins[specs[i]] = addedNode
		}
	}
	tree, err := engine.Registry[C]{}.Build(specs[0])
	if err != nil {
		return nil
	}
	origin := make([]int, tree.Len())
	for i := range origin {
		origin[i] = origins[tree.Node(i).Source]
	}
	return &program[C]{code: p.code, tree: tree, shape: p.shape, origin: origin, keptChildren: kept}
}

// placesIn returns where each of some specs is among all. They are in the same order.
func placesIn(all, some []*engine.Spec) []int {
	places := make([]int, len(some))
	at := 0
	for i, spec := range some {
		at += slices.Index(all[at:], spec)
		places[i] = at
	}
	return places
}
