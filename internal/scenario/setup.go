package scenario

import (
	"slices"

	"github.com/rehearse/rehearse/internal/source"
)

// Setup is how a run begins.
type Setup struct {
	Values []Assignment // after each variable's first value
	Start  *Start       // nil unless a scenario begins in the middle of a run
	Roles  []*Scripting // by role
}

// Unscripted reports the leaves that have neither a script nor code. Only a file's own Setup can have any.
func (s *Setup) Unscripted() (all source.Errors) {
	for _, scripting := range s.Roles {
		all.Add(source.Pos{}, scripting.unscripted)
	}
	return all
}

// ownScripts is the scripts that a scenario has in place of the file's and the agents'.
type ownScripts struct {
	scenario scriptsByName
	steps    []scriptsByName
}

// firstStep is the first step's scripts. They belong to the setup, as they are in place before any tick.
func (o ownScripts) firstStep() scriptsByName {
	if len(o.steps) == 0 {
		return nil
	}
	return o.steps[0]
}

func (o ownScripts) has(name string) bool {
	inStep := func(step scriptsByName) bool { return step[name] != nil }
	return o.scenario[name] != nil || slices.ContainsFunc(o.steps, inStep)
}

// upTo leaves out the scripts of the steps after one.
func (o ownScripts) upTo(step int) ownScripts {
	return ownScripts{scenario: o.scenario, steps: o.steps[:min(step+1, len(o.steps))]}
}

// fileSetup is the setup of a run that changes nothing of the file.
func (l *loader) fileSetup(values []Assignment) *Setup {
	setup := &Setup{Values: values}
	for _, r := range l.roles {
		setup.Roles = append(setup.Roles, r.newScripting(ownScripts{}))
	}
	return setup
}

// scenarioSetup shares what it can with the file's Setup, as a big tree may have many scenarios.
func (l *loader) scenarioSetup(own ownScripts, values []Assignment, pos source.Pos) *Setup {
	setup := &Setup{Values: slices.Concat(l.file.Setup.Values, values)}
	for _, r := range l.roles {
		setup.Roles = append(setup.Roles, r.scenarioScripting(own))
	}
	l.setupEntries += len(l.roles)
	if l.setupEntries > MaxAgentNodes {
		const text = "scenarios with their own 'leaves', times the tree's size, is over the limit of %d; split the file"
		l.errs.Addf(pos, text, MaxAgentNodes)
	}
	return setup
}
