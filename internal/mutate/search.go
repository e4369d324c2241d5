package mutate

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/rehearse/rehearse/internal/draft"
	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/parallel"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/scenariotext"
	"github.com/rehearse/rehearse/internal/shape"
)

// Target is a mutant in one world, on which recordings of that world can be tried.
type Target struct {
	site
	world, mutated *draft.World
	version        explore.Version
}

// In builds a mutant of [List] for that file's world. It returns nil if the mutant needs no scenario:
// it does not build, or the file does not load with it.
func (m *Mutant) In(world *draft.World) *Target { return m.sites[0].target(world, nil) }

// target takes a change to the file's declared inputs, or nil. The world must have had it already.
func (s site) target(world *draft.World, change func(*scenario.File) *scenario.File) *Target {
	version, _ := s.version()
	t := &Target{site: s, world: world, version: version}
	switch {
	case version.File == nil:
		return nil
	case version.Programs != nil:
		t.mutated = world.Mutated(version.Programs)
	case change != nil:
		t.mutated = draft.NewWorld(change(version.File))
	default:
		t.mutated = draft.NewWorld(version.File)
	}
	return t
}

// IsKilledBy reports whether a check of a recording notices the mutant.
func (t *Target) IsKilledBy(r *draft.Recording) bool {
	isTicked := func(role, node int) bool { return r.Outcomes[role][node] != 0 }
	return t.canShow(isTicked) && t.mutated.Check(r) == draft.Fails
}

// Found is what a search has found out about a mutant.
type Found struct {
	Killer *draft.Recording // nil if none was found
	// IsExhausted says that the declared inputs have no killer, and IsSame that the search has proved even more.
	IsExhausted, IsSame bool
	// RestsOnCode says that those hold only if the variables are all the state of some Go code.
	RestsOnCode bool
}

// Search looks for a recording that kills the mutant. It tries the declared steps of the
// clock and then, if one of the mutant's times falls between them, the longest that lands on all.
func (t *Target) Search(ctx context.Context, options explore.PairOptions) Found {
	declared := t.world.File.Explore.Dts
	found := t.searchWith(ctx, declared, options)
	if finest := t.finestStep(); found.Killer == nil && !slices.Contains(declared, finest) {
		found = found.and(t.searchWith(ctx, []time.Duration{finest}, options))
	}
	return found
}

// and adds what a later search has found. A proof needs both.
func (f Found) and(later Found) Found {
	later.IsSame = later.IsSame && f.IsExhausted
	later.IsExhausted = later.IsExhausted && f.IsExhausted
	later.RestsOnCode = later.RestsOnCode || f.RestsOnCode
	return later
}

// searchAnyClock is Search for a scenario that ticks when it likes: at once, or after any of the times of the tree.
// A steady clock hides some mistakes, as when a wait always ends before its timeout.
func (t *Target) searchAnyClock(ctx context.Context, options explore.PairOptions) Found {
	found := t.Search(ctx, options)
	hasTimer := func(tree *shape.Tree) bool { return tree.Contains(0, func(n *shape.Node) bool { return n.HasTimer }) }
	if !found.IsSame || !t.world.File.AnyTree(hasTimer) {
		return found
	}
	steps := append(t.times(), t.finestStep(), 0)
	slices.Sort(steps)
	return found.and(t.searchWith(ctx, slices.Compact(steps), options))
}

func (t *Target) finestStep() time.Duration { return scenario.CommonStep(t.times()...) }

// times lists the declared steps, and the times of the mutant and its tree.
func (t *Target) times() []time.Duration {
	times := slices.Clone(t.world.File.Explore.Dts)
	for _, edit := range t.edits {
		times = append(times, edit.mistake.Time)
		for _, n := range edit.role.Tree.Nodes {
			times = append(times, n.Duration, n.Period)
		}
	}
	return times
}

func (t *Target) searchWith(ctx context.Context, dts []time.Duration, options explore.PairOptions) (found Found) {
	withSteps := func(w *draft.World) *scenario.File {
		file := *w.File
		file.Explore.Dts = dts
		return &file
	}
	old := explore.Version{File: withSteps(t.world)}
	mutant := t.version
	mutant.File = old.File
	if mutant.Programs == nil {
		mutant.File = withSteps(t.mutated)
	}
	options.RunTicks = draft.RunTicks
	options.ByEntries = t.world.ChecksEntries
	hasPassedOver := false // a difference that some scenario may yet show
	options.Accept = func(parting *explore.Parting) bool {
		if !parting.Faults {
			fails := func(v draft.Verdict) bool { return v == draft.Fails }
			found.Killer = draft.Separate(t.world, t.mutated, withShortestSteps(parting), fails)
			hasPassedOver = true
		}
		return found.Killer != nil
	}
	compared := explore.Compare(ctx, old, mutant, options)
	found.IsSame = compared.Same
	found.IsExhausted = compared.Same || compared.IsExhausted && !hasPassedOver && !compared.EntriesDiffer
	found.RestsOnCode = old.File.Code != nil && !compared.ForAnyScripts
	return found
}

// withShortestSteps has a millisecond pass where no time does, as a draft takes a step of 0 for the usual one.
func withShortestSteps(parting *explore.Parting) *explore.Parting {
	changed := *parting
	for _, moves := range []*[]explore.Move{&changed.Old, &changed.New} {
		*moves = slices.Clone(*moves)
		hasTicked := false
		for i, move := range *moves {
			if hasTicked && !move.IsReset && move.Dt == 0 {
				(*moves)[i].Dt = time.Millisecond
			}
			hasTicked = hasTicked || !move.IsReset
		}
	}
	return &changed
}

// Search gives each survivor a killer, or makes it Equivalent, as far as some multiple of the usual work allows.
func (r Result) Search(ctx context.Context, effort int, progress func(done, total int)) {
	const usualWork = 400_000
	survivors := slices.DeleteFunc(slices.Clone(r.Mutants), func(m *Mutant) bool { return m.Outcome != Survived })
	var done atomic.Int64
	parallel.Each(r.workers, survivors, func(m *Mutant) {
		m.search(ctx, effort*usualWork)
		progress(int(done.Add(1)), len(survivors))
	})
}

// search prefers a killer within a file's declared inputs, as that is a run which its author thinks possible.
func (m *Mutant) search(ctx context.Context, work int) {
	isSame := true
	for _, s := range m.sites {
		if s.file.Has("explore") && s.file.CanExplore() == nil {
			if t := s.target(checkingEntries(s.file), nil); t != nil {
				m.keepKiller(t, t.Search(ctx, explore.PairOptions{Work: work}))
			}
		}
		if m.Killer != nil {
			return
		}
		// A scenario can give any entry any value, which no walk tries.
		options := explore.PairOptions{Work: work, ByKeys: true, Doubts: explore.AllDoubts}
		options.Distrusts = s.file.Code != nil || s.file.AnyTree(readsEntries)
		free := (*scenario.File).WithAllFree
		var found Found
		if t := s.target(checkingEntries(free(s.file)), free); t != nil {
			found = t.searchAnyClock(ctx, options)
			m.keepKiller(t, found)
		}
		isSame = isSame && found.IsSame
	}
	if isSame {
		m.Outcome = Equivalent
	}
}

func checkingEntries(file *scenario.File) *draft.World {
	world := draft.NewWorld(file)
	world.ChecksEntries = true
	return world
}

func readsEntries(tree *shape.Tree) bool {
	return tree.Contains(0, func(n *shape.Node) bool {
		return n.UsesEntries || slices.ContainsFunc(n.Code, func(c shape.Code) bool { return len(c.Reads) > 0 })
	})
}

// Killer is a scenario to add to a file.
type Killer struct {
	Path string
	scenariotext.Scenario
}

// keepKiller writes the scenario that a search has found, if any.
func (m *Mutant) keepKiller(t *Target, found Found) {
	if found.Killer == nil {
		return
	}
	shrunk := t.world.Shrink(found.Killer, t.IsKilledBy)
	writer := t.world.NewWriter(shrunk)
	sc := writer.Scenario(t.world.Names([]*draft.Recording{shrunk}, scenarioNames(t.file))[0], shrunk)
	sc.Leaves = t.world.AddedScripts()
	m.Killer = &Killer{Path: t.file.Path, Scenario: sc}
}

func scenarioNames(file *scenario.File) (names []string) {
	for _, sc := range file.Scenarios {
		names = append(names, sc.Name)
	}
	return names
}
