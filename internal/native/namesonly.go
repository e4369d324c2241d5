package native

import (
	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// namesOnly lists the nodes of a tree that does not build, so that the rest of its
// file can still be checked against their names. It returns nil if some of the
// tree is missing, as its names would then seem misspelt.
func namesOnly(specs *Specs, trees map[string]*engine.Spec, stubs map[leaf]bool, spare []string) *shape.Tree {
	nodes, whole := []shape.Node{{Parent: -1}}, true
	visit(specs.Root, trees, map[*engine.Spec]bool{}, func(spec *engine.Spec) {
		from, isSubtree := specs.from[spec], source.Fold(spec.Type) == "tree"
		if whole = whole && from != nil && spec.Type != "" && (!isSubtree || trees[spec.Name] != nil); !whole || isSubtree {
			return
		}
		n := describeNode(spec)
		if n.Pos, n.Label, n.HasCode = from.Pos, spec.Name, !stubs[leafOf(spec)]; n.Label == "" {
			n.Label = spec.Type
		}
		nodes = append(nodes, n)
	})
	if !whole {
		return nil
	}
	tree := shape.NewTree(nodes)
	tree.NamesOnly, tree.UnusedLeaves = true, spare
	return tree
}
