// Package explore searches for the shortest input that breaks an invariant, or proves that there is none.
//
// [File] gives a [Result], with a [Finding] for each invariant and an [Example] for each that is broken.
// It works in four steps:
//
//  1. It divides the file into parts, each with some of the agents and invariants (divide.go).
//  2. It searches each part breadth first, over whole states (exhaust.go).
//  3. If a part's states do not fit the budget, it goes on with seeded random runs (random.go).
//  4. It draws the verdicts (verdict.go). Each example is replayed as a scenario, and shrunk (shrink.go).
//
// Both searches move the world that scenarios run in. A stepper makes each move, and asks a picker for
// every choice in it. The odometer is the picker that tries every combination, and the randomPicker the
// one that samples them.
//
// # Why a proof is sound
//
// An invariant is proved only if, in every part that has it, the breadth-first search made every move from
// every state that it found, and no move broke the invariant or had a fault. Random runs never prove anything.
// The search takes these shortcuts, and each has its argument where it is made:
//
//   - States with equal state keys are one state ([sim.StateCodec]).
//   - Agents that cannot affect each other are searched apart (groupAgents).
//   - Of the values that no expression can tell apart, only one is tried (distinguishableValues).
//   - States that differ only in the values of inputs are one state (stepper.forgetInputs).
//   - Before a reset, only the inputs that it can read are changed (stepper.reset).
//   - A tick ends where it joins one that has been followed already (merger).
package explore

import (
	"context"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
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
	Deadline  sim.Deadline // the furthest that any run put its 'within' to the test
	Stats
}

// Result is all that a search found.
type Result struct {
	// Findings has one for each invariant in order, and then one for a tick that cannot be run, if there is one.
	Findings []*Finding
	Stats
	Complete bool // every reachable state was visited

	// For a file with no invariants:
	Unreached  []Node   // the topmost nodes that never ran; with Complete, they never can
	NeedResets []Node   // those, left out of Unreached, that a reset would reach, where the file declares none
	Unsettled  []Node   // those, left out of Unreached, that an unfinished search with resets did not reach
	Stuck      *Example // leads to where the tree runs for ever with no action or timer under way
	StuckAgent int      // whose tree that is
}

// Node is a node of one of a file's trees.
type Node struct {
	Tree  *shape.Tree
	Index int
}

// File searches a file's world. When ctx ends, it returns what it has.
func File(ctx context.Context, file *scenario.File, options Options) *Result {
	s := search{Options: options, start: time.Now()}
	result := s.run(ctx, file, divide(file, agentsApart))
	if file.Code == nil { // with Go code, the agents were together already
		s.redoUnreplayable(ctx, file, result)
	}
	resetsCouldReachMore := file.AnyTree(func(t *shape.Tree) bool { return t.ResetKeepsMemory }) && !file.Explore.Reset
	if result.Complete && len(result.Unreached) > 0 && resetsCouldReachMore {
		s.tryResets(ctx, file, result)
	}
	return result
}

// redoUnreplayable replaces each example that does not replay with the verdict of a search of all agents together.
// An example found for one agent alone does not replay if another agent has a fault before it ends.
func (s *search) redoUnreplayable(ctx context.Context, file *scenario.File, result *Result) {
	stuckFailsToReplay := result.Stuck != nil && result.Stuck.Replay().Failure != nil
	if !stuckFailsToReplay && !slices.ContainsFunc(result.Findings, (*Finding).failsToReplay) {
		return
	}
	together := s.run(ctx, file, divide(file, agentsTogether))

	// The two lists match by index, except that the second may lack the last finding, that of a fault.
	var findings []*Finding
	for i, f := range result.Findings {
		if !f.failsToReplay() {
			findings = append(findings, f)
		} else if i < len(together.Findings) {
			findings = append(findings, together.Findings[i])
		}
	}
	result.Findings = findings
	if stuckFailsToReplay {
		result.Stuck = together.Stuck
		result.StuckAgent = together.StuckAgent
		result.Complete = together.Complete
	}
}

func (f *Finding) failsToReplay() bool { return f.Example != nil && !f.Example.replays }

// tryResets searches again with resets, and moves the nodes that it then reaches from Unreached to NeedResets.
// If that search does not finish, it proves nothing of the other nodes, so they move to Unsettled.
func (s *search) tryResets(ctx context.Context, file *scenario.File, result *Result) {
	withResets := *file
	withResets.Explore.Reset = true
	parts := divide(&withResets, agentsApart)
	finished := s.run(ctx, &withResets, parts).Complete
	var unreached []Node
	for _, node := range result.Unreached {
		switch {
		case reached(parts, node):
			result.NeedResets = append(result.NeedResets, node)
		case finished:
			unreached = append(unreached, node)
		default:
			result.Unsettled = append(result.Unsettled, node)
		}
	}
	result.Unreached = unreached
}
