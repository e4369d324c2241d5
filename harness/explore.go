package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/scenario"
)

// The bounds of the zero Search.
const (
	defaultBudget = 10 * time.Second
	defaultMemory = 1 << 30 // bytes
)

// Search bounds a search. The zero Search takes at most ten seconds and 1 GiB.
type Search struct {
	// Seed seeds the random runs, which are made only if the states do not fit.
	Seed uint64
	// Budget is the real time to spend.
	Budget time.Duration
	// Runs fixes the number of random runs. With no Budget, the result then
	// depends on neither the speed of the machine nor its number of cores.
	Runs int64
	// Memory caps the bytes that states take.
	Memory int64
	// Shard, from 1 to Shards, picks a part of the random runs.
	Shard, Shards int
	// Progress, if set, is called now and then.
	Progress func(Effort)
	// RunTicks fixes the length of each random run. By default they are of many lengths, from 16 ticks up.
	RunTicks int
}

// Effort is how far a search got.
type Effort struct {
	States int64 `json:"states"`
	Depth  int   `json:"depth"` // every input of up to this many ticks has been tried
	Runs   int64 `json:"runs"`  // random ones
}

// Explore searches the world of a scenario file for the shortest way to break
// each invariant. Given a bare tree, it leaves every leaf free. When ctx ends it
// returns what it has found so far. Its error is a [Problems].
//
// Bound Go code may hold state that a search cannot see. So with [Bind] it makes only
// random runs, unless the binding has VarsAreState. If that is seen to be untrue, it is an error.
func Explore(ctx context.Context, path string, search Search, options ...Option) (*Exploration, error) {
	c := configure(options)
	file, err := c.LoadAny(path)
	if err == nil {
		err = checkCanSearch(path, file, search)
	}
	if err != nil {
		return nil, problemsOf(path, err)
	}
	workers := min(c.workers(), file.MostAtOnce())
	result := explore.File(ctx, file, search.options(workers))
	if result.FalseClaim != nil {
		return nil, problemsOf(path, fmt.Errorf(falseClaim, path, result.FalseClaim))
	}
	return explorationOf(file, result), nil
}

const falseClaim = "%s: Binding.VarsAreState is set, but the Go code has other state: %w.\n" +
	"Give that state a Field, keep it in engine.State, or unset VarsAreState"

func checkCanSearch(path string, file *scenario.File, search Search) error {
	if file.NeedsGo {
		return fmt.Errorf("%s needs Go code: search it from a Go test, with harness.Explore and harness.Bind", path)
	}
	if err := search.check(); err != nil {
		return err
	}
	return file.CanExplore()
}

func (s Search) check() error {
	hasNegativeBound := s.Budget < 0 || s.Runs < 0 || s.Memory < 0 || s.RunTicks < 0
	hasValidShard := 0 <= s.Shard && s.Shard <= s.Shards
	if hasNegativeBound || !hasValidShard {
		return errors.New("a search's bounds cannot be negative, and its shard must be one of its shards")
	}
	return nil
}

// options fills in the defaults.
func (s Search) options(workers int) explore.Options {
	options := explore.Options{
		Seed:     s.Seed,
		Budget:   s.Budget,
		Runs:     s.Runs,
		RunTicks: s.RunTicks,
		Memory:   cmp.Or(s.Memory, defaultMemory),
		Shard:    s.Shard,
		Shards:   s.Shards,
		Workers:  workers,
	}
	if s.Budget == 0 && s.Runs == 0 {
		options.Budget = defaultBudget
	}
	if s.Progress != nil {
		options.Progress = func(stats explore.Stats) { s.Progress(Effort(stats)) }
	}
	return options
}
