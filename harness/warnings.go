package harness

import (
	"github.com/rehearse/rehearse/internal/cannotfail"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// loadWarnings returns the warnings that show without running the file.
func loadWarnings(file *scenario.File) Problems {
	warnings := asWarnings(file.Warnings, cannotfail.InScenarios(file))
	if len(file.Scenarios) > 0 || isExploreOnly(file) {
		return warnings
	}
	text := "the file has no scenarios, so it tests nothing"
	if len(file.Invariants) > 0 {
		text += "; if its invariants are for 'rehearse explore' alone, give it an 'explore' key and no 'scenarios'"
	}
	return append(warnings, problemAt(source.Pos{File: file.Doc.Pos.File}, "%s", text))
}

// isExploreOnly reports whether a file is meant to be searched, and not to be run.
func isExploreOnly(file *scenario.File) bool { return file.Has("explore") && !file.Has("scenarios") }

// asWarnings converts lists of warnings, and says so where a list was cut short.
func asWarnings(lists ...source.Errors) (problems Problems) {
	for _, list := range lists {
		for _, e := range list {
			problems = append(problems, problemOf(e))
		}
		if list.Full() {
			file := source.Pos{File: list[0].Pos.File}
			problems = append(problems, problemAt(file, "there may be more warnings; mend these to see the rest"))
		}
	}
	return problems
}

// RunWarnings returns the warnings that only runs can give. There is one for each invariant whose 'while' was never
// true, or whose deadline was neither met nor reached. It returns none unless the results show that every scenario in
// the file passed. [Run] and [Test] call it.
func (f *File) RunWarnings(results []Result) (warnings Problems) {
	if f.model == nil || f.Errors != nil {
		return nil
	}
	passed := map[string]bool{}
	deadlines := make([]sim.Deadline, len(f.model.Invariants)) // the furthest that any run took each
	for _, result := range results {
		if result.file() != f.model || result.Outcome != Passed {
			continue
		}
		passed[result.Name] = true
		for i, deadline := range result.deadlines {
			deadlines[i] = max(deadlines[i], deadline)
		}
	}
	if len(passed) == 0 || len(passed) < len(f.model.Scenarios) {
		return nil
	}
	for i, invariant := range f.model.Invariants {
		if warning := cannotfail.Deadline(invariant, deadlines[i], " in any scenario"); warning != nil {
			warnings = append(warnings, problemOf(warning))
		}
	}
	return warnings
}
