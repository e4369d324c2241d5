package scenario

import (
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
)

// Entry returns what the tree does with the blackboard entry that a variable stands for, or nil if it mentions none.
func (f *File) Entry(v *expr.Var) *shape.Entry { return f.entries[v] }

// TreeWrites reports whether the tree's own nodes may change a variable.
func (f *File) TreeWrites(v *expr.Var) bool {
	if entry := f.Entry(v); entry != nil {
		return entry.Written
	}
	for _, read := range f.Tree.Reads {
		if read.Writes && read.Variable == v.Name {
			return true
		}
	}
	return v.OnBoard // the tree works out its keys as it runs
}

// bindEntries gives each entry of the tree's blackboard a variable: the file's own of that name, or a new one.
func (l *loader) bindEntries() {
	f := l.file
	if f.Tree == nil || f.Tree.Blackboard == nil {
		return
	}
	board := f.Tree.Blackboard
	for _, v := range f.Vars {
		v.OnBoard = board.ComputesKeys
		f.Used[v] = board.ComputesKeys
	}
	f.entries = map[*expr.Var]*shape.Entry{}
	for i := range board.Entries {
		entry := &board.Entries[i]
		v := l.vars[entry.Variable]
		if v == nil {
			v = l.declareEntry(entry.Variable)
			v.Pos = entry.Pos
		}
		if entry.Clash != nil && v.Undeclared {
			f.Warnings = append(f.Warnings, entry.Clash)
		}
		v.OnBoard = true
		f.entries[v] = entry
		f.Used[v] = true
	}
}

func (l *loader) declareEntry(name string) *expr.Var {
	v := &expr.Var{Name: name, OnBoard: true, Undeclared: true}
	l.declare(v)
	l.file.Used[v] = true
	return v
}

// anyEntry is an expr.Scope's Entry. If the tree works out its keys as it runs, any name may be one of them.
func (l *loader) anyEntry(name string) *expr.Var {
	tree := l.file.Tree
	if tree == nil || tree.Blackboard == nil || !tree.Blackboard.ComputesKeys || expr.CheckName(name) != nil {
		return nil
	}
	return l.declareEntry(name)
}

// noteReal makes a variable a double if the file gives it a number with a point or an exponent.
func noteReal(target *expr.Var, v *doc.Value) {
	isHex := strings.ContainsAny(v.Text, "xX")
	if typeOf(v) == expr.Number && !isHex && strings.ContainsAny(v.Text, ".eE") {
		target.IsReal = true
	}
}

// overrideBuiltIns makes leaves of the tree's built-in nodes that any 'leaves' in the file names.
func (l *loader) overrideBuiltIns(top keyValues) {
	tree := l.file.Tree
	if tree == nil || tree.Blackboard == nil {
		return
	}
	var nodes []int
	for _, name := range scriptNamesIn(top) {
		named, _ := tree.Named(name)
		for _, node := range named {
			n := &tree.Nodes[node]
			isLabelOnly := n.Label == name && n.ID != name && n.Alias != name
			if n.BuiltIn && !isLabelOnly {
				nodes = append(nodes, node)
			}
		}
	}
	if len(nodes) > 0 {
		l.file.Tree = tree.Blackboard.Override(nodes)
	}
}

// checkAnswerable refuses to free or force a built-in node that runs by its own rule, as nothing asks for its answer.
func (l *loader) checkAnswerable(setup *Setup, leaves []int, name *doc.Value) {
	runsOwnRule := func(node int) bool {
		return l.file.Tree.Nodes[node].BuiltIn && setup.Scripts[setup.ScriptOf[node]] == nil
	}
	if slices.ContainsFunc(leaves, runsOwnRule) {
		l.errs.Addf(name.Pos, "%s runs by its own rule here; give it a script under 'leaves' first", name.Describe())
	}
}

// scriptNamesIn lists the keys of every 'leaves' in a file. It reports no mistakes.
func scriptNamesIn(top keyValues) (names []string) {
	add := func(leaves *doc.Value) {
		if leaves == nil {
			return
		}
		for _, field := range leaves.Fields {
			names = append(names, field.Key.Text)
		}
	}
	add(top["leaves"])
	for _, sc := range top["scenarios"].List() {
		add(sc.Lookup("leaves").Value)
		for _, step := range sc.Lookup("steps").Value.List() {
			add(step.Lookup("leaves").Value)
		}
	}
	return names
}

// WithTree loads the file again, for a tree that differs from its own only in the literals of ports.
func (f *File) WithTree(tree *shape.Tree) (*File, error) {
	l := f.loader.begin(f.Path)
	l.file.Format = f.Format
	l.file.types = f.types
	l.file.Tree = tree
	l.readFile(f.Doc)
	return l.end()
}
