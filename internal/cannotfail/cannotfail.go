// Package cannotfail warns of checks that pass whatever the tree does.
//
// [InScenarios] and [InSearch] need no run. They weigh each check against the answers that the
// leaves may give, and against the variables that something changes. Both are over-estimated,
// so a warning is never wrong. A world collects those answers and variables, and a checker
// weighs the checks against it. [Deadline] writes the warnings that only runs can show.
package cannotfail

import (
	"slices"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// InScenarios warns of a file's expectations and invariants. An invariant
// that the file's search could break gets no warning, even if no scenario could break it.
func InScenarios(file *scenario.File) source.Errors {
	if file.NeedsGo {
		return nil
	}
	c := newChecker(file)
	all := newWholeWorld(file)
	for _, sc := range file.Scenarios {
		c.checkScenario(sc)
		if len(file.Invariants) > 0 {
			all.addScenario(sc)
		}
	}
	if file.Has("explore") || len(file.Scenarios) == 0 {
		all.addSearch()
	}
	c.checkInvariants(all)
	return c.sorted()
}

// InSearch warns of the invariants that a search of the file could never find broken.
func InSearch(file *scenario.File) source.Errors {
	c := newChecker(file)
	searched := newWholeWorld(file)
	searched.addSearch()
	c.checkInvariants(searched)
	return c.sorted()
}

// Deadline warns of an invariant whose deadline some runs did not put to the test, and is otherwise nil.
// Where qualifies the runs, as in " in any scenario", or is "".
func Deadline(inv *scenario.Invariant, got sim.Deadline, where string) *source.Error {
	name := source.Printable(inv.Name)
	switch {
	case inv.While == nil || got == sim.Tested:
		return nil
	case got == sim.NeverSet:
		const text = "the 'while' of the invariant '%s' never held%s, so it checked nothing"
		return source.Errorf(inv.While.Pos, text, name, where)
	}
	const text = "the deadline of the invariant '%s' was neither met nor reached%s, so it checked nothing: " +
		"its 'while' never held for %v"
	return source.Errorf(inv.Doc.Lookup("within").Value.Pos, text, name, where, inv.Within)
}

// checker collects the warnings of one file.
type checker struct {
	file     *scenario.File
	warnings source.Errors
	// outcomes keeps the results of outcomesIn by the answers that were allowed, as most scenarios allow the same.
	outcomes map[allowedAnswers][]shape.Outcomes
}

type allowedAnswers struct {
	role   int
	byNode string
}

func newChecker(file *scenario.File) *checker {
	return &checker{file: file, outcomes: map[allowedAnswers][]shape.Outcomes{}}
}

func (c *checker) sorted() source.Errors {
	slices.SortStableFunc(c.warnings, func(a, b *source.Error) int { return source.Compare(a.Pos, b.Pos) })
	return c.warnings
}
