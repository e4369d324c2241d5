// Package mutate grades scenarios: it makes one mistake at a time in their
// trees, in memory, and sees whether any scenario notices.
package mutate

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/rehearse/rehearse/internal/parallel"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// Mutant is one mistake at one place in a file, made in every tree that has that place.
type Mutant struct {
	Pos      source.Pos
	Label    string
	Change   string
	Killed   bool
	suspects []suspect
}

type suspect struct {
	file     *scenario.File
	mutation shape.Mutation
}

// Result is every mutant, in file order.
type Result struct{ Mutants []*Mutant }

// Killed counts the mutants that a scenario noticed.
func (r Result) Killed() int {
	killed := 0
	for _, m := range r.Mutants {
		if m.Killed {
			killed++
		}
	}
	return killed
}

// Score is the percentage killed. With no mutant, none got past the scenarios.
func (r Result) Score() float64 {
	if len(r.Mutants) == 0 {
		return 100
	}
	return 100 * float64(r.Killed()) / float64(len(r.Mutants))
}

// Files grades files whose scenarios all pass. A mutant takes at most the ticks
// that the scenarios name, and each of its ticks is bounded, so none can hang.
func Files(ctx context.Context, files []*scenario.File, progress func(done, total int)) (Result, error) {
	mutants, goldens := list(files), map[*scenario.Scenario]string{}
	for _, file := range files {
		for _, sc := range file.Scenarios {
			if sc.Golden != "" {
				goldens[sc], _ = play(sc, nil)
			}
		}
	}
	var done atomic.Int64
	parallel.Map(parallel.Cores(), mutants, func(m *Mutant) bool {
		m.Killed = slices.ContainsFunc(m.suspects, func(s suspect) bool { return ctx.Err() != nil || s.noticed(goldens) })
		progress(int(done.Add(1)), len(mutants))
		return m.Killed
	})
	return Result{mutants}, ctx.Err()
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
			for _, mutation := range file.Tree.Program.Mutations(uses[origin]) {
				id, n := identity{origin, mutation.Change}, &file.Tree.Nodes[node]
				if known[id] == nil {
					known[id] = &Mutant{Pos: n.Pos, Label: n.Label, Change: mutation.Change}
					mutants = append(mutants, known[id])
				}
				known[id].suspects = append(known[id].suspects, suspect{file, mutation})
			}
		}
	}
	slices.SortStableFunc(mutants, func(a, b *Mutant) int { return source.Compare(a.Pos, b.Pos) })
	return mutants
}

func (s suspect) noticed(goldens map[*scenario.Scenario]string) bool {
	program := s.mutation.Apply()
	return program == nil || slices.ContainsFunc(s.file.Scenarios, func(sc *scenario.Scenario) bool {
		golden, passed := play(sc, program)
		return !passed || golden != goldens[sc]
	})
}

// play returns the run's golden, if the scenario has one.
func play(sc *scenario.Scenario, program shape.Program) (golden string, passed bool) {
	if sc.Golden == "" {
		return "", run.Scenario(sc, run.Options{Program: program}).Failure == nil
	}
	var transcript run.Transcript
	outcome := run.Scenario(sc, run.Options{Program: program, Watchers: []func(*sim.World){transcript.Watch}})
	golden, err := transcript.Text()
	return golden, outcome.Failure == nil && err == nil
}
