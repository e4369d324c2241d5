package explore

import (
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// PlayableSetup returns the file's setup, with a script that succeeds for each leaf that has neither script nor code.
// Such a leaf is free, so that script answers only in an example from which its forced answer has been dropped.
func PlayableSetup(file *scenario.File) *scenario.Setup {
	setup := &scenario.Setup{Values: file.Setup.Values}
	for _, role := range file.Roles {
		scripting := *file.Setup.Roles[role.Number]
		scripting.Scripts = slices.Clone(scripting.Scripts)
		for node, index := range scripting.ScriptOf {
			if index >= 0 && scripting.Scripts[index] == nil && !role.Tree.Nodes[node].AnswersItself() {
				scripting.Scripts[index] = &scenario.Script{Answers: []shape.Status{shape.Success}}
			}
		}
		setup.Roles = append(setup.Roles, &scripting)
	}
	return setup
}

// allScripts lists the scripts of every role.
func allScripts(setup *scenario.Setup) (scripts []*scenario.Script) {
	for _, scripting := range setup.Roles {
		scripts = append(scripts, scripting.Scripts...)
	}
	return scripts
}

// worldExprs lists every expression that a move can evaluate, apart from those of invariants.
func worldExprs(file *scenario.File, setup *scenario.Setup) []*expr.Expr {
	exprs := scriptExprs(allScripts(setup))
	for _, effect := range file.World {
		exprs = append(exprs, effect.Expr)
	}
	return exprs
}

var allHooks = []scenario.Hook{
	scenario.OnStart,
	scenario.OnTick,
	scenario.OnSuccess,
	scenario.OnFailure,
	scenario.OnHalt,
}

// versionsOf lists some scripts as they are for each of their leaves. It leaves out the nil ones.
func versionsOf(scripts []*scenario.Script) []*scenario.Script {
	var versions []*scenario.Script
	for _, script := range scripts {
		versions = append(versions, script.Versions()...)
	}
	return versions
}

// effectsOf lists the effects that some scripts have at some hooks.
func effectsOf(scripts []*scenario.Script, hooks ...scenario.Hook) []*expr.Effect {
	var effects []*expr.Effect
	for _, script := range versionsOf(scripts) {
		for _, hook := range hooks {
			effects = append(effects, script.Effects[hook]...)
		}
	}
	return effects
}

// answerExprs lists the expressions behind the answers of some scripts.
func answerExprs(scripts []*scenario.Script) (exprs []*expr.Expr) {
	for _, script := range versionsOf(scripts) {
		exprs = append(exprs, script.Exprs()...)
	}
	return exprs
}

func exprsOf(invariants []*scenario.Invariant) (exprs []*expr.Expr) {
	for _, inv := range invariants {
		exprs = append(exprs, inv.Exprs()...)
	}
	return exprs
}

// scriptOf returns the script that answers for a node, or nil.
func (d *division) scriptOf(role *scenario.Role, node int) *scenario.Script {
	scripting := d.setup.Roles[role.Number]
	if index := scripting.ScriptOf[node]; index >= 0 {
		return scripting.Scripts[index].For(role, node)
	}
	return nil
}

// scriptExprs lists every expression of some scripts: those behind their answers, and those of their effects.
func scriptExprs(scripts []*scenario.Script) []*expr.Expr {
	exprs := answerExprs(scripts)
	for _, effect := range effectsOf(scripts, allHooks...) {
		exprs = append(exprs, effect.Expr)
	}
	return exprs
}

// asks reports whether an expression asks a question about some node.
func asks(e *expr.Expr, question expr.Question) bool {
	return slices.ContainsFunc(e.Queries, func(q expr.Query) bool { return q.Question == question })
}
