package cli

import (
	"io"
	"slices"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/handle"
	"github.com/rehearse/rehearse/internal/history"
	"github.com/rehearse/rehearse/internal/report"
	"github.com/rehearse/rehearse/internal/scenario"
)

// entry is a line of the viewer's list, and the scenario to record for it, if there is one.
type entry struct {
	report.Shown
	scenario *scenario.Scenario
}

func writeTestPage(out io.Writer, r *harness.Report, coverage *harness.Coverage, missed []report.MissedDemand) error {
	var entries []entry
	for _, result := range r.Results {
		e := entry{Shown: report.Shown{Result: result}}
		if result.Outcome != harness.Skipped {
			e.scenario = handle.Of(result)
		}
		entries = append(entries, e)
	}
	page := report.Page{
		Title:    "rehearse test",
		Notes:    report.Notes(missed, r.Errors, r.Warnings),
		Coverage: coverage,
	}
	return writePage(out, page, entries)
}

func writeExplorePage(out io.Writer, found *harness.Exploration, missed []report.MissedDemand) error {
	var entries []entry
	for _, finding := range found.Invariants {
		entries = append(entries, entryOf(finding))
	}
	page := report.Page{
		Title: "rehearse explore",
		Notes: report.Notes(missed, found.Faults, found.Warnings),
	}
	return writePage(out, page, entries)
}

// writeDiffPage lists the run in each tree as a failure, so that both open at the tick where they part.
func writeDiffPage(out io.Writer, c *harness.Comparison, missed []report.MissedDemand) error {
	page := report.Page{Title: "rehearse diff", Notes: report.Notes(missed, nil, c.Warnings)}
	d := handle.Of(c)
	if d == nil {
		result := harness.Result{Name: c.Old + " and " + c.New, Outcome: outcomeOfVerdict[c.Verdict]}
		return writePage(out, page, []entry{{Shown: report.Shown{Result: result, Verdict: c.Verdict}}})
	}
	side := func(name, path string, sc *scenario.Scenario) entry {
		at := harness.Position{File: path}
		failure := &harness.Failure{Position: at, Message: "they part here", Step: len(sc.Steps), Tick: sc.Ticks}
		failure.Agent = sc.File.Agents[d.Agent()]
		failure.Text = c.Text
		result := harness.Result{Name: name, Position: at, Outcome: harness.Failed, Ticks: sc.Ticks, Failure: failure}
		return entry{Shown: report.Shown{Result: result, Verdict: c.Verdict}, scenario: sc}
	}
	return writePage(out, page, []entry{side("old", c.Old, d.Old.Scenario), side("new", c.New, d.New.Scenario)})
}

var outcomeOfVerdict = map[harness.Verdict]harness.Outcome{
	harness.Proved:   harness.Passed,
	harness.Violated: harness.Failed,
	harness.Unproven: harness.Skipped,
	harness.Same:     harness.Passed,
}

// entryOf lists a finding as the scenario of its counterexample would be listed.
func entryOf(f *harness.Finding) entry {
	result := harness.Result{
		Name:     f.Name,
		Position: f.Position,
		Outcome:  outcomeOfVerdict[f.Verdict],
		Ticks:    int64(f.Ticks),
	}
	replay := handle.Of(f)
	if f.Verdict == harness.Violated {
		result.Failure = &harness.Failure{
			Position: f.Position,
			Message:  replay.Message,
			Step:     replay.Step,
			Tick:     result.Ticks,
			Agent:    replay.Agent,
			Text:     f.Text,
		}
	}
	return entry{
		Shown:    report.Shown{Result: result, Verdict: f.Verdict},
		scenario: replay.Scenario,
	}
}

// writePage records failures first, so that they are there if the page fills up.
func writePage(out io.Writer, page report.Page, entries []entry) error {
	return writePageWith(out, page, entries, history.NewRecorder())
}

func writePageWith(out io.Writer, page report.Page, entries []entry, recorder *history.Recorder) error {
	slices.SortStableFunc(entries, func(a, b entry) int {
		return report.CompareOutcomes(a.Result.Outcome, b.Result.Outcome)
	})
	for _, e := range entries {
		if e.scenario != nil {
			e.File = e.scenario.File
			e.Recording = e.record(recorder)
		}
		page.Runs = append(page.Runs, e.Shown)
	}
	page.Strings = recorder.Strings
	page.Trees = recorder.Trees
	return report.HTML(out, page)
}

func (e entry) record(recorder *history.Recorder) *history.Recording {
	played := history.Played{Scenario: e.scenario, Ticks: e.Result.Ticks}
	if failure := e.Result.Failure; failure != nil {
		played.Failure = &history.Failure{Tick: failure.Tick, Agent: failure.Agent}
	}
	recording := recorder.Record(played)
	isCounterexample := e.Verdict != ""
	if isCounterexample && recording != nil && recording.Run != nil {
		recording.Run.Line = "" // a counterexample's own text shows the line
	}
	return recording
}
