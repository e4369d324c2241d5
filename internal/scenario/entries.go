package scenario

import (
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// bindEntries gives each entry of the tree's blackboard a variable: the file's own of that name, or a new one.
func (r *roleLoader) bindEntries() {
	if r.Tree == nil || r.Tree.Blackboard == nil {
		return
	}
	r.entries = map[*expr.Var]*shape.Entry{}
	for i := range r.Tree.Blackboard.Entries {
		entry := &r.Tree.Blackboard.Entries[i]
		v := r.vars[entry.Variable]
		if v == nil {
			v = r.declareEntry(entry.Variable)
			v.Pos = entry.Pos
		}
		if entry.Clash != nil && v.Undeclared && !slices.Contains(r.file.Warnings, entry.Clash) {
			r.file.Warnings = append(r.file.Warnings, entry.Clash)
		}
		r.putOnBoard(v, entry.Pos)
		r.entries[v] = entry
	}
	if r.Tree.Blackboard.ComputesKeys {
		for _, v := range r.file.Vars {
			r.putOnBoard(v, r.Tree.Nodes[0].Pos)
		}
	}
}

// putOnBoard has a variable stand for a blackboard entry, which the tree uses at pos.
func (l *loader) putOnBoard(v *expr.Var, pos source.Pos) {
	v.OnBoard = true
	l.file.Used[v] = true
	l.refuseField(v, pos)
}

// refuseField reports a variable of the Go context that an XML tree uses too, as each would keep its own value.
func (l *loader) refuseField(v *expr.Var, pos source.Pos) {
	if l.file.Code != nil && l.file.IsField(v) {
		l.errs.Addf(pos, "'%s' is a variable of the Go code, so an XML tree cannot use it; rename one", v.Name)
	}
}

func (l *loader) declareEntry(name string) *expr.Var {
	v := &expr.Var{Name: name, OnBoard: true, Undeclared: true}
	l.declare(v)
	l.file.Used[v] = true
	return v
}

// anyEntry is an expr.Scope's Entry. If a tree works out its keys as it runs, any name may be one of them.
// Such a key does not hide the clock's dt, unless the file declares it.
func (l *loader) anyEntry(name string) *expr.Var {
	computesKeys := func(tree *shape.Tree) bool { return tree.Blackboard != nil && tree.Blackboard.ComputesKeys }
	if !l.file.AnyTree(computesKeys) || expr.CheckName(name) != nil || name == "dt" {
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
func (r *roleLoader) overrideBuiltIns(top keyValues) {
	tree := r.Tree
	if tree == nil || tree.Blackboard == nil {
		return
	}
	var nodes []int
	for _, name := range scriptNamesIn(top, r.agentKeys) {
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
		r.Tree = tree.Blackboard.Override(nodes)
	}
}

// checkAnswerable refuses to free or force a built-in node that runs by its own rule, as nothing asks for its answer.
func (r *roleLoader) checkAnswerable(scripting *Scripting, leaves []int, name *doc.Value) {
	runsOwnRule := func(node int) bool {
		return r.Tree.Nodes[node].BuiltIn && scripting.Scripts[scripting.ScriptOf[node]] == nil
	}
	if slices.ContainsFunc(leaves, runsOwnRule) {
		r.errs.Addf(name.Pos, "%s runs by its own rule here; give it a script under 'leaves' first", name.Describe())
	}
}

// scriptNamesIn lists the keys of every 'leaves' in a file that applies to an agent. It reports no mistakes.
func scriptNamesIn(top, agent keyValues) (names []string) {
	add := func(leaves *doc.Value) {
		if leaves == nil {
			return
		}
		for _, field := range leaves.Fields {
			names = append(names, field.Key.Text)
		}
	}
	add(top["leaves"])
	add(agent["leaves"])
	for _, sc := range top["scenarios"].List() {
		add(sc.Lookup("leaves").Value)
		for _, step := range sc.Lookup("steps").Value.List() {
			add(step.Lookup("leaves").Value)
		}
	}
	return names
}
