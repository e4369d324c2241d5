package explore

import (
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// input is a variable that the search may change before any tick or reset.
type input struct {
	scenario.Vary
	// choices has one value of each kind that expressions can tell apart:
	// for hp in 0..10, read only as hp < 3, it is 0 and 3.
	choices  []expr.Value
	declared map[expr.Value]bool
	// readInReset says that a halt hook, a cleanup or a handler can read it during a reset.
	readInReset bool
}

func newInputs(file *scenario.File, setup *scenario.Setup, exprs []*expr.Expr) []input {
	inputs := make([]input, len(file.Explore.Vary))
	for i, vary := range file.Explore.Vary {
		in := input{
			Vary:        vary,
			declared:    make(map[expr.Value]bool, len(vary.Values)),
			readInReset: file.Explore.Reset && readInReset(file, setup, vary.Var),
		}
		for _, value := range vary.Values {
			in.declared[value] = true
		}
		in.choices = distinguishable(file, vary, viewsOf(vary.Var, exprs))
		inputs[i] = in
	}
	return inputs
}

// refine tells more values apart, where the expressions after the first few read them.
func refine(file *scenario.File, inputs []input, exprs []*expr.Expr, first int) []input {
	inputs = slices.Clone(inputs)
	for i := range inputs {
		if in := &inputs[i]; len(in.choices) < len(in.Values) && len(viewsOf(in.Var, exprs[first:])) > 0 {
			in.choices = distinguishable(file, in.Vary, viewsOf(in.Var, exprs))
		}
	}
	return inputs
}

func viewsOf(v *expr.Var, exprs []*expr.Expr) (views []expr.View) {
	for _, e := range exprs {
		for _, view := range e.Views {
			if view.Var == v {
				views = append(views, view)
			}
		}
	}
	return views
}

func distinguishable(file *scenario.File, vary scenario.Vary, views []expr.View) (choices []expr.Value) {
	// Go code and ports see the value itself.
	if file.Tree.Program.Opaque() || slices.Contains(file.Tree.PortVars(), vary.Var.Name) {
		return vary.Values
	}
	env := file.FirstValues()
	seen := map[string]bool{}
	var signature []byte
	for _, value := range vary.Values {
		*env.Slot(vary.Var), signature = value, signature[:0]
		for _, view := range views {
			if signature = append(append(signature, view.Eval(&env).String()...), ' '); env.Err != nil {
				signature, env.Err = append(signature, '!'), nil
			}
		}
		if !seen[string(signature)] {
			seen[string(signature)], choices = true, append(choices, value)
		}
	}
	if len(choices) == len(vary.Values) {
		return vary.Values // and so keep no second copy
	}
	return choices
}

// readInReset reports whether a reset can read a variable.
func readInReset(file *scenario.File, setup *scenario.Setup, v *expr.Var) bool {
	if file.Tree.TicksInReset || file.Tree.Program.Opaque() {
		return true
	}
	var exprs []*expr.Expr
	for _, effect := range effectsOf(setup.Scripts, scenario.OnHalt) {
		exprs = append(exprs, effect.Expr)
	}
	for node, key := range setup.ScriptOf {
		if file.Tree.Nodes[node].Kind == shape.Finally {
			exprs = append(exprs, scriptExprs(setup.Scripts[key:key+1], allHooks...)...)
		}
	}
	return len(viewsOf(v, exprs)) > 0
}
