package harness

import (
	"slices"

	"github.com/rehearse/rehearse/internal/parallel"
)

// Run loads and runs the scenario files at some paths, each a file or a folder.
// Unless Go code is bound, it uses all cores. An update that is not filtered
// also removes the stale goldens that rehearse wrote.
func Run(paths []string, options ...Option) *Report {
	c := configure(options)
	found := c.load(paths)
	report := &Report{
		Results:     c.runAll(found.files),
		Errors:      found.errors,
		ExploreOnly: []string{},
		Stale:       []string{},
		Removed:     []string{},
	}
	remaining := report.Results // in the order of the files
	for _, f := range slices.Concat(found.files, found.misnamed) {
		count := len(f.Scenarios)
		report.addFile(f, remaining[:count])
		remaining = remaining[count:]
	}
	report.Errors = distinct(report.Errors)
	report.Warnings = distinct(report.Warnings)
	if c.cover {
		report.Coverage = coverFiles(found.files, report.Results)
	}
	if c.filter == nil {
		c.sweepGoldens(found.files, found.folders, report)
	}
	return report
}

// addFile adds what there is to say of a file as a whole, given the results of its scenarios.
func (r *Report) addFile(f *File, results []Result) {
	r.Errors = append(r.Errors, f.Errors...)
	r.Warnings = append(r.Warnings, f.Warnings...)
	r.Warnings = append(r.Warnings, f.RunWarnings(results)...)
	if f.model != nil && f.Errors == nil && isExploreOnly(f.model) {
		r.ExploreOnly = append(r.ExploreOnly, f.Path)
	}
}

// runAll runs scenarios in parallel. It uses fewer workers for large worlds, to bound the memory that they take.
func (c *config) runAll(files []*File) []Result {
	var scenarios []*Scenario
	for _, f := range files {
		scenarios = append(scenarios, f.Scenarios...)
	}
	meter := progressMeter{report: c.progress}
	workers := c.workers()
	for _, s := range scenarios {
		workers = min(workers, s.model.File.MostAtOnce())
		meter.total += s.model.Ticks * int64(len(s.model.File.Agents))
	}
	return parallel.Map(workers, scenarios, func(s *Scenario) Result { return s.run(meter.watchers()) })
}
