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

var statement = regexp.MustCompile(`(?s)^\s*(` + identifier + `)\s*([+-]?)=([^=].*|)$`)

// Statement compiles an effect. After an error it returns nil.
func Statement(v *doc.Value, scope Scope, errs *source.Errors) *Effect {
	match := statement.FindStringSubmatch(v.Text)
	if match == nil {
		errs.Addf(v.Pos, "want an effect such as 'hp = 10', 'hp += 1' or 'hp -= 1', got %s", v.Describe())
		return nil
	}
	target, operator := scope.Vars[match[1]], match[2]
	switch {
	case errs.Full():
		return nil
	case target == nil:
		errs.Addf(v.Pos, "%s", scope.Unknown(match[1]))
		return nil
	case target.First.Type == 0: // its declaration has the error
		return nil
	case target.ReadOnly:
		errs.Addf(v.Pos, "'%s' can only be read", target.Name)
		return nil
	case operator != "" && target.First.Type != Number:
		errs.Addf(v.Pos, "'%s=' needs a number, but %s is a %v%s", operator, target.Name, target.First.Type, typeHint(variable(target)))
		return nil
	}
	value := compile(v, len(v.Text)-len(match[3]), target.First.Type, scope, errs)
	if value == nil {
		return nil
	}
	if operator != "" {
		old := variable(target)
		value.root.number = arithmetic(operator, old.number, value.root.number, func() source.Pos { return v.Pos })
		value.Views = append(value.Views, View{target, old.eval})
	}
	return &Effect{target, value}
}
