package scenario

import "github.com/rehearse/rehearse/internal/expr"

// checkReads checks that the variables which ports read are declared.
func (l *loader) checkReads() {
	if l.file.Tree == nil {
		return
	}
	for _, read := range l.file.Tree.Reads {
		switch v := l.vars[read.Variable]; {
		case v == nil && read.Optional:
			l.file.Warnings.Addf(read.Pos, "%s reads the variable '%s', which is not under 'vars', so it is never set", read.What, read.Variable)
		case v == nil:
			l.errs.Addf(read.Pos, "%s reads the variable '%s'; declare it under 'vars', as in {%s: %v}", read.What, read.Variable, read.Variable, read.Example)
		case v.First.Type == expr.Bool && read.Example.Type == expr.Number:
			l.errs.Addf(v.Pos, "'%s' must be a number, as %s reads it", v.Name, read.What)
		case read.Writes && (v.First.Type != expr.Number || v.Shared):
			l.errs.Addf(v.Pos, "'%s' must be a number under 'vars', as %s keeps its position there", v.Name, read.What)
		}
	}
}
