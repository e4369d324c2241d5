package expr

import (
	"regexp"
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/source"
)

// Effect is a compiled statement: name = EXPR, name += EXPR or name -= EXPR.
// The name may be a port's or another agent's, as in port.pose and fox.hp.
type Effect struct {
	Target *Var
	Agent  int    // whose copy of the target it is, or Self
	Port   string // the port that names the target, or ""
	Trend  Trend
	*Expr  // the target's new value
}

// Value works out the target's new value.
func (e *Effect) Value(env *Env) Value { return e.root.eval(env) }

// GivesReal reports whether a whole number that the effect puts on a blackboard is a double.
// A declared target says so itself. Any other takes after the variables that the effect reads.
func (e *Effect) GivesReal() bool {
	readsReal := func(view View) bool { return view.Var.IsReal }
	return e.Target.IsReal || e.Target.Undeclared && slices.ContainsFunc(e.Views, readsReal)
}

// statement matches an effect. Its groups are the name before the dot if there is one, the target's name,
// the "+" or "-" if there is one, and the expression.
var statement = regexp.MustCompile(`(?s)^\s*(?:(` + identifier + `)\.)?(` + identifier + `)\s*([+-]?)=([^=].*|)$`)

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
	operator, rightSide := match[3], match[4]
	effect := effectOn(match[1], match[2], v.Pos, scope, errs)
	want := effect.wantedType(operator, v.Pos, errs)
	if want == noType {
		return nil
	}
	effect.Expr = compile(v, len(v.Text)-len(rightSide), want, scope, errs)
	if effect.Expr == nil {
		return nil
	}
	effect.findTrend(operator)
	if operator != "" {
		effect.addOldValue(operator, v.Pos)
	}
	if effect.Agent != Self {
		effect.ReadsOthers = true
	}
	return effect
}

// effectOn begins an effect on a target. After an error its Target is nil.
func effectOn(owner, name string, pos source.Pos, scope Scope, errs *source.Errors) *Effect {
	effect := &Effect{Agent: Self}
	if owner == portWord && scope.Port != nil {
		effect.Port = name
		effect.Target = portTarget(name, pos, scope, errs)
		return effect
	}
	if owner != "" {
		var err error
		effect.Agent, err = scope.Agent(owner)
		if err != nil {
			errs.Add(pos, err)
			return effect
		}
	}
	effect.Target = scope.lookup(name)
	switch {
	case effect.Target == nil:
		errs.Addf(pos, "%s", scope.Unknown(name))
	case effect.Target.Shared && owner != "":
		errs.Addf(pos, noCopyOfShared, name)
		effect.Target = nil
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
		hint := typeHint(variable(Self, target))
		errs.Addf(pos, "'%s=' needs a number, but %s is a %v%s", operator, target.Name, target.First.Type, hint)
		return noType
	}
	return e.Target.First.Type
}

// addOldValue makes "hp += x" mean "hp = hp + x".
func (e *Effect) addOldValue(operator string, pos source.Pos) {
	at := func() source.Pos { return pos }
	old := variable(e.Agent, e.Target)
	if e.Target.OnBoard {
		old = entry(e.Agent, e.Target, at)
	}
	e.root.number = arithmetic(operator, old.number, e.root.number, at)
	e.Views = append(e.Views, View{Var: e.Target, Eval: old.eval})
}
