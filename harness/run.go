package harness

import (
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/handle"
	"github.com/rehearse/rehearse/internal/parallel"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/shell"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/transcript"
)

// Run loads and runs the scenario files at some paths, each a file or a folder.
// Unless Go code is bound, it uses all cores. An update that is not filtered
// also removes the stale goldens that rehearse wrote.
func Run(paths []string, options ...Option) *Report {
	c := configure(options)
	found := c.load(paths)
	report := &Report{Errors: found.errors, ExploreOnly: []string{}, Stale: []string{}, Removed: []string{}}
	report.Results = c.runAll(found.files)
	rest := report.Results
	for _, f := range slices.Concat(found.files, found.misnamed) {
		report.Errors = append(report.Errors, f.Errors...)
		report.Warnings = append(report.Warnings, f.Warnings...)
		report.Warnings = append(report.Warnings, f.RunWarnings(rest[:len(f.Scenarios)])...)
		rest = rest[len(f.Scenarios):]
		if f.model != nil && f.Errors == nil && isExploreOnly(f.model) {
			report.ExploreOnly = append(report.ExploreOnly, f.Path)
		}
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

// runAll runs scenarios side by side, as far as their worlds together are no larger than one may be.
func (c *config) runAll(files []*File) []Result {
	var scenarios []*Scenario
	for _, f := range files {
		scenarios = append(scenarios, f.Scenarios...)
	}
	meter := meter{report: c.progress}
	workers := c.workers()
	for _, s := range scenarios {
		workers = min(workers, s.model.File.MostAtOnce())
		meter.total += s.model.Ticks * int64(len(s.model.File.Agents))
	}
	return parallel.Map(workers, scenarios, func(s *Scenario) Result { return s.run(meter.watchers()) })
}

// meter adds up the ticks of runs on several goroutines.
type meter struct {
	report func(done, total int64)
	total  int64
	done   atomic.Int64
}

func (m *meter) watchers() []func(*sim.World) {
	if m.report == nil {
		return nil
	}
	const batch = 1 << 14
	pending := int64(0)
	return []func(*sim.World){func(w *sim.World) {
		if pending += int64(len(w.Agents)); pending >= batch {
			m.report(min(m.done.Add(pending), m.total), m.total)
			pending = 0
		}
	}}
}

// Run runs the scenario from nothing, and compares or writes its golden.
func (s *Scenario) Run() Result { return s.run(nil) }

func (s *Scenario) run(watchers []func(*sim.World)) Result {
	sc := s.model
	result := Result{Name: s.Name, Position: s.Position, Tags: s.Tags, Outcome: Skipped, Golden: sc.Golden}
	result.scenarioHandle = handle.New(sc)
	if sc.File.NeedsGo {
		return result
	}
	var recorded transcript.Transcript
	if sc.Golden != "" {
		watchers = append(watchers, recorded.Watch)
	}
	if s.config.cover {
		result.seen = make([]shape.Outcomes, len(sc.File.Tree.Nodes))
		watchers = append(watchers, run.NoteOutcomes(result.seen))
	}
	start := time.Now()
	outcome := run.Scenario(sc, run.Options{Watchers: watchers})
	result.Outcome = Passed
	result.Ticks = outcome.World.Ticks
	result.deadlines = outcome.World.Deadlines
	if outcome.Failure != nil {
		result.Failure = failureOf(outcome.World, outcome.Failure)
	} else if sc.Golden != "" {
		result.Updated, result.Failure = s.checkGolden(&recorded)
	}
	if result.Failure != nil {
		result.Outcome, result.Failure.Rerun = Failed, s.command()
	}
	result.Elapsed = time.Since(start)
	return result
}

func failureOf(w *sim.World, f *run.Failure) *Failure {
	failure := &Failure{
		Position: positionOf(f.Misses[0].Pos), Message: strings.ReplaceAll(f.Misses[0].Message, "\n", " "),
		Step: f.Step, Tick: w.Ticks, Invariant: f.Invariant, Text: explain.Failure(w, f),
	}
	if f.Agent != nil {
		failure.Agent = f.Agent.Name
	}
	return failure
}

// command is what to type to run just this scenario.
func (s *Scenario) command() string {
	if s.config.Code != nil || s.config.Disk.FS != nil {
		return ""
	}
	file, pattern := s.model.File, regexp.QuoteMeta(s.Name)
	// Anchors are clutter, so they are left out where it is cheap to see that they are not needed.
	// They also keep a name such as "--json" from looking like a flag.
	if len(file.Scenarios) > 200 || strings.HasPrefix(s.Name, "-") || slices.ContainsFunc(file.Scenarios, func(other *scenario.Scenario) bool {
		return other != s.model && strings.Contains(other.Name, s.Name)
	}) {
		pattern = "^" + pattern + "$"
	}
	return "rehearse test " + shell.Path(file.Path) + " --run " + shell.Word(shell.VisibleRegexp(pattern))
}
