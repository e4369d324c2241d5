package harness

import (
	"context"
	"errors"
	"slices"

	"github.com/rehearse/rehearse/internal/mutate"
	"github.com/rehearse/rehearse/internal/scenario"
)

// Grading says how hard to try the mutants that survive.
type Grading struct {
	// Search looks, for each survivor, for a scenario that kills it or a proof that none can.
	Search bool
	// Effort gives each search so many times its usual work. 0 is 1.
	Effort int
	// Progress, if set, is called now and then. It may be called from several goroutines.
	Progress func(stage string, done, total int)
}

// Grade is what became of each mistake that was made in some trees, in the order of their files.
type Grade struct {
	Mutants []Mutant `json:"mutants"`
}

// Mutant is one mistake at one node.
type Mutant struct {
	Position Position `json:"position"`
	Label    string   `json:"label"`
	Change   string   `json:"change"`
	Fate     Fate     `json:"fate"`
	Reached  bool     `json:"reached"` // some scenario ticks its node
	// Killer is, for a survivor after a search, a scenario that kills it: an item for the 'scenarios' of KillerFile.
	Killer     string `json:"killer,omitempty"`
	KillerFile string `json:"killer_file,omitempty"`
}

// Fate is what became of a mutant.
type Fate string

// The fates. Only the first two count towards the score.
const (
	Killed   Fate = "killed"
	Survived Fate = "survived"
	// CannotRun is a mutant that does not build, or spins or throws before any check notices it.
	CannotRun Fate = "cannot_run"
	// Equivalent is a mutant that is proved to act as the tree does, with every leaf free and with resets.
	Equivalent Fate = "equivalent"
)

var fates = map[mutate.Outcome]Fate{
	mutate.Killed:     Killed,
	mutate.Survived:   Survived,
	mutate.CannotRun:  CannotRun,
	mutate.Equivalent: Equivalent,
}

// Mutate makes one mistake at a time in the trees of some results of [Run], and runs their files' scenarios again.
// The results must all have passed, or been skipped. When ctx ends, the searches do.
func Mutate(ctx context.Context, results []Result, how Grading) (*Grade, error) {
	var files []*scenario.File
	for _, result := range results {
		if result.Outcome == Failed {
			return nil, errors.New("these scenarios fail already; mend them before grading them")
		}
		if result.Outcome == Passed && !slices.Contains(files, result.file()) {
			files = append(files, result.file())
		}
	}
	if files == nil {
		return nil, errors.New("no scenario to grade")
	}
	progress := func(stage string) func(done, total int) {
		return func(done, total int) {
			if how.Progress != nil {
				how.Progress(stage, done, total)
			}
		}
	}
	graded := mutate.Files(files, progress("mutating"))
	if how.Search {
		graded.Search(ctx, max(1, how.Effort), progress("searching"))
	}
	grade := &Grade{Mutants: make([]Mutant, len(graded.Mutants))}
	for i, m := range graded.Mutants {
		grade.Mutants[i] = mutantOf(m)
	}
	return grade, nil
}

func mutantOf(m *mutate.Mutant) Mutant {
	mutant := Mutant{Position: positionOf(m.Pos), Label: m.Label, Change: m.Change, Fate: fates[m.Outcome]}
	mutant.Reached = m.Reached
	if m.Killer != nil {
		mutant.Killer = m.Killer.Text()
		mutant.KillerFile = m.Killer.Path
	}
	return mutant
}

// Count returns how many mutants had a fate.
func (g *Grade) Count(fate Fate) (count int) {
	for _, m := range g.Mutants {
		if m.Fate == fate {
			count++
		}
	}
	return count
}

// Score is the percentage killed, of those that were killed or survived. With none there is no score.
func (g *Grade) Score() (percent float64, scored bool) {
	graded := g.Count(Killed) + g.Count(Survived)
	if graded == 0 {
		return 0, false
	}
	return 100 * float64(g.Count(Killed)) / float64(graded), true
}
