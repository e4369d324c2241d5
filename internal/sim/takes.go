package sim

import (
	"math"
	"time"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// Takes is how long the attempt of a leaf with a timed script takes, once that is known.
func (a *Agent) Takes(node int) time.Duration {
	if script := a.Script(node); script.TakesExpr == nil {
		return script.Takes
	}
	return a.extras().takes[node]
}

// isUnderWay reports whether the attempt of a leaf with a timed script goes on.
func (a *Agent) isUnderWay(s *scenario.Script, node int, fresh bool) bool {
	takes := s.Takes
	if s.TakesExpr != nil {
		takes = a.workOutTakes(s.TakesExpr, node)
	}
	if takes <= 0 || fresh {
		return takes > 0
	}
	hasRunOut := a.world.Now-a.Nodes[node].Since >= takes
	if a.hasLooseTimer(node) {
		hasRunOut = a.world.hooks.RunsOut(a, node, hasRunOut)
	}
	return !hasRunOut
}

// workOutTakes evaluates a 'takes', unless that has been done since the leaf started.
func (a *Agent) workOutTakes(takes *expr.Expr, node int) time.Duration {
	const mostMilliseconds = float64(math.MaxInt64 / time.Millisecond)
	if known, is := a.extras().takes[node]; is {
		return known
	}
	ms := takes.Number(&a.Env)
	if (ms < 0 || ms >= mostMilliseconds) && a.Env.Err == nil {
		const text = "a leaf cannot take %v milliseconds%s"
		a.Env.Err = source.Errorf(takes.Pos, text, expr.OfNumber(ms), takes.With(a.Env))
	}
	a.setTakes(node, time.Duration(math.Round(ms*float64(time.Millisecond))))
	return a.extras().takes[node]
}

func (a *Agent) forgetTakes(node int) {
	if a.extra != nil {
		delete(a.extra.takes, node)
	}
}

func (a *Agent) setTakes(node int, takes time.Duration) {
	if a.extras().takes == nil {
		a.extras().takes = map[int]time.Duration{}
	}
	a.extras().takes[node] = takes
}
