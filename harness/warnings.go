package harness

import (
	"github.com/rehearse/rehearse/internal/cannotfail"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// warningsOf is what can be said against a file before it runs.
func warningsOf(file *scenario.File) Problems {
	warnings := asProblems(file.Warnings, cannotfail.InScenarios(file))
	if len(file.Scenarios) > 0 || isExploreOnly(file) {
		return warnings
	}
	text := "the file has no scenarios, so it tests nothing"
	if len(file.Invariants) > 0 {
		text += "; if its invariants are for 'rehearse explore' alone, give it an 'explore' key and no 'scenarios'"
	}
	return append(warnings, problemAt(source.Pos{File: file.Doc.Pos.File}, "%s", text))
}

func isExploreOnly(file *scenario.File) bool { return file.Has("explore") && !file.Has("scenarios") }

func asProblems(lists ...source.Errors) (problems Problems) {
	for _, list := range lists {
		for _, e := range list {
			problems = append(problems, problemAt(e.Pos, "%s", e.Message))
		}
		if list.Full() {
			file := source.Pos{File: list[0].Pos.File}
			problems = append(problems, problemAt(file, "there may be more warnings; mend these to see the rest"))
		}
	}
	return problems
}

// RunWarnings returns the warnings that only runs can give: of each invariant whose 'while'
// never held, or whose deadline was neither met nor reached. It returns none unless the results
// have a pass of every scenario in the file. [Run] and [Test] call it.
func (f *File) RunWarnings(results []Result) (warnings Problems) {
	if f.model == nil || f.Errors != nil {
		return nil
	}
	passed := map[string]bool{}
	deadlines := make([]sim.Deadline, len(f.model.Invariants))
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
	for i, inv := range f.model.Invariants {
		if warning := cannotfail.Deadline(inv, deadlines[i], " in any scenario"); warning != nil {
			warnings = append(warnings, problemAt(warning.Pos, "%s", warning.Message))
		}
	}
	return warnings
}

// distinct leaves out repeats: several files may use one faulty tree.
func distinct(problems Problems) Problems {
	kept := Problems{}
	seen := map[Problem]bool{}
	for _, problem := range problems {
		if !seen[problem] {
			seen[problem] = true
			kept = append(kept, problem)
		}
	}
	return kept
}
