// Package explore searches for the shortest input that breaks an invariant, or proves that there is none.
//
// It goes breadth first over whole states. If they do not fit its budget, it
// goes on with seeded random runs. Both move the world as a scenario does, and
// whatever they find is replayed as a scenario before it is reported.
package explore

import (
	"context"
	"time"

	"github.com/rehearse/rehearse/internal/scenario"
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
	Held      bool // its 'while' held somewhere
	Stats
}

// Result is all that a search found.
type Result struct {
	Findings []*Finding
	Stats
	Complete bool // every reachable state was visited

	// For a file with no invariants:
	Unreached []int    // the topmost nodes that never ran; with Complete, they never can
	Stuck     *Example // leads to where the tree runs for ever with no action or timer under way
}

const (
	// The share of the budget that breadth-first search may take.
	exhaustiveShare = 0.7
	// fixedSteps bounds it instead when the result must not depend on the machine's speed.
	fixedSteps = 3_000_000
)

// File searches a file's world. When ctx ends, it returns what it has.
func File(ctx context.Context, file *scenario.File, options Options) *Result {
	parts := divide(file)
	start, total := time.Now(), new(Stats)
	// each runs a phase on the open parts, sharing a span of the budget among them.
	each := func(until float64, phase func(context.Context, *part)) {
		for i, p := range parts {
			if p.closed || p.settled() || ctx.Err() != nil {
				continue
			}
			phaseCtx, cancel := ctx, func() {}
			if options.Budget > 0 {
				left := time.Duration(float64(options.Budget)*until) - time.Since(start)
				phaseCtx, cancel = context.WithTimeout(ctx, left/time.Duration(countOpen(parts[i:])))
			}
			phase(phaseCtx, p)
			cancel()
			total.States, total.Runs = total.States+p.States-p.counted.States, total.Runs+p.Runs-p.counted.Runs
			p.counted = p.Stats
		}
	}
	progress := func(p *part) {
		if options.Progress != nil {
			options.Progress(Stats{total.States + p.States - p.counted.States, p.Depth, total.Runs + p.Runs - p.counted.Runs})
		}
	}
	if !file.Tree.Program.Opaque() {
		each(exhaustiveShare, func(ctx context.Context, p *part) { p.exhaust(ctx, options, progress) })
	}
	each(1, func(ctx context.Context, p *part) { p.wander(ctx, options, progress) })
	return conclude(file, parts, *total)
}

func countOpen(parts []*part) int {
	open := 0
	for _, p := range parts {
		if !p.closed && !p.settled() {
			open++
		}
	}
	return open
}

func conclude(file *scenario.File, parts []*part, total Stats) *Result {
	result := &Result{Stats: total, Complete: true}
	result.Depth = parts[0].Depth
	findings := map[*scenario.Invariant]*Finding{}
	for _, inv := range file.Invariants {
		findings[inv] = &Finding{Invariant: inv, Proved: true}
		result.Findings = append(result.Findings, findings[inv])
	}
	var fault, stuck *trail
	broken := map[*scenario.Invariant]*trail{}
	reached := make([]bool, len(file.Tree.Nodes))
	for _, p := range parts {
		// Past a fault lie states that nobody has seen.
		complete := p.closed && p.fault == nil
		result.Complete, result.Depth = result.Complete && complete, min(result.Depth, p.Depth)
		fault, stuck = shorter(fault, p.fault), shorter(stuck, p.stuck)
		for i, inv := range p.invariants {
			f := findings[inv]
			if f.States == 0 || !p.closed {
				f.Depth = p.Depth
			}
			f.Proved, f.Held = f.Proved && complete && p.broken[i] == nil, f.Held || p.held[i]
			f.States, f.Runs = f.States+p.States, f.Runs+p.Runs
			broken[inv] = shorter(broken[inv], p.broken[i])
		}
		for node, outcomes := range p.seen {
			reached[node] = reached[node] || outcomes != 0
		}
	}
	for _, f := range result.Findings {
		if found := broken[f.Invariant]; found != nil {
			f.Example = newExample(file, f.Invariant, found)
			f.Example.Shortest = found.exhaustive && searchedBelow(parts, f.Invariant, len(found.moves))
		}
	}
	if fault != nil {
		result.Findings = append(result.Findings, &Finding{Example: newExample(file, nil, fault), Stats: total})
	}
	if len(file.Invariants) > 0 {
		return result
	}
	if stuck != nil {
		result.Stuck = &Example{file: file, moves: stuck.moves, Shortest: true, hangs: true}
	}
	for node, n := range file.Tree.Nodes {
		if !reached[node] && (n.Parent < 0 || reached[n.Parent]) {
			result.Unreached = append(result.Unreached, node)
		}
	}
	return result
}

// searchedBelow reports whether every part with the invariant has tried all shorter inputs.
func searchedBelow(parts []*part, inv *scenario.Invariant, ticks int) bool {
	for _, p := range parts {
		for _, has := range p.invariants {
			if has == inv && !p.closed && p.Depth < ticks-1 {
				return false
			}
		}
	}
	return true
}

// trail is the moves that lead to a finding.
type trail struct {
	moves      []move
	exhaustive bool
}

func shorter(a, b *trail) *trail {
	if a == nil || b != nil && len(b.moves) < len(a.moves) {
		return b
	}
	return a
}
