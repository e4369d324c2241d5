// Package mutate grades scenarios: it makes one mistake at a time in their
// trees, in memory, and sees whether any scenario notices.
//
// A tree's format says what can be changed at each node ([shape.Edits]), and the policy here picks
// the changes that are worth trying. Each becomes a [Mutant]. [Files] runs every scenario once
// unchanged, as a baseline, and then runs each mutant in the scenarios that tick its node.
// A mutant is killed if a check fails or a golden changes.
package mutate

import (
	"slices"
	"sync/atomic"

	"github.com/rehearse/rehearse/internal/parallel"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Mutant is one mistake at one place in a file, made in every tree that has that place.
type Mutant struct {
	Pos     source.Pos
	Label   string
	Change  string
	Outcome Outcome
	Reached bool    // some scenario ticks its node
	Killer  *Killer // for a survivor, if a search has found one
	origin  nodeOrigin
	sites   []site
}

// site is a mutant's mistake in one scenario file. It is made in all the file's trees at once.
type site struct {
	file  *scenario.File
	edits []roleEdit
}

// roleEdit is a mistake in the tree of one role.
type roleEdit struct {
	role    *scenario.Role
	nodes   []int // more than one if the place is in a subtree that is used more than once
	mistake shape.Mistake
}

// Outcome is what became of a mutant. Among several scenarios the highest counts.
type Outcome uint8

// The outcomes of a mutant.
const (
	Survived Outcome = iota
	// CannotRun is a mutant that does not build, or has a fault before any check notices it.
	// It would fail even a scenario with no checks, so it says nothing about them.
	CannotRun
	Killed
	// Equivalent is a survivor that a search has proved to act as the tree does.
	Equivalent
)

// Result is every mutant, in file order.
type Result struct {
	Mutants []*Mutant
	workers int
}

// Count returns how many mutants had an outcome.
func (r Result) Count(outcome Outcome) int {
	count := 0
	for _, m := range r.Mutants {
		if m.Outcome == outcome {
			count++
		}
	}
	return count
}

// Score is the percentage killed, of the mutants that can run. With none there is no score.
func (r Result) Score() (percent float64, scored bool) {
	graded := r.Count(Killed) + r.Count(Survived)
	if graded == 0 {
		return 0, false
	}
	return 100 * float64(r.Count(Killed)) / float64(graded), true
}

// Files grades files whose scenarios all pass. A mutant takes at most the ticks
// that the scenarios name, and each of its ticks is bounded, so none can hang.
func Files(files []*scenario.File, progress func(done, total int)) Result {
	var scenarios []*scenario.Scenario
	workers := parallel.Cores()
	for _, file := range files {
		workers = min(workers, file.MostAtOnce())
		if file.Code != nil { // bound code may not expect to run on several goroutines
			workers = 1
		}
		scenarios = append(scenarios, file.Scenarios...)
	}
	hasNone := func(file *scenario.File) bool { return len(file.Scenarios) == 0 }
	mutants := listMutants(slices.DeleteFunc(slices.Clone(files), hasNone))

	baselines := map[*scenario.File][]baseline{}
	for _, b := range parallel.Map(workers, scenarios, recordBaseline) {
		file := b.scenario.File
		baselines[file] = append(baselines[file], b)
	}

	var done atomic.Int64
	parallel.Map(workers, mutants, func(m *Mutant) Outcome {
		m.grade(baselines)
		progress(int(done.Add(1)), len(mutants))
		return m.Outcome
	})
	return Result{Mutants: mutants, workers: workers}
}
