package explore

import (
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// playableSetup returns the file's setup, with a script that succeeds for each leaf that has neither script nor code.
// Such a leaf is free, so that script answers only in an example from which its forced answer has been dropped.
func playableSetup(file *scenario.File) *scenario.Setup {
	setup := *file.Setup
	setup.Scripts = slices.Clone(setup.Scripts)
	for node, index := range setup.ScriptOf {
		if index >= 0 && setup.Scripts[index] == nil && !file.Tree.Nodes[node].AnswersItself() {
			setup.Scripts[index] = &scenario.Script{Answers: []shape.Status{shape.Success}}
		}
	}
	return &setup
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

// scriptExprs lists every expression of some scripts: those behind their answers, and those of their effects.
func scriptExprs(scripts []*scenario.Script) []*expr.Expr {
	var exprs []*expr.Expr
	for _, script := range versionsOf(scripts) {
		exprs = append(exprs, script.Exprs()...)
	}
	for _, effect := range effectsOf(scripts, allHooks...) {
		exprs = append(exprs, effect.Expr)
	}
	return exprs
}

// asks reports whether an expression asks a question about some node.
func asks(e *expr.Expr, question expr.Question) bool {
	return slices.ContainsFunc(e.Queries, func(q expr.Query) bool { return q.Question == question })
}
