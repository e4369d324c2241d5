package report

import (
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/history"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

var (
	//go:embed viewer/viewer.html
	viewerHTML string
	//go:embed viewer/viewer.css
	viewerCSS string
	//go:embed viewer/*.js
	viewerScripts embed.FS
)

// scriptNames is in the order in which the scripts run. They share one scope.
var scriptNames = []string{
	"dom", "data", "place", "runs", "problems", "banner", "tree", "side", "gaps", "timeline", "painter", "render",
	"input",
}

// Page is what the viewer shows.
type Page struct {
	Title    string
	Problems []PageProblem
	Runs     []Shown
	Coverage *harness.Coverage
	// Recorder has made the recordings.
	Recorder *history.Recorder
}

// PageProblem is something to say beside the runs.
type PageProblem struct {
	Level string `json:"level"` // "gate", "error", "warning" or "note"
	Text  string `json:"text"`
	At    string `json:"at,omitempty"`
}

// PageProblems lists the worst first.
func PageProblems(missed []MissedDemand, errors, warnings harness.Problems) (problems []PageProblem) {
	for _, demand := range missed {
		problems = append(problems, PageProblem{Level: "gate", Text: demand.Message})
	}
	for _, problem := range errors {
		problems = append(problems, PageProblem{Level: "error", Text: problem.Text, At: problem.Position.String()})
	}
	for _, problem := range warnings {
		problems = append(problems, PageProblem{Level: "warning", Text: problem.Text, At: problem.Position.String()})
	}
	return problems
}

// Shown is a scenario or an invariant in the viewer's list.
type Shown struct {
	Result  harness.Result
	Verdict harness.Verdict // of an invariant
	// These are each "", or what to say above the tree: the verdict, the invariant, advice, and what a proof covers.
	Headline, Rule, Advice, Inputs string
	// File is nil if there is no run to show, and Recording also if the page was too full for it.
	File      *scenario.File
	Recording *history.Recording
	// SubjectTree, unless it is nil, has the node that the run is about.
	SubjectTree *shape.Tree
	SubjectNode int
	// IsLog says that the recording is a log as it is, and not the run of a file.
	IsLog bool
}

var outcomeOrder = []harness.Outcome{harness.Failed, harness.Passed, harness.Skipped}

// CompareOutcomes puts failures first, and what was skipped last.
func CompareOutcomes(a, b harness.Outcome) int {
	return cmp.Compare(slices.Index(outcomeOrder, a), slices.Index(outcomeOrder, b))
}

// note says why a run is not shown, or not all of it.
func (s Shown) note() string {
	kept := s.Recording
	switch {
	case s.IsLog:
		return "This is what the log has, and not what the tree's rules give. Each step is one burst of its records."
	case s.Verdict != "" && s.Result.Ticks == 0: // a verdict with no run
		return s.Advice
	case s.Result.Outcome == harness.Skipped:
		return "This scenario needs Go code, so go test runs it."
	case kept == nil:
		return "The page is full, so this run was not recorded. Pick it with --run."
	}
	note := ""
	if kept.First > 0 || kept.Last < s.Result.Ticks {
		note = fmt.Sprintf("Ticks %d to %d of %d are shown. ", max(1, kept.First), kept.Last, s.Result.Ticks)
	}
	if kept.Agents < len(s.File.Agents) {
		note += fmt.Sprintf("%d of %d agents are shown.", kept.Agents, len(s.File.Agents))
	}
	return note
}

// HTML writes one page that needs nothing else.
func HTML(out io.Writer, page Page) error {
	var script strings.Builder
	script.WriteString(`"use strict";`)
	for _, name := range scriptNames {
		text, err := viewerScripts.ReadFile("viewer/" + name + ".js")
		if err != nil {
			return err
		}
		script.WriteString("\n" + string(text))
	}
	layout := template.Must(template.New("viewer.html").Parse(viewerHTML))
	return layout.Execute(out, struct {
		Data   *pageData
		Style  template.CSS
		Script template.JS
	}{
		Data:   newPageData(page),
		Style:  template.CSS(viewerCSS),
		Script: template.JS(script.String()),
	})
}
