package mutate

import (
	"slices"

	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/transcript"
)

// grade sets the mutant's Outcome and Reached. It stops at the first scenario that kills it.
func (m *Mutant) grade(baselines map[*scenario.File][]baseline) {
	for _, s := range m.sites {
		reaching := s.reachedBy(baselines[s.file])
		if len(reaching) == 0 {
			continue
		}
		m.Reached = true
		m.Outcome = max(m.Outcome, s.try(reaching))
		if m.Outcome == Killed {
			return
		}
	}
}

// baseline is how a scenario goes with no mistake made.
type baseline struct {
	scenario *scenario.Scenario
	golden   string
	ticked   [][]bool // by role, and then by node
}

func recordBaseline(sc *scenario.Scenario) baseline {
	unchanged := play(sc, nil)
	var ticked [][]bool
	for _, role := range sc.File.Roles {
		ticked = append(ticked, make([]bool, len(role.Tree.Nodes)))
	}
	for _, agent := range unchanged.end.Agents {
		for node := range agent.Nodes {
			if agent.Nodes[node].Starts > 0 || agent.Nodes[node].WasBypassed {
				ticked[agent.Role.Number][node] = true
			}
		}
	}
	return baseline{scenario: sc, golden: unchanged.golden, ticked: ticked}
}

// reachedBy returns the baselines that tick one of the site's nodes. The mistake cannot change the others.
func (s site) reachedBy(baselines []baseline) []baseline {
	var reaching []baseline
	for _, b := range baselines {
		if slices.ContainsFunc(s.edits, b.reaches) {
			reaching = append(reaching, b)
		}
	}
	return reaching
}

func (b baseline) reaches(edit roleEdit) bool {
	return slices.ContainsFunc(edit.nodes, func(node int) bool { return b.ticked[edit.role.Number][node] })
}

// try makes the mistake, and runs the scenarios of some baselines with it.
func (s site) try(baselines []baseline) Outcome {
	if s.edits[0].mistake.EditTree != nil {
		return s.tryTrees(baselines)
	}
	programs := make([]shape.Program, len(s.file.Roles))
	for _, edit := range s.edits {
		programs[edit.role.Number] = edit.mistake.Edit(edit.nodes)
		if programs[edit.role.Number] == nil {
			return CannotRun
		}
	}
	return judge(baselines, func(sc *scenario.Scenario) played { return play(sc, programs) })
}

// tryTrees loads the file again for trees with another port, as its scripts and checks may depend on that.
func (s site) tryTrees(baselines []baseline) Outcome {
	var trees []*shape.Tree
	for _, role := range s.file.Roles {
		trees = append(trees, role.Tree)
	}
	for _, edit := range s.edits {
		trees[edit.role.Number] = edit.mistake.EditTree(edit.nodes)
	}
	if slices.Contains(trees, nil) {
		return CannotRun
	}
	file, err := s.file.WithTrees(trees)
	if err != nil { // the file names a leaf by the port's old value, and 'rehearse test' would say so
		return Killed
	}
	return judge(baselines, func(sc *scenario.Scenario) played {
		sameName := func(other *scenario.Scenario) bool { return other.Name == sc.Name }
		return play(file.Scenarios[slices.IndexFunc(file.Scenarios, sameName)], nil)
	})
}

// judge compares each baseline with a run of its scenario on a mutant.
func judge(baselines []baseline, playMutant func(*scenario.Scenario) played) Outcome {
	outcome := Survived
	for _, b := range baselines {
		mutated := playMutant(b.scenario)
		switch {
		case mutated.end.Fault != nil:
			outcome = CannotRun
		case !mutated.passed || mutated.golden != b.golden:
			return Killed
		}
	}
	return outcome
}

// played is one run of a scenario.
type played struct {
	passed bool
	golden string // "" if the scenario has none
	end    *sim.World
}

// play runs a scenario with some programs by role. It uses a tree's own in place of nil.
func play(sc *scenario.Scenario, programs []shape.Program) played {
	options := run.Options{Programs: programs, VerdictOnly: programs != nil}
	if sc.Golden == "" {
		outcome := run.Scenario(sc, options)
		return played{passed: outcome.Failure == nil, end: outcome.World}
	}
	recorded := transcript.Transcript{Brief: sc.Brief}
	options.Watchers = []func(*sim.World){recorded.Watch}
	outcome := run.Scenario(sc, options)
	golden, err := recorded.Text()
	return played{passed: outcome.Failure == nil && err == nil, golden: golden, end: outcome.World}
}
