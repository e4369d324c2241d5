package scenario

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/native"
	"github.com/rehearse/rehearse/internal/source"
)

// readVars declares the file's variables, and then those that only the Go code has.
func (l *loader) readVars(own, shared *doc.Value) {
	f, bound := l.file, l.code().Vars()
	f.Setup = new(Setup)
	for _, group := range []struct {
		entries []doc.Field
		shared  bool
	}{{l.Entries(own, "'vars'"), false}, {l.Entries(shared, "'shared'"), true}} {
		for _, entry := range group.entries {
			v := &expr.Var{Name: entry.Key.Text, Shared: group.shared, Pos: entry.Key.Pos}
			v.First.Type = typeOf(entry.Value)
			field := slices.IndexFunc(bound, func(b native.Var) bool { return b.Name == v.Name })
			if field >= 0 {
				v.First.Type, v.ReadOnly = bound[field].Type, bound[field].ReadOnly
			}
			v.First = l.value(v, entry.Value)
			if field < 0 {
				l.warnIfGrouped(entry.Value)
			}
			if l.declare(v); field >= 0 {
				f.Setup.Values = append(f.Setup.Values, Assignment{v, Every, v.First, entry.Value.Pos})
			}
		}
	}
	for i, b := range bound {
		if l.vars[b.Name] == nil {
			l.declare(&expr.Var{Name: b.Name, First: expr.Value{Type: b.Type}, ReadOnly: b.ReadOnly})
		}
		f.Fields = append(f.Fields, Field{l.vars[b.Name], i})
		f.Used[l.vars[b.Name]] = true
	}
	for i := 0; f.Tree != nil && i < len(f.Tree.Reads); i++ {
		f.Used[l.vars[f.Tree.Reads[i].Variable]] = true
	}
}

func (l *loader) declare(v *expr.Var) {
	l.errs.Add(v.Pos, expr.CheckName(v.Name))
	if l.vars[v.Name] != nil {
		l.errs.Addf(v.Pos, "'%s' is in both 'vars' and 'shared'", v.Name)
	}
	count := &l.file.Own
	if v.Shared {
		count = &l.file.Shared
	}
	v.Slot = *count
	*count++
	l.vars[v.Name], l.file.Vars = v, append(l.file.Vars, v)
}

// warnIfGrouped is for the places where 1_000 has to stay text, as stored files may rely on that.
func (l *loader) warnIfGrouped(v *doc.Value) {
	if v.LooksGrouped() {
		l.file.Warnings.Addf(v.Pos, "%s", v.GroupedHint())
	}
}

func typeOf(v *doc.Value) expr.Type {
	switch {
	case v.Kind != doc.Scalar:
		return 0
	case v.Quoted:
		return expr.String
	case strings.EqualFold(v.Text, "true") || strings.EqualFold(v.Text, "false"):
		return expr.Bool
	case v.LooksNumeric():
		return expr.Number
	}
	return expr.String
}

// value reads a plain value of a variable's type.
func (l *loader) value(target *expr.Var, v *doc.Value) expr.Value {
	var value expr.Value
	var err error
	switch typ := target.First.Type; {
	case target.ReadOnly:
		l.errs.Addf(v.Pos, "'%s' can only be read", target.Name)
		return target.First
	case v.Kind != doc.Scalar:
		l.errs.Addf(v.Pos, "'%s' needs a bool, a number or a string, got %s", source.Printable(target.Name), v.Describe())
		return target.First
	case typ == expr.Bool:
		var on bool
		on, err = v.Bool()
		value = expr.OfBool(on)
	case typ == expr.Number:
		var number float64
		number, err = v.Number()
		value = expr.OfNumber(number)
	case typ == expr.String && v.LooksNumeric() && !v.Quoted && doc.Word(target.First.Str).LooksGrouped():
		err = fmt.Errorf("its first value %s", doc.Word(target.First.Str).GroupedHint())
	case typ == expr.String && typeOf(v) != expr.String && target.First.Str != "":
		err = fmt.Errorf("its first value is %v; put %s in quotes if it is meant as text", target.First, v.Text)
	case typ == expr.String:
		value = expr.OfString(v.Text)
	}
	if err != nil && typeOf(v) == expr.String && strings.Contains(v.Text, " ") && strings.ContainsAny(v.Text, "+-*/<>=") {
		err = fmt.Errorf("%w; only a script's effects can work a value out", err)
	}
	if err != nil {
		l.errs.Addf(v.Pos, "'%s' is a %v: %v", source.Printable(target.Name), target.First.Type, err)
	}
	return value
}

// target reads "hp" or "ada.hp". It returns nil after an error.
func (l *loader) target(key *doc.Value) (v *expr.Var, agent int) {
	name, agent := key.Text, Every
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		name, agent = name[dot+1:], l.agent(name[:dot], key.Pos)
	}
	switch v = l.vars[name]; {
	case v == nil && !l.errs.Full():
		l.errs.Addf(key.Pos, "%s%s", l.leafScope().Unknown(name), key.SpaceHint())
	case v != nil && v.Shared && agent != Every:
		l.errs.Addf(key.Pos, "'%s' is shared, so it has no copy for one agent", name)
	}
	return v, agent
}

// assignments puts one agent's values last, so that they win in whichever order they are written.
func (l *loader) assignments(v *doc.Value, what string) []Assignment {
	var forAll, forOne []Assignment
	for _, entry := range l.Entries(v, what) {
		target, agent := l.target(entry.Key)
		if target == nil {
			continue
		}
		if assignment := (Assignment{target, agent, l.value(target, entry.Value), entry.Value.Pos}); agent == Every {
			forAll = append(forAll, assignment)
		} else {
			forOne = append(forOne, assignment)
		}
	}
	return append(forAll, forOne...)
}

func (l *loader) leafScope() expr.Scope { return expr.Scope{Vars: l.vars, Agents: l.file.Agents} }

func (l *loader) checkScope() expr.Scope {
	if l.file.Tree == nil { // it has errors of its own
		return expr.Scope{Vars: l.vars, Nodes: func(string) ([]int, error) { return nil, nil }}
	}
	return expr.Scope{Vars: l.vars, Agents: l.file.Agents, Nodes: l.file.Tree.Find}
}

// condition compiles an expression, if there is one.
func (l *loader) condition(v *doc.Value, scope expr.Scope) *expr.Expr {
	if v == nil || l.errs.Full() {
		return nil
	}
	e := expr.Condition(v, scope, &l.errs)
	if e != nil {
		l.noteUse(e)
	}
	return e
}

func (l *loader) noteUse(e *expr.Expr) {
	for _, view := range e.Views {
		l.file.Used[view.Var] = true
	}
}
