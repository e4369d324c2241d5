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
		m.Reached = m.Reached || slices.ContainsFunc(baselines[s.file], func(b baseline) bool { return b.ticksNode(s) })
		reaching := s.reachedBy(baselines[s.file])
		if len(reaching) == 0 {
			continue
		}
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

// reachedBy returns the baselines that the mistake can change.
func (s site) reachedBy(baselines []baseline) []baseline {
	var reaching []baseline
	for _, b := range baselines {
		if s.canShow(b.isTicked) {
			reaching = append(reaching, b)
		}
	}
	return reaching
}

func (b baseline) isTicked(role, node int) bool { return b.ticked[role][node] }

// ticksNode reports whether the baseline ticks one of the site's own nodes.
func (b baseline) ticksNode(s site) bool {
	return slices.ContainsFunc(s.edits, func(edit roleEdit) bool {
		return slices.ContainsFunc(edit.nodes, func(node int) bool { return b.isTicked(edit.role.Number, node) })
	})
}

// try makes the mistake, and runs the scenarios of some baselines with it.
func (s site) try(baselines []baseline) Outcome {
	version, err := s.version()
	switch {
	case err != nil: // 'rehearse test' would say so
		return Killed
	case version.File == nil:
		return CannotRun
	case version.Programs != nil:
		return judge(baselines, func(sc *scenario.Scenario) played { return play(sc, version.Programs) })
	}
	scenarios := version.File.Scenarios
	return judge(baselines, func(sc *scenario.Scenario) played {
		sameName := func(other *scenario.Scenario) bool { return other.Name == sc.Name }
		return play(scenarios[slices.IndexFunc(scenarios, sameName)], nil)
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
