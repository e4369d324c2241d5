package native

import (
	"slices"
	"time"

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
	return &program[C]{code: p.code, tree: tree, shape: p.shape, origin: originsIn(tree, origins), keptChildren: kept}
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

// Stub is part of shape.Program. The program may be a mutant.
func (p *program[C]) Stub(nodes, dropped []int) shape.Program {
	const name = "stub"
	specs := p.tree.NodeSpecs()
	origins := make(map[*engine.Spec]int, len(specs))
	byOrigin := make(map[int]*engine.Spec, len(specs))
	for i, spec := range specs {
		origins[spec] = i
		if p.origin != nil {
			origins[spec] = p.origin[i]
		}
		byOrigin[origins[spec]] = spec
	}
	for _, node := range nodes {
		if spec := byOrigin[node]; spec != nil { // a mutant may lack it
			*spec = engine.Spec{Type: "action", Name: name}
		}
	}
	for _, node := range dropped {
		if parent := byOrigin[p.shape.Nodes[node].Parent]; parent != nil {
			isNode := func(child *engine.Spec) bool { return child == byOrigin[node] }
			parent.Children = slices.DeleteFunc(parent.Children, isNode)
		}
	}
	var registry engine.Registry[C]
	registry.Placeholder = func(*engine.Spec) engine.Node[C] {
		return engine.Action(name, func(C, time.Duration) engine.Status { return engine.Failure }) // the host answers
	}
	tree, err := registry.Build(specs[0])
	if err != nil {
		panic(err) // it is smaller than a tree that has been built
	}
	origin := originsIn(tree, origins)
	return &program[C]{code: p.code, tree: tree, shape: p.shape, origin: origin, keptChildren: p.keptChildren}
}

func originsIn[C any](tree *engine.Tree[C], origins map[*engine.Spec]int) []int {
	origin := make([]int, tree.Len())
	for i := range origin {
		origin[i] = origins[tree.Node(i).Source]
	}
	return origin
}
