package report

import (
	"cmp"
	_ "embed" // for the viewer's files
	"fmt"
	"html/template"
	"io"
	"slices"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/history"
	"github.com/rehearse/rehearse/internal/scenario"
)

var (
	//go:embed viewer/viewer.html
	viewerHTML string
	//go:embed viewer/viewer.css
	viewerCSS string
	//go:embed viewer/viewer.js
	viewerJS string
)

// Page is what the viewer shows.
type Page struct {
	Title    string
	Notes    []string // problems, shown above the runs
	Runs     []Shown
	Coverage *harness.Coverage
	// The recordings refer to these.
	Strings []string
	Trees   []history.TitledTree
}

// Shown is a scenario or an invariant in the viewer's list.
type Shown struct {
	Result  harness.Result
	Verdict harness.Verdict // of an invariant
	// File is nil if there is no run to show, and Recording also if the page was too full for it.
	File      *scenario.File
	Recording *history.Recording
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
	case s.Verdict == harness.Proved:
		return "Proved: none of the declared inputs can break this invariant."
	case s.Verdict == harness.Unproven:
		return "Unproven: the search found nothing that breaks this invariant, but did not try everything."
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
	layout := template.Must(template.New("viewer.html").Parse(viewerHTML))
	return layout.Execute(out, struct {
		Data   *pageData
		Style  template.CSS
		Script template.JS
	}{
		Data:   newPageData(page),
		Style:  template.CSS(viewerCSS),
		Script: template.JS(viewerJS),
	})
}
