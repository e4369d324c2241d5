package native

import (
	"github.com/rehearse/rehearse/engine"
)

// visit calls each for every spec that root reaches, through subtrees too.
// It skips the specs in seen, and adds to seen those that it visits.
func visit(root *engine.Spec, trees map[string]*engine.Spec, seen map[*engine.Spec]bool, each func(*engine.Spec)) {
	if root == nil || seen[root] {
		return
	}
	seen[root] = true
	each(root)
	if isSubtree(root) {
		visit(trees[root.Name], trees, seen, each)
	}
	for _, child := range childrenOf(root) {
		visit(child, trees, seen, each)
	}
}

func childrenOf(spec *engine.Spec) []*engine.Spec {
	if spec.Child != nil {
		return []*engine.Spec{spec.Child}
	}
	return spec.Children
}
