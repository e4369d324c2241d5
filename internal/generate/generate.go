// Package generate writes the scenarios that a file lacks, for 'rehearse generate'.
//
// Its goals are the outcomes that coverage counts and the mutants that mutation grades. It collects a pool of runs
// that meet them, gives each goal to one run, and then shrinks each run that has any down to what its goals need.
// Every search is bounded by work and not by time, so the same file gives the same scenarios.
package generate

import (
	"context"
	"slices"
	"sync"

	"github.com/rehearse/rehearse/internal/draft"
	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/mutate"
	"github.com/rehearse/rehearse/internal/parallel"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/scenariotext"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// Options bound the work.
type Options struct {
	Effort   int // how many times the usual work each search gets
	Workers  int
	Progress func(stage string, done, total int)
}

// Suite is the new scenarios, and what they and the file's own still lack.
type Suite struct {
	Scenarios []scenariotext.Scenario
	Outcomes  []*Outcome // all that coverage counts
	Mutants   []*Mutant  // all that can run
}

// Fate is what has become of a goal.
type Fate uint8

// The fates.
const (
	Open       Fate = iota // the work ran out
	Impossible             // under the declared inputs
	MetBefore              // by the file's own scenarios
	Met
)

// Outcome is one that coverage counts. The nodes that are written at one place have it together.
type Outcome struct {
	Tree  *shape.Tree
	Node  int // the first of them
	Which shape.Outcomes
	Fate  Fate
	nodes []roleNode
}

type roleNode struct{ role, node int }

func (o *Outcome) isIn(seen run.Outcomes) bool {
	return slices.ContainsFunc(o.nodes, func(at roleNode) bool { return seen[at.role][at.node].Has(o.Which) })
}

// Mutant is one that mutation grades.
type Mutant struct {
	*mutate.Mutant
	Fate      Fate
	killer    *draft.Recording // one of the pool
	cannotRun bool
}

// generator is the state of one call of [File].
type generator struct {
	Options
	Suite
	file  *scenario.File
	world *draft.World
	pool  []*draft.Recording
	// claimHolds reports whether a search bears out that the variables are all the state of the Go code.
	claimHolds func() bool
}

// The usual work of a search for one mutant's killer, and of that for all the outcomes which are then left.
const (
	workPerMutant   = 60_000
	workForOutcomes = 3_000_000
)

// File takes a file whose own scenarios, if it has any, pass. When ctx ends, the searches do.
func File(ctx context.Context, file *scenario.File, options Options) Suite {
	g := &generator{Options: options, file: file, world: draft.NewWorld(file)}
	g.world.ChecksEntries = true
	g.claimHolds = sync.OnceValue(func() bool {
		alone := *file
		alone.Invariants = nil
		return explore.File(ctx, &alone, g.searchOptions()).Complete
	})
	g.listOutcomes()
	g.listMutants()
	g.killMutants(ctx)
	g.reachOutcomes(ctx)
	g.retryMutants()
	g.Scenarios = g.write(g.choose())
	g.Outcomes = slices.DeleteFunc(g.Outcomes, func(o *Outcome) bool { return o.Which == shape.Interrupted })
	return g.Suite
}

func (g *generator) listOutcomes() {
	type originOutcome struct {
		shape.Origin
		which shape.Outcomes
	}
	known := map[originOutcome]*Outcome{}
	for _, role := range g.file.Roles {
		for node, origin := range role.Tree.Origins() {
			for _, which := range goalsOf(&role.Tree.Nodes[node]) {
				key := originOutcome{origin, which}
				if known[key] == nil {
					known[key] = &Outcome{Tree: role.Tree, Node: node, Which: which}
					g.Outcomes = append(g.Outcomes, known[key])
				}
				known[key].nodes = append(known[key].nodes, roleNode{role.Number, node})
			}
		}
	}
	seen := run.NewOutcomes(g.file)
	for _, sc := range g.file.Scenarios {
		run.Scenario(sc, run.Options{Watchers: []func(*sim.World){seen.Watch}})
	}
	g.markOutcomes(seen, MetBefore)
}

// goalsOf adds one to those that coverage counts: that the tree itself halts an action, which is where its bugs are.
func goalsOf(n *shape.Node) []shape.Outcomes {
	if n.Kind == shape.Action && n.Can.Has(shape.CanHalt) {
		return append(n.Can.Counted(), shape.Interrupted)
	}
	return n.Can.Counted()
}

func (g *generator) markOutcomes(seen run.Outcomes, fate Fate) {
	for _, o := range g.Outcomes {
		if o.Fate == Open && o.isIn(seen) {
			o.Fate = fate
		}
	}
}

func (g *generator) listMutants() {
	mutants := mutate.List(g.file)
	if len(g.file.Scenarios) > 0 {
		graded := mutate.Files([]*scenario.File{g.file}, func(done, total int) { g.Progress("grading", done, total) })
		mutants = graded.Mutants
	}
	for _, m := range mutants {
		own := &Mutant{Mutant: m}
		if m.Outcome == mutate.Killed {
			own.Fate = MetBefore
		}
		g.Mutants = append(g.Mutants, own)
	}
}

// killMutants goes in batches. A mutant sees the pool as the batch began, so the number of cores makes no difference.
// It begins with the last mutants, which lie deep in the tree: their killers often kill those above them too.
func (g *generator) killMutants(ctx context.Context) {
	const batchSize = 8
	open := slices.DeleteFunc(slices.Clone(g.Mutants), func(m *Mutant) bool { return m.Fate != Open })
	slices.Reverse(open)
	done := 0
	for batch := range slices.Chunk(open, batchSize) {
		added := parallel.Map(g.Workers, batch, func(m *Mutant) *draft.Recording { return g.kill(ctx, m) })
		g.pool = append(g.pool, slices.DeleteFunc(added, func(r *draft.Recording) bool { return r == nil })...)
		done += len(batch)
		g.Progress("killing mutants", done, len(open))
	}
	g.Mutants = slices.DeleteFunc(g.Mutants, func(m *Mutant) bool { return m.cannotRun })
}

// kill returns a recording for the pool, or nil if it needs none or finds none.
func (g *generator) kill(ctx context.Context, m *Mutant) *draft.Recording {
	target := m.In(g.world)
	if target == nil {
		m.cannotRun = true
		return nil
	}
	if g.killFromPool(m, target) {
		return nil
	}
	found := target.Search(ctx, explore.PairOptions{Work: g.Effort * workPerMutant})
	switch {
	case found.Killer != nil:
		m.Fate = Met
		m.killer = g.withReset(g.world.Shrink(found.Killer, target.IsKilledBy))
	case found.IsExhausted && (!found.RestsOnCode || g.claimHolds()):
		m.Fate = Impossible
	}
	return m.killer
}

func (g *generator) killFromPool(m *Mutant, target *mutate.Target) bool {
	for _, r := range slices.Backward(g.pool) {
		if target.IsKilledBy(r) {
			m.Fate = Met
			m.killer = r
			return true
		}
	}
	return false
}

// retryMutants tries the whole pool on those that are left.
func (g *generator) retryMutants() {
	parallel.Each(g.Workers, g.Mutants, func(m *Mutant) {
		if m.Fate == Open || m.Fate == Impossible {
			g.killFromPool(m, m.In(g.world))
		}
	})
}

// withReset ends a run with a reset, if that is allowed and halts anything. It is dropped again if no goal needs it.
func (g *generator) withReset(r *draft.Recording) *draft.Recording {
	last := r.Steps[len(r.Steps)-1]
	running := slices.Index(last.Statuses, shape.Running)
	if !g.file.Explore.Reset || running < 0 {
		return r
	}
	longer := g.world.Record(append(slices.Clip(r.Draft), draft.Beat{IsReset: true, Agent: running}))
	if longer.Faults {
		return r
	}
	return longer
}

// reachOutcomes searches for those that no run of the pool has.
func (g *generator) reachOutcomes(ctx context.Context) {
	for _, r := range g.pool {
		g.markOutcomes(r.Outcomes, Met)
	}
	wanted := run.NewOutcomes(g.file)
	for _, o := range g.Outcomes {
		for _, at := range o.nodes {
			if o.Fate == Open {
				wanted[at.role][at.node] |= o.Which
			}
		}
	}
	g.Progress("reaching outcomes", 0, 1)
	reached := explore.Reach(ctx, g.file, wanted, g.searchOptions())
	for _, moves := range reached.Runs {
		g.addRun(moves)
	}
	for _, o := range g.Outcomes {
		mayHappen := func(at roleNode) bool { return !reached.Impossible[at.role][at.node].Has(o.Which) }
		if o.Fate == Open && !slices.ContainsFunc(o.nodes, mayHappen) {
			o.Fate = Impossible
		}
	}
}

func (g *generator) searchOptions() explore.Options {
	const randomRuns, memory = 4096, 1 << 30
	options := explore.Options{Workers: g.Workers, Memory: memory, RunTicks: draft.RunTicks}
	options.Work = g.Effort * workForOutcomes
	options.Runs = int64(g.Effort * randomRuns)
	return options
}

// addRun adds a run to the pool, if it has an outcome that is still open.
func (g *generator) addRun(moves []explore.Move) {
	r := g.world.Record(g.world.Normal(g.world.FromMoves(moves, draft.Scripts)))
	isNew := func(o *Outcome) bool { return o.Fate == Open && o.isIn(r.Outcomes) }
	if r.Faults || !slices.ContainsFunc(g.Outcomes, isNew) {
		return
	}
	r = g.withReset(r)
	g.markOutcomes(r.Outcomes, Met)
	g.pool = append(g.pool, r)
}

func (g *generator) write(recordings []*draft.Recording) []scenariotext.Scenario {
	var taken []string
	for _, sc := range g.file.Scenarios {
		taken = append(taken, sc.Name)
	}
	writer := g.world.NewWriter(recordings...)
	scenarios := make([]scenariotext.Scenario, len(recordings))
	for i, name := range g.world.Names(recordings, taken) {
		scenarios[i] = writer.Scenario(name, recordings[i])
	}
	return scenarios
}
