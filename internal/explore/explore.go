// Package explore searches for the shortest input that breaks an invariant, or proves that there is none.
//
// It goes breadth first over whole states. If they do not fit its budget, it
// goes on with seeded random runs. Both move the world as a scenario does, and
// whatever they find is replayed as a scenario before it is reported.
package explore

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// Options bound a search.
type Options struct {
	Seed          uint64
	Budget        time.Duration // 0 for none
	Runs          int64         // how many random runs; 0 for as many as the budget allows
	Memory        int64         // bytes of states
	Shard, Shards int           // from 1; zero for all
	Workers       int
	Progress      func(Stats)
}

// Stats is how far a search got.
type Stats struct {
	States int64
	Depth  int // every input of up to this many ticks has been tried
	Runs   int64
}

// Finding is the verdict on one invariant. It is unproven if neither Proved nor Example is set.
type Finding struct {
	Invariant *scenario.Invariant // nil for a tick that cannot be run
	Proved    bool
	Example   *Example
	Deadline  sim.Deadline // the most that any run asked of it
	Stats
}

// Result is all that a search found.
type Result struct {
	Findings []*Finding
	Stats
	Complete bool // every reachable state was visited

	// For a file with no invariants:
	Unreached  []int    // the topmost nodes that never ran; with Complete, they never can
	NeedResets []int    // those, left out of Unreached, that a reset would reach, where the file declares none
	Stuck      *Example // leads to where the tree runs for ever with no action or timer under way
	StuckAgent int      // whose tree that is
}

const (
	// The share of the budget that breadth-first search may take.
	exhaustiveShare = 0.7
	// fixedSteps bounds it instead when the result must not depend on the machine's speed.
	fixedSteps = 3_000_000
	// glanceSteps bounds a first look at every part. The small ones then take no
	// share of the budget, and a short counterexample in one spares the others.
	glanceSteps = 20_000
)

// File searches a file's world. When ctx ends, it returns what it has.
func File(ctx context.Context, file *scenario.File, options Options) *Result {
	s := search{Options: options, start: time.Now()}
	result := s.file(ctx, file)
	if result.Complete && len(result.Unreached) > 0 && file.Tree.ResetKeepsMemory && !file.Explore.Reset {
		s.tryResets(ctx, file, result)
	}
	return result
}

// tryResets moves the nodes that only a reset can reach from Unreached to NeedResets.
func (s *search) tryResets(ctx context.Context, file *scenario.File, result *Result) {
	withResets := *file
	withResets.Explore.Reset = true
	parts := divide(&withResets, false)
	s.run(ctx, &withResets, parts)
	unreached := result.Unreached
	result.Unreached = nil
	for _, node := range unreached {
		if reached(parts, node) {
			result.NeedResets = append(result.NeedResets, node)
		} else {
			result.Unreached = append(result.Unreached, node)
		}
	}
}

func reached(parts []*part, node int) bool {
	return slices.ContainsFunc(parts, func(p *part) bool { return p.seen[node] != 0 })
}

// file searches agents apart where it can, and again together if an example does not hold for them all.
func (s *search) file(ctx context.Context, file *scenario.File) *Result {
	result := s.run(ctx, file, divide(file, false))
	stuckAstray := result.Stuck != nil && result.Stuck.Replay().Failure != nil
	if file.Tree.Program.Opaque() || !stuckAstray && !slices.ContainsFunc(result.Findings, (*Finding).failsToReplay) {
		return result
	}
	together := s.run(ctx, file, divide(file, true))
	for i, f := range result.Findings {
		if f.failsToReplay() {
			if result.Findings[i] = nil; i < len(together.Findings) {
				result.Findings[i] = together.Findings[i]
			}
		}
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(f *Finding) bool { return f == nil })
	if stuckAstray {
		result.Stuck, result.StuckAgent, result.Complete = together.Stuck, together.StuckAgent, together.Complete
	}
	return result
}

// failsToReplay reports whether an example that was found for one agent does not replay
// beside the others, as one of them has a tick that cannot be run.
func (f *Finding) failsToReplay() bool { return f.Example != nil && !f.Example.replays }

// search shares a budget among parts.
type search struct {
	Options
	start time.Time
	total Stats
}

func (s *search) run(ctx context.Context, file *scenario.File, parts []*part) *Result {
	s.total = Stats{}
	if s.Budget > 0 {
		s.Budget, s.start = max(1, s.Budget-time.Since(s.start)), time.Now()
	}
	breadthFirst := func(steps int) {
		s.each(ctx, parts, exhaustiveShare, func(ctx context.Context, p *part, progress func()) { exhaust(ctx, p, s.Memory, steps, progress) })
	}
	if !file.Tree.Program.Opaque() {
		if len(parts) > 1 {
			breadthFirst(glanceSteps)
		}
		if s.Runs > 0 {
			breadthFirst(fixedSteps)
		} else {
			breadthFirst(math.MaxInt)
		}
	}
	s.each(ctx, parts, 1, s.randomRuns)
	return conclude(file, parts, s.total)
}

// each runs a phase on the open parts, until a share of the budget is spent.
func (s *search) each(ctx context.Context, parts []*part, share float64, phase func(context.Context, *part, func())) {
	open := slices.DeleteFunc(slices.Clone(parts), func(p *part) bool { return p.closed || p.cannotImprove(p.Depth) })
	for i, p := range open {
		left := time.Duration(float64(s.Budget)*share) - time.Since(s.start)
		if ctx.Err() != nil || s.Budget > 0 && left <= 0 {
			return
		}
		phaseCtx, cancel := ctx, func() {}
		if s.Budget > 0 {
			phaseCtx, cancel = context.WithTimeout(ctx, left/time.Duration(len(open)-i))
		}
		before := p.Stats
		total := func() Stats {
			return Stats{s.total.States + p.States - before.States, p.Depth, s.total.Runs + p.Runs - before.Runs}
		}
		phase(phaseCtx, p, func() {
			if s.Progress != nil {
				s.Progress(total())
			}
		})
		cancel()
		s.total = total()
	}
}

func conclude(file *scenario.File, parts []*part, total Stats) *Result {
	result := &Result{Stats: total, Complete: !slices.ContainsFunc(parts, (*part).incomplete)}
	result.Depth = depthOf(parts)
	having := map[*scenario.Invariant][]*part{}
	for _, p := range parts {
		for _, inv := range p.invariants {
			having[inv] = append(having[inv], p)
		}
	}
	for _, inv := range file.Invariants {
		result.Findings = append(result.Findings, judge(inv, having[inv]))
	}
	var fault, stuck *trail
	for _, p := range parts {
		fault, stuck = shorter(fault, p.fault), shorter(stuck, p.stuck)
	}
	if fault != nil {
		result.Findings = append(result.Findings, &Finding{Example: newExample(nil, fault, parts), Stats: result.Stats})
	}
	if len(file.Invariants) > 0 {
		return result
	}
	if stuck != nil {
		result.Stuck, result.StuckAgent = &Example{file: file, moves: stuck.moves, hangs: true}, stuck.agent
	}
	for node, n := range file.Tree.Nodes {
		if !reached(parts, node) && n.Parent >= 0 && reached(parts, n.Parent) {
			result.Unreached = append(result.Unreached, node)
		}
	}
	return result
}

// judge gives the verdict on an invariant, from the parts that have it.
func judge(inv *scenario.Invariant, parts []*part) *Finding {
	f := &Finding{Invariant: inv, Stats: Stats{Depth: depthOf(parts)}}
	var broken *trail
	for _, p := range parts {
		i := slices.Index(p.invariants, inv)
		f.States += p.States
		f.Runs += p.Runs
		f.Deadline = max(f.Deadline, p.deadlines[i])
		broken = shorter(broken, p.broken[i])
	}
	if f.Proved = broken == nil && !slices.ContainsFunc(parts, (*part).incomplete); broken != nil {
		f.Example = newExample(inv, broken, parts)
	}
	return f
}

// depthOf is the number of ticks up to which all the parts have tried every input.
func depthOf(parts []*part) int {
	deepest, open := 0, math.MaxInt
	for _, p := range parts {
		if deepest = max(deepest, p.Depth); !p.closed {
			open = min(open, p.Depth)
		}
	}
	return min(deepest, open)
}

// trail is the moves that lead to a finding.
type trail struct {
	moves      []move
	exhaustive bool
	agent      int        // the one that is stuck
	fault      source.Pos // of a tick that cannot be run
}

func shorter(a, b *trail) *trail {
	if a == nil || b != nil && ticksOf(b.moves) < ticksOf(a.moves) {
		return b
	}
	return a
}
