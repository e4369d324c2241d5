package scenario

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// LoadAny reads a scenario file or a bare tree, going by its name.
func (ld Loader) LoadAny(path string) (*File, error) {
	if IsScenarioFile(path) {
		return ld.Load(path)
	}
	return ld.LoadTree(path)
}

// LoadTree reads a bare tree as a file with one agent, no script, and every leaf free.
func (ld Loader) LoadTree(path string) (*File, error) {
	l := ld.begin(path)
	if isXML(path) {
		l.buildXML(path, source.Pos{}, nil)
	} else if root := l.parse(path, source.Pos{}); root != nil {
		l.file.Subtrees = doc.NewMap()
		l.findSubtrees(root, map[string]bool{})
		l.buildSpecs(root, map[string]*doc.Value{"trees": l.file.Subtrees})
	}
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
	f.Explore = Explore{
		Free:  slices.Repeat([]bool{true}, len(f.Setup.ScriptNames)),
		Dts:   []time.Duration{finestStep(f.Tree)},
		Reset: f.Tree != nil && f.Tree.ResetKeepsMemory, // otherwise a reset leads only to the first state
	}
	return f, l.errs.Err()
}

// findSubtrees looks for each subtree in a file of its name beside the tree.
func (l *loader) findSubtrees(node *doc.Value, seen map[string]bool) {
	for _, key := range []string{"child", "children"} {
		for _, child := range node.Lookup(key).Value.Each() {
			l.findSubtrees(child, seen)
		}
	}
	typ, name := node.Lookup("type").Value, node.Lookup("name").Value
	if typ == nil || name == nil || source.Fold(typ.Text) != "tree" || name.Text == "" || seen[name.Text] {
		return
	}
	seen[name.Text] = true
	for _, ext := range []string{".json", ".yaml", ".yml"} {
		file := &doc.Value{Kind: doc.Scalar, Quoted: true, Text: name.Text + ext, Pos: name.Pos}
		if _, err := l.Disk.Stat(l.beside(file)); err == nil && filepath.Base(file.Text) == file.Text {
			l.file.Subtrees.Put(name.Text, file)
			if root := l.parse(l.beside(file), name.Pos); root != nil {
				l.findSubtrees(root, seen)
			}
			return
		}
	}
	if l.StandIns {
		l.file.Warnings.Addf(name.Pos, "no file beside this one holds the subtree %s, so an action stands in for it under 'trees'", name.Describe())
	} else {
		l.errs.Addf(name.Pos, "no subtree %s: put it in a file of that name beside this one, or under 'trees' in a scenario file", name.Describe())
	}
	standIn := doc.NewMap().Put("type", doc.Word("action")).Put("name", doc.String(name.Text))
	standIn.Pos = node.Pos
	l.file.Subtrees.Put(name.Text, standIn)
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
