package expr

import (
	"regexp"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/source"
)

// Effect is a compiled statement: name = EXPR, name += EXPR or name -= EXPR.
type Effect struct {
	Target *Var
	*Expr  // the target's new value
}

// Value works out the target's new value.
func (e *Effect) Value(env *Env) Value { return e.root.eval(env) }

// statement matches an effect. Its groups are the name, the "+" or "-" if there is one, and the expression.
var statement = regexp.MustCompile(`(?s)^\s*(` + identifier + `)\s*([+-]?)=([^=].*|)$`)

// Statement compiles an effect. After an error it returns nil.
func Statement(v *doc.Value, scope Scope, errs *source.Errors) *Effect {
	match := statement.FindStringSubmatch(v.Text)
	if match == nil {
		errs.Addf(v.Pos, "want an effect such as 'hp = 10', 'hp += 1' or 'hp -= 1', got %s", v.Describe())
		return nil
	}
	name, operator, rightSide := match[1], match[2], match[3]
	target := scope.Vars[name]
	switch {
	case errs.Full():
		return nil
	case target == nil:
		errs.Addf(v.Pos, "%s", scope.Unknown(name))
		return nil
	case target.First.Type == noType: // its declaration has the error
		return nil
	case target.ReadOnly:
		errs.Addf(v.Pos, "'%s' can only be read", target.Name)
		return nil
	case operator != "" && target.First.Type != Number:
		hint := typeHint(variable(target))
		errs.Addf(v.Pos, "'%s=' needs a number, but %s is a %v%s", operator, target.Name, target.First.Type, hint)
		return nil
	}
	from := len(v.Text) - len(rightSide)
	value := compile(v, from, target.First.Type, scope, errs)
	if value == nil {
		return nil
	}
	if operator != "" { // "hp += x" means "hp = hp + x"
		old := variable(target)
		pos := func() source.Pos { return v.Pos }
		value.root.number = arithmetic(operator, old.number, value.root.number, pos)
		value.Views = append(value.Views, View{Var: target, Eval: old.eval})
	}
	return &Effect{Target: target, Expr: value}
}
