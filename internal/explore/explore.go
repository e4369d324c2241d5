package explore

import (
	"cmp"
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
	RunTicks      int           // how long each is; 0 for many lengths
	Memory        int64         // bytes of states
	Shard, Shards int           // from 1; zero for all
	Workers       int
	Progress      func(Stats)

	// These are for tests.
	Without Saving
	// Work, with Runs, bounds the walks of a part in place of the usual amount.
	Work int
	// LooseFirst holds back the exact pass until the loose ones have come down to it.
	LooseFirst bool
}

// Saving is a set of the ways in which a search avoids work.
type Saving uint8

// The savings that can be switched off.
const (
	LazyInputs Saving = 1 << iota
	Merging
	LooseTimers
	LooseInputs
	Cone
	StillBranches
	Caps
	Stubs // only in a comparison
)

// Stats is how far a search got.
type Stats struct {
	States int64
	Depth  int // every input of up to this many ticks has been tried
	Runs   int64
}

// Finding is the verdict on one invariant. It is unproven if neither Proved nor Violated is set.
type Finding struct {
	Invariant        *scenario.Invariant // nil for a tick that cannot be run
	Proved, Violated bool
	// Example is the run that violates it, or that proves a 'possibly'.
	// It is nil for a violation which is that no run at all makes an expression true.
	Example *Example
	Agent   int // for 'possibly' and 'always_possibly': whom the verdict is about

	Deadline        sim.Deadline // the furthest that any run put its 'within' to the test
	DeadlineIsFinal bool         // no run can put it further
	Advice          *Advice      // for one that is unproven
	Stats
}

// Result is all that a search found.
type Result struct {
	// Findings has one for each invariant in order, and then one for a tick that cannot be run, if there is one.
	Findings []*Finding
	Stats
	Complete  bool // nothing is left open, and no tick can go wrong
	Footprint Footprint
	// FalseClaim is set, and nothing else, if Go code has state that its binding says it has not.
	FalseClaim error

	// For a file with no invariants. Each list has only the topmost nodes.
	Unreachable []Node   // those that can never run
	Unreached   []Node   // those that never ran, though they may be able to
	NeedResets  []Node   // those that only a reset would reach, where the file declares none
	Unsettled   []Node   // those that never run without a reset, and that an unfinished search with resets missed
	Stuck       *Example // leads to where the tree runs for ever with no action or timer under way
	Advice      *Advice  // if it is not Complete
	Finishing   Finishing
}

// Footprint is the states of all passes, at the moment when they took most memory. It leaves out merge points.
type Footprint struct{ States, Bytes, KeyBytes int64 }

// Node is a node of one of a file's trees.
type Node struct {
	Tree  *shape.Tree
	Index int
}

// File searches a file's world. When ctx ends, it returns what it has.
func File(ctx context.Context, file *scenario.File, options Options) *Result {
	s := search{Options: options, start: time.Now()}
	result := s.run(ctx, divide(file, options.Without, agentsApart))
	if file.Code == nil { // with Go code, the agents were together already
		s.redoUnreplayable(ctx, file, result)
	}
	if len(result.Unreachable) > 0 && !file.Explore.Reset && outlastsReset(file) {
		s.tryResets(ctx, file, result)
	}
	if len(result.Finishing.Endless) > 0 {
		s.findHalts(ctx, file, result.Finishing.Endless)
	}
	if doomed := result.Finishing.Doomed; doomed != nil && !doomed.replays { // another agent has a fault on the way
		result.Finishing.Doomed = nil
	}
	return result
}

// redoUnreplayable replaces each example that does not replay with the verdict of a search of all agents together.
// An example found for one agent alone does not replay if another agent has a fault before it ends.
func (s *search) redoUnreplayable(ctx context.Context, file *scenario.File, result *Result) {
	stuckFailsToReplay := result.Stuck != nil && !result.Stuck.replays
	if !stuckFailsToReplay && !slices.ContainsFunc(result.Findings, (*Finding).failsToReplay) {
		return
	}
	together := s.run(ctx, divide(file, s.Without, agentsTogether))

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
		result.Complete = together.Complete
	}
}

func (f *Finding) failsToReplay() bool { return f.Example != nil && !f.Example.replays }

// outlastsReset reports whether an agent that has been reset may act unlike a new one. A reset leaves some
// of an XML tree's memory, and all of the variables, the places in lists, the clock and Go code's own state.
func outlastsReset(file *scenario.File) bool {
	keepsMemory := func(tree *shape.Tree) bool { return tree.ResetKeepsMemory }
	if file.AnyTree(keepsMemory) || file.Code != nil || len(file.World) > 0 {
		return true
	}
	return slices.ContainsFunc(versionsOf(allScripts(file.Setup)), func(script *scenario.Script) bool {
		readsClock := slices.ContainsFunc(script.Exprs(), readsClockOrCounter)
		return script.HasEffects() || len(script.Answers) > 1 || readsClock
	})
}

// tryResets searches again with resets, and moves the nodes that it then reaches from Unreachable to NeedResets.
// Those of which it can tell nothing move to Unsettled.
func (s *search) tryResets(ctx context.Context, file *scenario.File, result *Result) {
	withResets := *file
	withResets.Explore.Reset = true
	again := divide(&withResets, s.Without, agentsApart)
	again.askOnlyAbout(result.Unreachable)
	advice := s.run(ctx, again).Advice
	var unreachable []Node
	for _, node := range result.Unreachable {
		switch t := again.nodes[node.Tree][node.Index]; {
		case t.found != nil:
			result.NeedResets = append(result.NeedResets, node)
		case t.isImpossible():
			unreachable = append(unreachable, node)
		default:
			result.Unsettled = append(result.Unsettled, node)
			result.Advice = cmp.Or(result.Advice, advice.withResets())
		}
	}
	result.Unreachable = unreachable
}
