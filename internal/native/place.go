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
	subtrees   map[string]*engine.Spec // by name; the file's override the registry's
	registered map[*engine.Spec]bool   // the nodes of the registry's subtrees
	isCustom   func(typ string) bool
	info       func(node int) engine.NodeInfo
}

// place sets each node's Pos and Unwritten. A node of a tree or subtree built in Go has its line of Go.
// Any other that was not written in a file takes the position of the file's node that brought it in.
func (c *Code[C]) place(tree *shape.Tree, compiled *engine.Tree[C], specs *Specs, file source.Pos) {
	p := placer{
		tree:       tree,
		specs:      specs,
		subtrees:   copyOf(c.Registry.Trees),
		registered: map[*engine.Spec]bool{},
		info:       compiled.Node,
		isCustom:   func(typ string) bool { return c.Registry.Types[typ] != nil && !isPlain(c) },
	}
	for _, root := range c.Registry.Trees {
		visit(root, nil, p.registered, func(*engine.Spec) {})
	}
	for _, sub := range specs.subtrees {
		p.subtrees[sub.name.Text] = sub.spec
	}
	if specs.Root != nil {
		p.placeWritten(0, specs.Root, file)
		return
	}
	p.placeMade(0, file, &shape.Unwritten{Owner: compiled})
}

// placeWritten places the node that a spec was compiled to, and all below it.
func (p *placer) placeWritten(node int, spec *engine.Spec, pos source.Pos) {
	from := p.specs.from[spec]
	if from != nil {
		pos = from.Pos
	}
	if n := &p.tree.Nodes[node]; isSubtree(spec) && n.RootOf == "" {
		n.RootOf = spec.Name
		n.UsedAt = pos
	}
	if subtree := p.subtrees[spec.Name]; subtree != nil && isSubtree(spec) {
		p.placeWritten(node, subtree, pos)
		return
	}
	if isSubtree(spec) { // it is built in Go
		use := subtreeUse{path: source.Absolute(pos.Name()), line: pos.Line, column: pos.Column, name: spec.Name}
		p.placeInGo(node, pos, &shape.Unwritten{Owner: use})
		return
	}
	actual := p.info(node).Source
	if actual != spec && p.isWritten(actual) { // a builder returned a child, or a subtree
		p.placeWritten(node, actual, pos)
		return
	}
	n := &p.tree.Nodes[node]
	n.Pos = pos
	if from == nil {
		n.Unwritten.Owner = spec
	}
	children := childrenOf(spec)
	compiledAsWritten := actual == spec && !p.isCustom(spec.Type) && len(n.Children) == len(children)
	if compiledAsWritten {
		for nth, child := range children {
			p.placeWritten(n.Children[nth], child, pos)
		}
		return
	}
	last := n.Unwritten
	for _, child := range n.Children {
		p.placeMade(child, pos, &last)
	}
}

// placeMade places a node that Go code may have made, and all below it.
// Each node that Go code did make gets the number after last's.
func (p *placer) placeMade(node int, pos source.Pos, last *shape.Unwritten) {
	if spec := p.info(node).Source; p.isWritten(spec) {
		p.placeWritten(node, spec, pos)
		return
	}
	p.placeInGo(node, pos, last)
}

// subtreeUse is the place in a file that names a subtree built in Go. Each use may have its own nodes.
type subtreeUse struct {
	path         string
	line, column int
	name         string
}

// placeInGo is placeMade for a node that Go code did make.
func (p *placer) placeInGo(node int, pos source.Pos, last *shape.Unwritten) {
	last.Number++
	n := &p.tree.Nodes[node]
	n.Pos = pos
	if info := p.info(node); last.Owner != nil && info.File != "" {
		n.Pos = goPosition(info.File, info.Line)
	}
	n.Unwritten = *last
	for _, child := range n.Children {
		p.placeMade(child, pos, last)
	}
}

// isWritten reports whether a spec is in a file or the registry, and was not made by a custom type's builder.
func (p *placer) isWritten(spec *engine.Spec) bool {
	return p.specs.from[spec] != nil || p.registered[spec]
}
