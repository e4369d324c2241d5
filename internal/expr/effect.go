package expr

import (
	"regexp"
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/source"
)

// Effect is a compiled statement: name = EXPR, name += EXPR or name -= EXPR. The name may be a port.NAME.
type Effect struct {
	Target *Var
	Port   string // the port that names the target, or ""
	*Expr         // the target's new value
}

// Value works out the target's new value.
func (e *Effect) Value(env *Env) Value { return e.root.eval(env) }

// GivesReal reports whether a whole number that the effect puts on a blackboard is a double.
// A declared target says so itself. Any other takes after the variables that the effect reads.
func (e *Effect) GivesReal() bool {
	readsReal := func(view View) bool { return view.Var.IsReal }
	return e.Target.IsReal || e.Target.Undeclared && slices.ContainsFunc(e.Views, readsReal)
}

// statement matches an effect. Its groups are "port." if it is there, the name, the "+" or "-" if
// there is one, and the expression.
var statement = regexp.MustCompile(`(?s)^\s*(port\.)?(` + identifier + `)\s*([+-]?)=([^=].*|)$`)

// Statement compiles an effect. After an error it returns nil.
func Statement(v *doc.Value, scope Scope, errs *source.Errors) *Effect {
	match := statement.FindStringSubmatch(v.Text)
	if match == nil {
		errs.Addf(v.Pos, "want an effect such as 'hp = 10', 'hp += 1' or 'hp -= 1', got %s", v.Describe())
		return nil
	}
	if errs.Full() {
		return nil
	}
	name, operator, rightSide := match[2], match[3], match[4]
	effect := &Effect{Target: scope.lookup(name)}
	if match[1] != "" {
		effect.Port = name
		effect.Target = portTarget(name, v.Pos, scope, errs)
	} else if effect.Target == nil {
		errs.Addf(v.Pos, "%s", scope.Unknown(name))
	}
	want := effect.wantedType(operator, v.Pos, errs)
	if want == noType {
		return nil
	}
	effect.Expr = compile(v, len(v.Text)-len(rightSide), want, scope, errs)
	if effect.Expr == nil {
		return nil
	}
	if operator != "" {
		effect.addOldValue(operator, v.Pos)
	}
	return effect
}

// portTarget returns the variable that a port names, or nil after an error.
func portTarget(name string, pos source.Pos, scope Scope, errs *source.Errors) *Var {
	port, err := scope.Port(name)
	switch {
	case err != nil:
		errs.Add(pos, err)
	case port.Var != nil:
		return port.Var
	case port.Literal.IsEmpty():
		return &Var{Name: portWord + "." + name, OnBoard: true, Undeclared: true}
	default:
		errs.Addf(pos, "port.%s is the literal %v, and only a {key} can be written", name, port.Literal)
	}
	return nil
}

// wantedType is the type of the right side, or noType after an error.
func (e *Effect) wantedType(operator string, pos source.Pos, errs *source.Errors) Type {
	switch target := e.Target; {
	case target == nil:
		return noType
	case target.Undeclared && operator == "":
		return anyType
	case target.Undeclared:
		return Number
	case target.First.Type == noType: // its declaration has the error
		return noType
	case target.ReadOnly:
		errs.Addf(pos, "'%s' can only be read", target.Name)
		return noType
	case operator != "" && target.First.Type != Number:
		hint := typeHint(variable(target))
		errs.Addf(pos, "'%s=' needs a number, but %s is a %v%s", operator, target.Name, target.First.Type, hint)
		return noType
	}
	return e.Target.First.Type
}

// addOldValue makes "hp += x" mean "hp = hp + x".
func (e *Effect) addOldValue(operator string, pos source.Pos) {
	at := func() source.Pos { return pos }
	old := variable(e.Target)
	if e.Target.OnBoard {
		old = entry(e.Target, at)
	}
	e.root.number = arithmetic(operator, old.number, e.root.number, at)
	e.Views = append(e.Views, View{Var: e.Target, Eval: old.eval})
}
