package scenario

import (
	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
)

// leafScope is what scripts and effects may read.
func (l *loader) leafScope() expr.Scope {
	return expr.Scope{Vars: l.vars, Agents: l.file.Agents, Agent: l.findAgent, Entry: l.anyEntry}
}

// checkScope is what checks and invariants may read, which includes the state of nodes.
func (l *loader) checkScope() expr.Scope {
	scope := l.leafScope()
	scope.Nodes = l.file.Find
	if l.lacksTree() { // any node name is let through
		scope.Nodes = func(string) (expr.Nodes, error) { return nil, nil }
	}
	return scope
}

// condition compiles an expression, if there is one.
func (l *loader) condition(v *doc.Value, scope expr.Scope) *expr.Expr {
	if v == nil || l.errs.Full() {
		return nil
	}
	e := expr.Condition(v, scope, &l.errs)
	if e != nil {
		l.noteUse(e)
	}
	return e
}

// effects compiles the statements of one hook.
func (l *loader) effects(v *doc.Value, scope expr.Scope) []*expr.Effect {
	var effects []*expr.Effect
	for _, item := range v.Each() {
		effect := expr.Statement(item, scope, &l.errs)
		if effect != nil {
			effects = append(effects, effect)
			l.noteUse(effect.Expr)
			l.file.Assigned[effect.Target] = true
		}
	}
	return effects
}

// noteUse records what an expression reads.
func (l *loader) noteUse(e *expr.Expr) {
	if e.ReadsOthers {
		l.file.ReadsOthers = true
	}
	for _, view := range e.Views {
		l.file.Used[view.Var] = true
	}
}
