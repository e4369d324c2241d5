package expr_test

import (
	"math"
	"testing"

	"github.com/rehearse/rehearse/internal/expr"
)

// FuzzExpression checks that any text is either refused, or compiles to something that runs.
func FuzzExpression(f *testing.F) {
	for _, seed := range []string{
		"hp < 3 and not sees",
		`implies(mode in ["idle", agent], now % 2 == 0)`,
		`status("chase") == running ? größe > 0 : hp in 1..5`,
		"hp -= max(1, hp / 2) ** 2",
		`mode = sees ? "a" : 'b'`,
		`starts("chase") > abs(-1e3)`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		env := newEnv()
		tryAsCondition(t, text, env)
		tryAsEffect(t, text, env)
	})
}

func tryAsCondition(t *testing.T, text string, env *expr.Env) {
	e, err := condition(text)
	if (e == nil) == (err == nil) {
		t.Fatalf("want a condition or an error, got %v and %v", e, err)
	}
	if e == nil {
		return
	}
	e.Holds(env)
	e.Explain(*env)
	for _, view := range e.Views {
		view.Eval(env)
	}
}

func tryAsEffect(t *testing.T, text string, env *expr.Env) {
	effect, err := statement(text)
	if (effect == nil) == (err == nil) {
		t.Fatalf("want an effect or an error, got %v and %v", effect, err)
	}
	if effect == nil {
		return
	}
	value := effect.Value(env)
	if value.Type != effect.Target.First.Type || math.IsNaN(value.Num) || math.IsInf(value.Num, 0) {
		t.Fatalf("%s would become %v", effect.Target.Name, value)
	}
}
