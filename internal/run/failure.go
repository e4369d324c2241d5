package run

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// Failure is the first step that did not hold.
type Failure struct {
	Step  int // from 1
	Agent *sim.Agent
	// Others is the further agents that the failed expressions read.
	Others    []*sim.Agent
	Invariant string // its name, if one was broken
	Misses    []Miss
}

// Miss is one thing that did not hold.
type Miss struct {
	Pos     source.Pos
	Message string
	Detail  string // a diff or a stack

	exprs []*expr.Expr // those that it is about
}

// failureOf is the failure for an agent's misses. If they do not depend on that agent, it blames one that they do read.
func (r *runner) failureOf(a *sim.Agent, misses []Miss) *Failure {
	var involved []int
	isAboutAgent := false
	for _, miss := range misses {
		isAboutAgent = isAboutAgent || len(miss.exprs) == 0
		for _, e := range miss.exprs {
			involved = append(involved, e.Involved(a.Env)...)
			isAboutAgent = isAboutAgent || e.ReadsSelf != ""
		}
	}
	slices.Sort(involved)
	f := &Failure{Agent: a, Misses: misses}
	if !isAboutAgent && len(involved) > 0 {
		f.Agent = r.world.Agents[involved[0]]
	}
	for _, index := range slices.Compact(involved) {
		if index != f.Agent.Index {
			f.Others = append(f.Others, r.world.Agents[index])
		}
	}
	return f
}

// breachFailure is the failure for a broken invariant.
func (r *runner) breachFailure(b sim.Breach) *Failure {
	inv := r.world.Invariants[b.Invariant]
	pos, how := r.world.Describe(b)
	message := fmt.Sprintf("the invariant '%s' is broken: %s", source.Printable(inv.Name), how)
	f := r.failureOf(b.Agent, []Miss{{Pos: pos, Message: message, exprs: inv.Exprs()}})
	f.Invariant = inv.Name
	return f
}

// faultFailure is the failure for the world's fault, or nil if it has none.
func (r *runner) faultFailure(s *scenario.Step) *Failure {
	fault := r.world.Fault
	if fault == nil {
		return nil
	}
	miss := Miss{Pos: fault.Pos, Message: fault.Reason, Detail: fault.Stack}
	if miss.Pos.Line == 0 && s.Pos.File != nil {
		miss.Pos = s.Pos // a fault with no position of its own points at the step
	}
	return &Failure{Agent: fault.Agent, Misses: []Miss{miss}}
}
