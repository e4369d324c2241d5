package scenario

import (
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/native"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// LoadTree reads a bare tree as a file with one agent, no script, and every leaf free.
func (ld Loader) LoadTree(path string) (*File, error) {
	l := ld.begin(path)
	l.buildTree(path, source.Pos{}, nil)
	return l.bare()
}

// FromCode is LoadTree for the tree that is built in Go.
func (ld Loader) FromCode() (*File, error) {
	l := ld.begin("")
	l.treeOf(nil, source.Pos{}, false)
	return l.bare()
}

func (l *loader) bare() (*File, error) {
	l.index()
	l.readAgents(nil)
	f := l.file
	f.Setup = l.setup(nil, nil)
	f.Explore = Explore{Free: slices.Repeat([]bool{true}, len(f.Setup.Keys)), Dts: []time.Duration{finestStep(f.Tree)}}
	return f, l.errs.Err()
}

// finestStep is the default step, or a shorter one that lands on each of the tree's times.
func finestStep(tree *shape.Tree) time.Duration {
	step := DefaultDt
	for i := 0; tree != nil && i < len(tree.Nodes); i++ {
		for rest := tree.Nodes[i].Duration; rest > 0; {
			step, rest = rest, step%rest
		}
	}
	return max(step, time.Millisecond)
}

// LoadAny reads a scenario file or a bare tree, going by its name.
func (ld Loader) LoadAny(path string) (*File, error) {
	if IsScenarioFile(path) {
		return ld.Load(path)
	}
	return ld.LoadTree(path)
}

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
	for _, name := range tree.Spare {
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
