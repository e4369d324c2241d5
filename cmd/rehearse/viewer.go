package main

import (
	"io"
	"path/filepath"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/report"
	"github.com/rehearse/rehearse/internal/scenario"
)

func writeTestPage(out io.Writer, r *harness.Report, coverage *harness.Coverage, missed []report.MissedDemand) error {
	files, err := loadModels(r.Results)
	if err != nil {
		return err
	}
	scenarios := map[[2]string]*scenario.Scenario{}
	for _, file := range files {
		for _, sc := range file.Scenarios {
			scenarios[[2]string{file.Path, sc.Name}] = sc
		}
	}
	var shown []report.Shown
	for _, result := range r.Results {
		if sc := scenarios[[2]string{result.Position.File, result.Name}]; sc != nil {
			shown = append(shown, report.Shown{Scenario: sc, Result: result})
		}
	}
	return report.HTML(out, "rehearse test", shown, coverage, report.Notes(missed, r.Errors, r.Warnings))
}

func writeExplorePage(out io.Writer, found *harness.Exploration, missed []report.MissedDemand) error {
	var shown []report.Shown
	dir := filepath.Dir(found.Path)
	for _, f := range found.Invariants {
		if f.Verdict != harness.Violated {
			shown = append(shown, report.Unbroken(f))
			continue
		}
		file, err := scenario.Loader{}.LoadText(filepath.Join(dir, "counterexample.scenario.yaml"), f.Scenario(dir))
		if err != nil {
			return err
		}
		shown = append(shown, report.Counterexample(file.Scenarios[0], f))
	}
	return report.HTML(out, "rehearse explore", shown, nil, report.Notes(missed, found.Faults, found.Warnings))
}
