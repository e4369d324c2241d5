package scenario

import (
	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/native"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

func (l *loader) readTree(top map[string]*doc.Value, pos source.Pos) {
	l.treeOf(top, pos, false)
	l.index()
}

// treeOf reads the tree of a scenario file, which may be borrowing another's.
func (l *loader) treeOf(top map[string]*doc.Value, pos source.Pos, borrowed bool) {
	tree := top["tree"]
	switch {
	case tree == nil && l.code().HasTree():
		l.file.Tree = l.code().Build(native.NewSpecs(&l.errs), source.Pos{File: pos.File})
	case tree == nil:
		l.errs.Addf(pos, "the file needs a 'tree': a path, or the root node")
	case tree.Kind != doc.Scalar:
		l.buildSpecs(tree, top)
	case !IsScenarioFile(tree.Text):
		l.buildTree(l.beside(tree), tree.Pos, top)
	case borrowed || top["trees"] != nil || top["btcpp"] != nil:
		l.errs.Addf(tree.Pos, "a tree can be borrowed only whole, and only from a scenario file that does not borrow its own")
	default:
		if other := l.parse(l.beside(tree), tree.Pos); other != nil {
			l.treeOf(l.fields(other, "a scenario file", fileKeys...), other.Pos, true)
		}
	}
}

func (l *loader) beside(path *doc.Value) string { return l.Disk.Beside(path.Pos.Name(), path.Text) }

func (l *loader) code() native.Builder {
	if l.Code == nil {
		return native.NoCode()
	}
	return l.Code
}

func (l *loader) buildTree(path string, from source.Pos, top map[string]*doc.Value) {
	if isXML(path) {
		l.buildXML(path, from, top)
	} else if root := l.parse(path, from); root != nil {
		l.buildSpecs(root, top)
	}
}

func (l *loader) buildSpecs(root *doc.Value, top map[string]*doc.Value) {
	if v := top["btcpp"]; v != nil {
		l.errs.Addf(v.Pos, "'btcpp' is for XML trees, and this tree is not one")
	}
	specs, whole := native.NewSpecs(&l.errs), true
	specs.Root = specs.Read(root)
	for _, entry := range l.entries(top["trees"], "'trees'") {
		subtree := entry.Value
		if subtree.Kind == doc.Scalar {
			subtree = l.parse(l.beside(subtree), subtree.Pos)
		}
		if whole = whole && subtree != nil; subtree != nil {
			specs.AddSubtree(entry.Key, subtree)
		}
	}
	if whole {
		l.file.Tree = l.code().Build(specs, root.Pos)
	}
}

// index notes the names that scripts may have.
func (l *loader) index() {
	tree := l.file.Tree
	if tree == nil {
		return
	}
	l.scriptable = map[string][]int{}
	for _, name := range tree.UnusedLeaves {
		l.scriptable[name] = nil
	}
	for i := range tree.Nodes {
		if n := &tree.Nodes[i]; n.Scripted() {
			l.scriptable[n.ID] = append(l.scriptable[n.ID], i)
			if alias(tree, n) != "" {
				l.scriptable[n.Name] = append(l.scriptable[n.Name], i)
			}
		}
	}
}

// alias is the name attribute of an XML leaf, which a script may use in place of its ID.
func alias(tree *shape.Tree, n *shape.Node) string {
	if tree.XML && n.Name != n.ID {
		return n.Name
	}
	return ""
}
