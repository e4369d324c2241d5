package native

import (
	"cmp"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
)

// namesOnly lists the nodes of a tree that does not build, so that the rest of its
// file can still be checked against their names. It returns nil if some of the
// tree is missing, as its names would then seem misspelt.
func namesOnly(specs *Specs, trees map[string]*engine.Spec, stubs map[leaf]bool, unusedLeaves []string) *shape.Tree {
	var reached []*engine.Spec
	visit(specs.Root, trees, map[*engine.Spec]bool{}, func(spec *engine.Spec) { reached = append(reached, spec) })

	// Every node is listed as a child of one blank root.
	nodes := []shape.Node{{Parent: -1}}
	for _, spec := range reached {
		from := specs.from[spec]
		if from == nil || spec.Type == "" {
			return nil
		}
		if isSubtree(spec) {
			if trees[spec.Name] == nil {
				return nil
			}
			continue
		}
		n := describeNode(spec, typeOf(spec))
		n.Pos = from.Pos
		n.Label = cmp.Or(spec.Name, spec.Type)
		n.HasCode = !stubs[leafOf(spec)]
		specs.showAsWritten(&n, spec, spec)
		nodes = append(nodes, n)
	}
	tree := shape.NewTree(nodes)
	tree.NamesOnly = true
	tree.UnusedLeaves = unusedLeaves
	return tree
}
