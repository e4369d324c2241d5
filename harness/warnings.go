package harness

import (
	"slices"

	"github.com/rehearse/rehearse/internal/cannotfail"
	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// loadWarnings returns the warnings that show without running the file.
func loadWarnings(file *scenario.File) Problems {
	warnings := slices.Concat(
		asWarnings(file, lintrule.Assumption, file.Warnings...),
		asWarnings(file, lintrule.ChecksNothing, cannotfail.InScenarios(file)...),
	)
	if len(file.Scenarios) > 0 || isExploreOnly(file) {
		return warnings
	}
	text := "the file has no scenarios, so it tests nothing"
	if len(file.Invariants) > 0 {
		text += "; if its invariants are for 'rehearse explore' alone, give it an 'explore' key and no 'scenarios'"
	}
	noScenarios := source.Errorf(source.Pos{File: file.Doc.Pos.File}, "%s", text)
	return append(warnings, asWarnings(file, lintrule.ChecksNothing, noScenarios)...)
}

// isExploreOnly reports whether a file is meant to be searched, and not to be run.
func isExploreOnly(file *scenario.File) bool { return file.Has("explore") && !file.Has("scenarios") }

// asWarnings converts the warnings that a file does not silence, and says so if the list was cut short.
// Those that have no rule get the one given.
func asWarnings(file *scenario.File, rule string, warnings ...*source.Error) (problems Problems) {
	kept := file.Silencer().Keep(rule, warnings)
	for _, warning := range kept {
		problems = append(problems, problemOf(warning))
	}
	if len(warnings) >= source.MaxErrors && len(kept) > 0 {
		file := source.Pos{File: kept[0].Pos.File}
		problems = append(problems, problemAt(file, "there may be more warnings; mend these to see the rest"))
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
			warnings = append(warnings, asWarnings(f.model, lintrule.ChecksNothing, warning)...)
		}
	}
	return warnings
}
