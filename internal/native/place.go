package native

import (
	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// placer says where each node of a compiled tree comes from: a file, a subtree
// of the registry, a custom type's builder, or a tree built in Go.
type placer struct {
	tree       *shape.Tree
	specs      *Specs
	subtrees   map[string]*engine.Spec // the registry's, and the file's in place of them
	registered map[*engine.Spec]bool   // the nodes of the registry's subtrees
	source     func(node int) *engine.Spec
	isCustom   func(typ string) bool
}

// place sets each node's Pos and Unwritten. A node that no file has takes
// the position of the file's node that brought it in.
func (c *Code[C]) place(tree *shape.Tree, compiled *engine.Tree[C], specs *Specs, file source.Pos) {
	p := placer{
		tree:       tree,
		specs:      specs,
		subtrees:   copyOf(c.Registry.Trees),
		registered: map[*engine.Spec]bool{},
		source:     func(node int) *engine.Spec { return compiled.Node(node).Source },
		isCustom:   func(typ string) bool { return c.Registry.Types[typ] != nil },
	}
	for _, root := range c.Registry.Trees {
		visit(root, nil, p.registered, func(*engine.Spec) {})
	}
	for _, sub := range specs.subtrees {
		p.subtrees[sub.name.Text] = sub.spec
	}
	if specs.Root != nil {
		p.written(0, specs.Root, file)
		return
	}
	p.made(0, file, &shape.Unwritten{Owner: compiled})
}

// written places the node that a spec was compiled to, and all below it.
func (p *placer) written(node int, spec *engine.Spec, pos source.Pos) {
	from := p.specs.from[spec]
	if from != nil {
		pos = from.Pos
	}
	if subtree := p.subtrees[spec.Name]; subtree != nil && isSubtree(spec) {
		p.written(node, subtree, pos)
		return
	}
	actual := p.source(node)
	if actual != spec && p.isData(actual) { // a builder returned a child, or a subtree
		p.written(node, actual, pos)
		return
	}
	n := &p.tree.Nodes[node]
	n.Pos = pos
	if from == nil {
		n.Unwritten.Owner = spec
	}
	if actual == spec && !p.isCustom(spec.Type) && len(n.Children) == len(childrenOf(spec)) {
		for nth, child := range childrenOf(spec) {
			p.written(n.Children[nth], child, pos)
		}
		return
	}
	last := n.Unwritten
	for _, child := range n.Children {
		p.made(child, pos, &last)
	}
}

// made places a node that Go code may have made. It numbers such nodes on from the last.
func (p *placer) made(node int, pos source.Pos, last *shape.Unwritten) {
	if spec := p.source(node); p.isData(spec) {
		p.written(node, spec, pos)
		return
	}
	last.Number++
	n := &p.tree.Nodes[node]
	n.Pos = pos
	n.Unwritten = *last
	for _, child := range n.Children {
		p.made(child, pos, last)
	}
}

// isData reports whether a spec is a file's or the registry's, and not one that a builder came up with.
func (p *placer) isData(spec *engine.Spec) bool {
	return p.specs.from[spec] != nil || p.registered[spec]
}
