package scenario

import "github.com/rehearse/rehearse/internal/expr"

// checkPortVars checks that the variables which the tree's ports read are declared, and with the right types.
func (r *roleLoader) checkPortVars() {
	if r.Tree == nil {
		return
	}
	for _, read := range r.Tree.Reads {
		name := read.Variable
		v := r.vars[name]
		r.file.Used[v] = true
		if v != nil && read.Writes {
			r.refuseField(v, read.Pos)
		}
		switch {
		case v == nil && read.Optional:
			const text = "%s reads the variable '%s', which is not under 'vars', so it is never set"
			r.file.Warnings.Addf(read.Pos, text, read.What, name)
		case v == nil:
			const text = "%s reads the variable '%s'; declare it under 'vars', as in {%s: %v}"
			r.errs.Addf(read.Pos, text, read.What, name, name, read.Example)
		case v.First.Type == expr.Bool && read.Example.Type == expr.Number:
			r.errs.Addf(v.Pos, "'%s' must be a number, as %s reads it", name, read.What)
		case read.Writes && (v.First.Type != expr.Number || v.Shared):
			r.errs.Addf(v.Pos, "'%s' must be a number under 'vars', as %s keeps its position there", name, read.What)
		}
	}
}
