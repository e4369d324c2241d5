package cli

import (
	"io"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/handle"
	"github.com/rehearse/rehearse/internal/history"
	"github.com/rehearse/rehearse/internal/report"
	"github.com/rehearse/rehearse/internal/scenario"
)

// entry is a line of the viewer's list, and the scenario to record for it. With none, it shows its File's trees.
type entry struct {
	report.Shown
	scenario *scenario.Scenario
}

func newPage(title string, problems []report.PageProblem) report.Page {
	return report.Page{Title: "rehearse " + title, Problems: problems, Recorder: history.NewRecorder()}
}

func writeTestPage(out io.Writer, r *harness.Report, coverage *harness.Coverage, missed []report.MissedDemand) error {
	var entries []entry
	for _, result := range r.Results {
		e := entry{Shown: report.Shown{Result: result}}
		if result.Outcome != harness.Skipped {
			e.scenario = handle.Of(result)
		}
		if result.Failure != nil {
			e.Rule = history.RuleOf(e.scenario.File, result.Failure.Invariant)
		}
		entries = append(entries, e)
	}
	page := newPage("test", report.PageProblems(missed, r.Errors, r.Warnings))
	page.Coverage = coverage
	return writePage(out, page, entries)
}

func writeExplorePage(out io.Writer, found *harness.Exploration, missed []report.MissedDemand) error {
	var entries []entry
	for _, finding := range found.Invariants {
		entries = append(entries, entryOfFinding(found, finding))
	}
	for i := range found.Faults {
		entries = append(entries, entryOfFault(found, i))
	}
	if entries == nil {
		e := entry{Shown: report.ShownSummary(found)}
		e.File = handle.Of(found).File
		e.Result = harness.Result{Name: "the tree", Position: harness.Position{File: found.Path}}
		e.Result.Outcome = outcomeOfVerdict[e.Verdict]
		entries = append(entries, e)
	}
	return writePage(out, newPage("explore", report.PageProblems(missed, nil, found.Warnings)), entries)
}

// writeDiffPage lists the run in each tree as a failure, so that both open at the tick where they part.
func writeDiffPage(out io.Writer, c *harness.Comparison, missed []report.MissedDemand) error {
	page := newPage("diff", report.PageProblems(missed, nil, c.Warnings))
	for _, edit := range c.Edits {
		note := report.PageProblem{Level: "note", Text: edit.Kind + " " + edit.Text, At: edit.Position.String()}
		page.Problems = append(page.Problems, note)
	}
	d := handle.Of(c).Difference
	if d == nil {
		e := entry{Shown: report.ShownComparison(c)}
		e.File = handle.Of(c).New
		e.Result = harness.Result{Name: c.Old + " and " + c.New, Outcome: outcomeOfVerdict[c.Verdict]}
		return writePage(out, page, []entry{e})
	}
	side := func(name, path string, sc *scenario.Scenario) entry {
		at := harness.Position{File: path}
		failure := &harness.Failure{Position: at, Message: "they part here", Step: len(sc.Steps), Tick: sc.Ticks}
		failure.Agent = sc.File.Agents[d.Agent()]
		failure.Text = c.Text
		e := entry{Shown: report.ShownComparison(c), scenario: sc}
		e.Result = harness.Result{Name: name, Position: at, Outcome: harness.Failed, Ticks: sc.Ticks, Failure: failure}
		return e
	}
	return writePage(out, page, []entry{side("old", c.Old, d.Old.Scenario), side("new", c.New, d.New.Scenario)})
}

var outcomeOfVerdict = map[harness.Verdict]harness.Outcome{
	harness.Proved:   harness.Passed,
	harness.Violated: harness.Failed,
	harness.Unproven: harness.Skipped,
	harness.Same:     harness.Passed,
}

// entryOfFinding lists a finding as the scenario of its counterexample would be listed.
func entryOfFinding(found *harness.Exploration, f *harness.Finding) entry {
	replay := handle.Of(f)
	e := entry{Shown: report.ShownFinding(found, f), scenario: replay.Scenario}
	e.File = handle.Of(found).File
	e.Rule = history.RuleOf(e.File, f.Name)
	e.Result = harness.Result{
		Name:     f.Name,
		Position: f.Position,
		Outcome:  outcomeOfVerdict[f.Verdict],
		Ticks:    int64(f.Ticks),
	}
	if f.Verdict == harness.Violated {
		e.Result.Failure = &harness.Failure{
			Position: f.Position,
			Message:  replay.Message,
			Step:     replay.Step,
			Tick:     e.Result.Ticks,
			Agent:    replay.Agent,
			Text:     f.Text,
		}
	}
	return e
}

// entryOfFault shows the node that the ith fault is about, at the end of the run that leads to it if there is one.
func entryOfFault(found *harness.Exploration, i int) entry {
	fault := found.Faults[i]
	about := handle.Of(found).Faults[i]
	name, _, _ := strings.Cut(fault.Message, "\n")
	result := harness.Result{Name: name, Position: fault.Position, Outcome: harness.Failed}
	result.Failure = &harness.Failure{Position: fault.Position, Text: fault.Text}
	e := entry{Shown: report.Shown{Result: result, Verdict: "fault", Inputs: found.Inputs}}
	e.File = handle.Of(found).File
	e.SubjectTree = about.Tree
	e.SubjectNode = about.Index
	if about.Run != nil && about.Run.Ticks() > 0 {
		e.scenario = about.Run.Scenario()
		e.Result.Ticks = e.scenario.Ticks
		failure := e.Result.Failure
		failure.Step = len(e.scenario.Steps)
		failure.Tick = e.scenario.Ticks
		failure.Agent = e.File.Agents[about.Run.Agent()]
	}
	return e
}

// writePage records failures first, so that they are there if the page fills up.
func writePage(out io.Writer, page report.Page, entries []entry) error {
	slices.SortStableFunc(entries, func(a, b entry) int {
		return report.CompareOutcomes(a.Result.Outcome, b.Result.Outcome)
	})
	for _, e := range entries {
		if e.scenario != nil {
			e.File = e.scenario.File
			e.Recording = page.Recorder.Record(e.played())
		} else if e.File != nil {
			e.Recording = page.Recorder.RecordTrees(e.File)
		}
		page.Runs = append(page.Runs, e.Shown)
	}
	return report.HTML(out, page)
}

func (e entry) played() history.Played {
	played := history.Played{Scenario: e.scenario, Ticks: e.Result.Ticks}
	if failure := e.Result.Failure; failure != nil {
		played.Failure = &history.Failure{Tick: failure.Tick, Agent: failure.Agent}
	}
	return played
}
