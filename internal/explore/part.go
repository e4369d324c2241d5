package explore

import (
	"slices"
	"sync"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// part is some of a file's agents and invariants, which can be searched apart from the rest.
type part struct {
	file       *scenario.File
	setup      *scenario.Setup
	agents     []int // nil for all
	invariants []*scenario.Invariant
	exprs      []*expr.Expr   // all that its ticks can evaluate
	inputs     func() []input // worked out within the budget, as a wide range is slow to sort into kinds

	Stats
	closed    bool // every reachable state was visited
	broken    []*trail
	soonest   []int          // by invariant, and shared with the other agents' parts: the fewest ticks known to break it, or 0
	deadlines []sim.Deadline // by invariant
	fault     *trail
	stuck     *trail
	seen      []shape.Outcomes
}

// brokenIn notes that one of the part's invariants can be broken in some ticks.
func (p *part) brokenIn(i, ticks int) {
	if p.soonest[i] == 0 || ticks < p.soonest[i] {
		p.soonest[i] = ticks
	}
}

// noteDeadlines keeps, for each invariant, the most that any run has asked of its deadline.
func (p *part) noteDeadlines(deadlines []sim.Deadline) {
	for i, deadline := range deadlines {
		p.deadlines[i] = max(p.deadlines[i], deadline)
	}
}

// allBroken reports whether each invariant has been broken, here or for another agent.
func (p *part) allBroken() bool { return len(p.soonest) > 0 && !slices.Contains(p.soonest, 0) }

// cannotImprove reports whether going on from a depth could find nothing shorter than what is known.
func (p *part) cannotImprove(depth int) bool {
	return p.allBroken() && depth+1 >= slices.Max(p.soonest)
}

// incomplete reports whether some state may be unseen, as those past a fault are.
func (p *part) incomplete() bool { return !p.closed || p.fault != nil }

// divide splits a file by invariant and, unless they must stay together, by agent.
// Each part can do at least what the whole can, so a proof in every part is a proof of the whole.
func divide(file *scenario.File, together bool) []*part {
	setup := playable(file)
	scripted := scriptExprs(setup.Scripts, allHooks...)
	shared := sync.OnceValue(func() []input { return newInputs(file, setup, scripted) })
	var parts []*part
	for _, invariants := range groupInvariants(file.Invariants) {
		exprs := slices.Clone(scripted)
		for _, inv := range invariants {
			exprs = append(exprs, inv.Exprs()...)
		}
		inputs := sync.OnceValue(func() []input { return refine(file, shared(), exprs, len(scripted)) })
		groups := [][]int{nil}
		soonest := make([]int, len(invariants))
		if !together {
			groups = groupAgents(file, setup, exprs)
		}
		for _, agents := range groups {
			parts = append(parts, &part{
				file: file, setup: setup, agents: agents, invariants: invariants, exprs: exprs, inputs: inputs, soonest: soonest,
				broken: make([]*trail, len(invariants)), deadlines: make([]sim.Deadline, len(invariants)),
				seen: make([]shape.Outcomes, len(file.Tree.Nodes)),
			})
		}
	}
	return parts
}

// playable gives the free leaves that have no script one that succeeds.
func playable(file *scenario.File) *scenario.Setup {
	setup := *file.Setup
	setup.Scripts = slices.Clone(setup.Scripts)
	for node, key := range setup.ScriptOf {
		if key >= 0 && setup.Scripts[key] == nil && !file.Tree.Nodes[node].HasCode {
			setup.Scripts[key] = &scenario.Script{Answers: []shape.Status{shape.Success}}
		}
	}
	return &setup
}

var allHooks = []scenario.Hook{scenario.OnStart, scenario.OnTick, scenario.OnSuccess, scenario.OnFailure, scenario.OnHalt}

func effectsOf(scripts []*scenario.Script, hooks ...scenario.Hook) (effects []*expr.Effect) {
	for _, script := range scripts {
		for i := 0; script != nil && i < len(hooks); i++ {
			effects = append(effects, script.Effects[hooks[i]]...)
		}
	}
	return effects
}

// scriptExprs lists the expressions behind some scripts' answers, and those of their effects at some hooks.
func scriptExprs(scripts []*scenario.Script, hooks ...scenario.Hook) (exprs []*expr.Expr) {
	for _, script := range scripts {
		if script != nil {
			exprs = append(exprs, script.Exprs()...)
		}
	}
	for _, effect := range effectsOf(scripts, hooks...) {
		exprs = append(exprs, effect.Expr)
	}
	return exprs
}

// groupInvariants sets apart each invariant that reads the clock or a counter.
// Those can make the states endless, which should not cost the others their proof.
func groupInvariants(all []*scenario.Invariant) [][]*scenario.Invariant {
	counts := func(e *expr.Expr) bool {
		return e.UsesNow || slices.ContainsFunc(e.Queries, func(q expr.Query) bool {
			return q.Question == expr.AskStarts || q.Question == expr.AskRunningFor
		})
	}
	groups := [][]*scenario.Invariant{nil}
	for _, inv := range all {
		if slices.ContainsFunc(inv.Exprs(), counts) {
			groups = append(groups, []*scenario.Invariant{inv})
		} else {
			groups[0] = append(groups[0], inv)
		}
	}
	if groups[0] == nil && len(all) > 0 {
		return groups[1:]
	}
	return groups
}

// groupAgents searches agents one at a time if none can affect another, as
// invariants speak of one agent. If nothing tells them apart, the first stands for all.
func groupAgents(file *scenario.File, setup *scenario.Setup, exprs []*expr.Expr) [][]int {
	if file.Tree.Program.Opaque() || slices.ContainsFunc(effectsOf(setup.Scripts, allHooks...), func(e *expr.Effect) bool { return e.Target.Shared }) {
		return [][]int{nil}
	}
	alike := !slices.ContainsFunc(exprs, func(e *expr.Expr) bool { return e.UsesAgent }) &&
		!slices.ContainsFunc(file.Explore.Vary, func(v scenario.Vary) bool { return v.Agent != scenario.Every })
	var groups [][]int
	for agent := range file.Agents {
		if agent == 0 || !alike {
			groups = append(groups, []int{agent})
		}
	}
	return groups
}
