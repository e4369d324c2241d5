package report

import (
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"io"
	"slices"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/history"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

//go:embed viewer
var viewer embed.FS

// Page is what the viewer shows.
type Page struct {
	Title    string
	Notes    []string // problems, shown above the runs
	Runs     []Shown
	Coverage *harness.Coverage
	Strings  []string // the texts that the recordings refer to
}

// Shown is a scenario or an invariant in the viewer's list.
type Shown struct {
	Result  harness.Result
	Verdict harness.Verdict // of an invariant
	// File is nil if there is no run to show, and Recording also if the page was too full for it.
	File      *scenario.File
	Recording *history.Recording
}

var outcomeOrder = []harness.Outcome{harness.Failed, harness.Passed, harness.Skipped}

// CompareOutcomes puts failures first, and what was skipped last.
func CompareOutcomes(a, b harness.Outcome) int {
	return cmp.Compare(slices.Index(outcomeOrder, a), slices.Index(outcomeOrder, b))
}

// note says why a run is not shown, or not all of it.
func (s Shown) note() (note string) {
	kept := s.Recording
	switch {
	case s.Verdict == harness.Proved:
		return "Proved: none of the declared inputs can break this invariant."
	case s.Verdict == harness.Unproven:
		return "Unproven: the search found nothing that breaks this invariant, but did not try everything."
	case s.Result.Outcome == harness.Skipped:
		return "This scenario needs Go code, so go test runs it."
	case kept == nil:
		return "The page is full, so this run was not recorded. Pick it with --run."
	}
	if kept.First > 0 || kept.Last < s.Result.Ticks {
		note = fmt.Sprintf("Ticks %d to %d of %d are shown. ", max(1, kept.First), kept.Last, s.Result.Ticks)
	}
	if kept.Agents < len(s.File.Agents) {
		note += fmt.Sprintf("%d of %d agents are shown.", kept.Agents, len(s.File.Agents))
	}
	return note
}

// page is the viewer's data. viewer/viewer.js reads it.
type page struct {
	Title    string       `json:"title"`
	Notes    []string     `json:"notes"`
	Coverage string       `json:"coverage,omitempty"`
	Runs     []pageRun    `json:"runs"`
	Trees    [][]pageNode `json:"trees"`
	Strings  []string     `json:"strings"`

	trees map[*shape.Tree]int
}

type pageRun struct {
	Name    string           `json:"name"`
	At      string           `json:"at"`
	Outcome harness.Outcome  `json:"outcome"`
	Verdict harness.Verdict  `json:"verdict,omitempty"`
	Failure *harness.Failure `json:"failure,omitempty"`
	Note    string           `json:"note,omitempty"`
	Tree    int              `json:"tree"`
	*history.Run
}

type pageNode struct {
	Parent   int      `json:"parent"`
	Label    string   `json:"label"`
	Title    string   `json:"title"`
	Type     string   `json:"type"`
	Role     string   `json:"role"`
	Settings string   `json:"settings,omitempty"`
	At       string   `json:"at"`
	Seen     []string `json:"seen,omitempty"`
	Missing  []string `json:"missing,omitempty"`
}

// HTML writes one page that needs nothing else.
func HTML(out io.Writer, shown Page) error {
	p := page{
		Title:   shown.Title,
		Notes:   append([]string{}, shown.Notes...),
		Runs:    []pageRun{},
		Strings: shown.Strings,
		trees:   map[*shape.Tree]int{},
	}
	coverage := shown.Coverage
	covered := map[coverageKey]harness.NodeCoverage{}
	if coverage != nil && coverage.Total > 0 {
		p.Coverage = Percent(coverage.Percent)
		for _, node := range coverage.Nodes {
			covered[coverageKey{node.Position.String(), node.Label}] = node
		}
	}
	for _, s := range shown.Runs {
		r := pageRun{
			Name:    s.Result.Name,
			At:      s.Result.Position.String(),
			Outcome: s.Result.Outcome,
			Verdict: s.Verdict,
			Failure: s.Result.Failure,
			Note:    s.note(),
		}
		if s.Recording != nil {
			r.Tree = p.tree(s.File.Tree, s.Recording.Titles, covered)
			r.Run = s.Recording.Run
		}
		p.Runs = append(p.Runs, r)
	}
	style, _ := viewer.ReadFile("viewer/viewer.css") // embedded, so they are there
	script, _ := viewer.ReadFile("viewer/viewer.js")
	return template.Must(template.ParseFS(viewer, "viewer/viewer.html")).Execute(out, struct {
		Data   page
		Style  template.CSS
		Script template.JS
	}{p, template.CSS(style), template.JS(script)})
}

type coverageKey struct{ position, label string }

func (p *page) tree(tree *shape.Tree, titles []string, covered map[coverageKey]harness.NodeCoverage) int {
	if index, known := p.trees[tree]; known {
		return index
	}
	nodes := make([]pageNode, len(tree.Nodes))
	for i := range tree.Nodes {
		n := &tree.Nodes[i]
		role := map[shape.Kind]string{shape.Condition: "condition", shape.Action: "action"}[n.Kind]
		coverage := covered[coverageKey{n.Pos.String(), n.Label}]
		nodes[i] = pageNode{n.Parent, n.Label, titles[i], n.Type, role, n.Settings(), n.Pos.String(), coverage.Seen, coverage.Missing}
	}
	p.trees[tree], p.Trees = len(p.Trees), append(p.Trees, nodes)
	return p.trees[tree]
}
