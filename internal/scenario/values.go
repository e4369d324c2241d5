package scenario

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/source"
)

// typeOf is the type that a first value gives its variable. It is 0 for a list, a map or nothing.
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
	if target.ReadOnly {
		l.errs.Addf(v.Pos, "'%s' can only be read", target.Name)
		return target.First
	}
	if v.Kind != doc.Scalar {
		const text = "'%s' needs a bool, a number or a string, got %s"
		l.errs.Addf(v.Pos, text, source.Printable(target.Name), v.Describe())
		return target.First
	}
	like := target.First
	if target.Undeclared {
		like = expr.Value{Type: typeOf(v)}
	}
	noteReal(target, v)
	value, err := parseLike(like, v)
	if err != nil {
		hint := ""
		if looksLikeExpression(v) {
			hint = "; only a script's effects can work a value out"
		}
		l.errs.Addf(v.Pos, "'%s' is a %v: %v%s", source.Printable(target.Name), like.Type, err, hint)
	}
	return value
}

// parseLike reads a scalar as the type of a variable's first value.
func parseLike(first expr.Value, v *doc.Value) (expr.Value, error) {
	switch first.Type {
	case expr.Bool:
		on, err := v.Bool()
		return expr.OfBool(on), err
	case expr.Number:
		number, err := v.Number()
		return expr.OfNumber(number), err
	case expr.String:
		return parseString(first, v)
	default: // the variable's declaration has an error
		return expr.Value{}, nil
	}
}

// parseString refuses an unquoted number or bool, which suggests that the variable was not meant to be a string.
func parseString(first expr.Value, v *doc.Value) (expr.Value, error) {
	firstText := doc.Word(first.Str)
	switch {
	case typeOf(v) == expr.Number && firstText.LooksGrouped():
		return expr.Value{}, fmt.Errorf("its first value %s", firstText.GroupedHint())
	case typeOf(v) != expr.String && first.Str != "":
		return expr.Value{}, fmt.Errorf("its first value is %v; put %s in quotes if it is meant as text", first, v.Text)
	}
	return expr.OfString(v.Text), nil
}

func looksLikeExpression(v *doc.Value) bool {
	return typeOf(v) == expr.String && strings.Contains(v.Text, " ") && strings.ContainsAny(v.Text, "+-*/<>=")
}

// target reads "hp", "ada.hp" or "grunt.hp". The variable is nil if there is none of that name.
func (l *loader) target(key *doc.Value) (*expr.Var, Agents) {
	dot := strings.LastIndexByte(key.Text, '.')
	agents := Every
	if dot >= 0 {
		agents = l.agentsNamed(key.Text[:dot], key.Pos)
	}
	return l.targetFor(agents, key.Text[dot+1:], key), agents
}

// targetFor finds a variable that a key gives some agents a value for, or returns nil.
func (l *loader) targetFor(agents Agents, name string, key *doc.Value) *expr.Var {
	v := l.vars[name]
	if v == nil {
		v = l.anyEntry(name)
	}
	l.file.Assigned[v] = true
	switch {
	case v == nil && !l.errs.Full():
		l.errs.Addf(key.Pos, "%s%s", l.leafScope().Unknown(name), key.SpaceHint())
	case v != nil && v.Shared && agents != Every:
		l.errs.Addf(key.Pos, "'%s' is shared, so it has no copy for one agent", name)
	}
	return v
}

func (l *loader) assignment(target *expr.Var, agents Agents, v *doc.Value) Assignment {
	return Assignment{Var: target, Agents: agents, Value: l.value(target, v), Pos: v.Pos}
}

// assignments reads a map of values for variables.
// It puts the values for fewer agents last, so that they win in whichever order they are written.
func (l *loader) assignments(v *doc.Value, what string) (all []Assignment) {
	for _, entry := range l.Entries(v, what) {
		if target, agents := l.target(entry.Key); target != nil {
			all = append(all, l.assignment(target, agents, entry.Value))
		}
	}
	slices.SortStableFunc(all, func(a, b Assignment) int { return b.Agents.Count() - a.Agents.Count() })
	return all
}
