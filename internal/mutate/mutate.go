// Package mutate grades scenarios: it makes one mistake at a time in their
// trees, in memory, and sees whether any scenario notices.
package mutate

import (
	"slices"
	"sync/atomic"

	"github.com/rehearse/rehearse/internal/parallel"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
	"github.com/rehearse/rehearse/internal/transcript"
)

// Mutant is one mistake at one place in a file, made in every tree that has that place.
type Mutant struct {
	Pos      source.Pos
	Label    string
	Change   string
	Outcome  Outcome
	Reached  bool // some scenario ticks its node
	suspects []suspect
}

type suspect struct {
	file  *scenario.File
	nodes []int
	edit  shape.Edit
}

// Outcome is what became of a mutant. Among several scenarios the highest counts.
type Outcome uint8

// The outcomes of a mutant.
const (
	Survived Outcome = iota
	// CannotRun is a mutant that spins or throws, and that no check notices. It
	// would fail a scenario with no checks at all, so it says nothing of them.
	CannotRun
	Killed
)

// Result is every mutant, in file order.
type Result struct{ Mutants []*Mutant }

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
		scenarios = append(scenarios, file.Scenarios...)
	}
	mutants, baselines := list(files), map[*scenario.File][]baseline{}
	for _, b := range parallel.Map(workers, scenarios, record) {
		baselines[b.scenario.File] = append(baselines[b.scenario.File], b)
	}
	var done atomic.Int64
	parallel.Map(workers, mutants, func(m *Mutant) Outcome {
		for _, s := range m.suspects {
			witnesses := slices.DeleteFunc(slices.Clone(baselines[s.file]), func(b baseline) bool { return !b.reaches(s.nodes) })
			if len(witnesses) > 0 && m.Outcome != Killed {
				m.Reached = true
				m.Outcome = max(m.Outcome, s.try(witnesses))
			}
		}
		progress(int(done.Add(1)), len(mutants))
		return m.Outcome
	})
	return Result{mutants}
}

func list(files []*scenario.File) []*Mutant {
	type identity struct {
		origin shape.Origin
		change string
	}
	var mutants []*Mutant
	known := map[identity]*Mutant{}
	for _, file := range files {
		if len(file.Scenarios) == 0 {
			continue
		}
		origins, uses := file.Tree.Origins(), map[shape.Origin][]int{}
		for node, origin := range origins {
			uses[origin] = append(uses[origin], node)
		}
		for node, origin := range origins {
			if uses[origin][0] != node {
				continue
			}
			for _, mutation := range mistakesAtAny(file.Tree, uses[origin]) {
				id, n := identity{origin, mutation.Change}, &file.Tree.Nodes[node]
				if known[id] == nil {
					known[id] = &Mutant{Pos: n.Pos, Label: n.Label, Change: mutation.Change}
					mutants = append(mutants, known[id])
				}
				known[id].suspects = append(known[id].suspects, suspect{file, uses[origin], mutation.Edit})
			}
		}
	}
	slices.SortStableFunc(mutants, func(a, b *Mutant) int { return source.Compare(a.Pos, b.Pos) })
	return mutants
}

// mistakesAtAny lists the mistakes that could matter in any use of one place in a file.
func mistakesAtAny(tree *shape.Tree, uses []int) (all []shape.Mistake) {
	listed := map[string]bool{}
	for _, use := range uses {
		for _, mistake := range mistakesAt(tree, use) {
			if !listed[mistake.Change] {
				listed[mistake.Change] = true
				all = append(all, mistake)
			}
		}
	}
	return all
}

// baseline is how a scenario goes with no mistake made.
type baseline struct {
	scenario *scenario.Scenario
	golden   string
	ticked   []bool // by node
}

func record(sc *scenario.Scenario) baseline {
	b := baseline{scenario: sc, ticked: make([]bool, len(sc.File.Tree.Nodes))}
	var end *sim.World
	b.golden, end, _ = play(sc, nil)
	for _, a := range end.Agents {
		for node := range a.Nodes {
			b.ticked[node] = b.ticked[node] || a.Nodes[node].Starts > 0
		}
	}
	return b
}

// reaches reports whether the scenario ticks any of some nodes. If not, no mistake in them can change it.
func (b baseline) reaches(nodes []int) bool {
	return slices.ContainsFunc(nodes, func(node int) bool { return b.ticked[node] })
}

func (s suspect) try(witnesses []baseline) Outcome {
	program := s.edit(s.nodes)
	if program == nil {
		return CannotRun
	}
	outcome := Survived
	for _, b := range witnesses {
		golden, end, passed := play(b.scenario, program)
		switch {
		case end.Fault != nil:
			outcome = CannotRun
		case !passed || golden != b.golden:
			return Killed
		}
	}
	return outcome
}

// play returns the run's golden, if the scenario has one, and the world at its end.
func play(sc *scenario.Scenario, program shape.Program) (golden string, end *sim.World, passed bool) {
	if sc.Golden == "" {
		outcome := run.Scenario(sc, run.Options{Program: program})
		return "", outcome.World, outcome.Failure == nil
	}
	var recorded transcript.Transcript
	outcome := run.Scenario(sc, run.Options{Program: program, Watchers: []func(*sim.World){recorded.Watch}})
	golden, err := recorded.Text()
	return golden, outcome.World, outcome.Failure == nil && err == nil
}
