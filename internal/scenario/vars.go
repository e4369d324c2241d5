package scenario

import (
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/native"
)

// readVars declares the file's variables, and then those that only the Go code has.
// It returns the first values that the file gives to fields of the Go context.
func (l *loader) readVars(own, shared *doc.Value) (goValues []Assignment) {
	goVars := l.code().Vars()
	ownEntries := l.Entries(own, "'vars'")
	sharedEntries := l.Entries(shared, "'shared'")
	for i, entry := range slices.Concat(ownEntries, sharedEntries) {
		v := &expr.Var{Name: entry.Key.Text, Shared: i >= len(ownEntries), Pos: entry.Key.Pos}
		field := slices.IndexFunc(goVars, func(goVar native.Var) bool { return goVar.Name == v.Name })
		if field >= 0 {
			v.ReadOnly = goVars[field].ReadOnly
			v.First.Type = goVars[field].Type
			v.First = l.value(v, entry.Value)
			goValues = append(goValues, Assignment{Var: v, Agents: Every, Value: v.First, Pos: entry.Value.Pos})
		} else {
			v.First.Type = typeOf(entry.Value)
			v.First = l.value(v, entry.Value)
			l.warnIfGrouped(entry.Value)
		}
		l.declare(v)
	}
	l.bindFields(goVars)
	return goValues
}

// bindFields ties each field of the Go context to a variable, which it declares if the file has not.
func (l *loader) bindFields(goVars []native.Var) {
	for i, goVar := range goVars {
		if l.vars[goVar.Name] == nil {
			l.declare(&expr.Var{Name: goVar.Name, First: expr.Value{Type: goVar.Type}, ReadOnly: goVar.ReadOnly})
		}
		v := l.vars[goVar.Name]
		l.file.Fields = append(l.file.Fields, Field{Var: v, Index: i})
		l.file.Used[v] = true
	}
}

// agentValues reads the first values that agents have in place of the file's.
func (l *loader) agentValues() (values []Assignment) {
	for _, g := range l.file.Groups {
		for _, entry := range l.Entries(g.keys["vars"], "'vars'") {
			if target := l.targetFor(g.Agents, entry.Key.Text, entry.Key); target != nil {
				values = append(values, l.assignment(target, g.Agents, entry.Value))
			}
		}
	}
	return values
}

// declare gives a variable the next slot of its kind.
func (l *loader) declare(v *expr.Var) {
	l.errs.Add(v.Pos, expr.CheckName(v.Name))
	if l.vars[v.Name] != nil {
		l.errs.Addf(v.Pos, "'%s' is in both 'vars' and 'shared'", v.Name)
	}
	f := l.file
	if v.Shared {
		v.Slot = f.Shared
		f.Shared++
	} else {
		v.Slot = f.Own
		f.Own++
	}
	l.vars[v.Name] = v
	f.Vars = append(f.Vars, v)
}

// warnIfGrouped is for the places where 1_000 has to stay text, as stored files may rely on that.
func (l *loader) warnIfGrouped(v *doc.Value) {
	if v.LooksGrouped() {
		l.file.Warnings.Addf(v.Pos, "%s", v.GroupedHint())
	}
}
