package expr

import (
	"fmt"

	"github.com/rehearse/rehearse/internal/source"
)

// A variable that stands for a blackboard entry may be empty, or hold a value of any type. So its type
// is checked when it is read. The library has no real bool, so 0 and 1 serve as bools, and the reverse.

// entry compiles a variable that stands for an entry. Pos is where it is read.
func entry(agent int, v *Var, pos func() source.Pos) term {
	t := variable(agent, v)
	if v.Undeclared {
		t.typ = anyType
	}
	read := func(env *Env) Value { return *env.Of(agent).Read(v) }
	return t.checkedWhenRead(v.Name, read, pos)
}

// checkedWhenRead returns the term with functions for all three types, each of which checks the value that it gets.
func (t term) checkedWhenRead(name string, read func(*Env) Value, pos func() source.Pos) term {
	as := func(env *Env, want Type) Value {
		v := read(env)
		if !v.servesAs(want) && env.Err == nil {
			env.Err = source.Errorf(pos(), "%s", v.whyNot(name, want))
		}
		return v
	}
	t.value = func(env *Env) Value { return as(env, anyType) }
	t.test = func(env *Env) bool { return as(env, Bool).Num != 0 }
	t.number = func(env *Env) float64 { return as(env, Number).Num }
	t.text = func(env *Env) string { return as(env, String).Str }
	return t
}

func (v Value) servesAs(want Type) bool {
	switch {
	case v.IsEmpty():
		return false
	case want == String:
		return v.Type == String
	case want == Bool:
		return v.Type != String && (v.Num == 0 || v.Num == 1)
	case want == Number:
		return v.Type != String && isFinite(v.Num)
	}
	return isFinite(v.Num)
}

func (v Value) whyNot(name string, want Type) string {
	switch {
	case v.WhyEmpty() != "":
		return name + " is empty because " + v.WhyEmpty()
	case v.IsEmpty():
		return name + " has no value yet; give it a first one under 'vars', or read it only after it is set"
	case want == anyType:
		want = Number
	}
	return fmt.Sprintf("%s is %v, which is not a %v", name, v, want)
}

// compareAnyTypes compares two terms whose types are known only when they are read.
func compareAnyTypes(operator string, a, b term) func(*Env) bool {
	texts := compare(operator, a.text, b.text)
	numbers := compare(operator, a.number, b.number)
	return func(env *Env) bool {
		if a.eval(env).Type == String {
			return texts(env)
		}
		return numbers(env)
	}
}
