package report

import (
	"cmp"
	"embed"
	"html/template"
	"io"
	"slices"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

//go:embed viewer
var viewer embed.FS

// Shown is a scenario for the viewer. It is run again to record its history.
type Shown struct {
	Scenario *scenario.Scenario // nil if there is no run to show
	Result   harness.Result
	Verdict  harness.Verdict // of an invariant
}

// Unbroken lists an invariant for which no counterexample was found.
func Unbroken(f *harness.Finding) Shown {
	outcome := harness.Skipped
	if f.Verdict == harness.Proved {
		outcome = harness.Passed
	}
	return Shown{Result: harness.Result{Name: f.Name, Position: f.Position, Outcome: outcome}, Verdict: f.Verdict}
}

// Counterexample shows a finding, given the scenario that it is saved as.
func Counterexample(sc *scenario.Scenario, f *harness.Finding) Shown {
	failure := &harness.Failure{Position: f.Position, Text: f.Text, Tick: int64(f.Ticks)}
	if replayed := run.Scenario(sc, run.Options{}).Failure; replayed != nil {
		failure.Step, failure.Message = replayed.Step, replayed.Misses[0].Message
		if replayed.Agent != nil {
			failure.Agent = replayed.Agent.Name
		}
	}
	return Shown{sc, harness.Result{Name: f.Name, Position: f.Position, Outcome: harness.Failed, Ticks: failure.Tick, Failure: failure}, f.Verdict}
}

// page is the viewer's data. viewer/viewer.js reads it.
type page struct {
	Title    string       `json:"title"`
	Notes    []string     `json:"notes"`
	Coverage string       `json:"coverage,omitempty"`
	Runs     []pageRun    `json:"runs"`
	Trees    [][]pageNode `json:"trees"`
	Strings  []string     `json:"strings"`

	ids   map[string]int
	trees map[*shape.Tree]int
	size  int
}

type pageRun struct {
	Name    string           `json:"name"`
	At      string           `json:"at"`
	Outcome harness.Outcome  `json:"outcome"`
	Verdict harness.Verdict  `json:"verdict,omitempty"`
	Failure *harness.Failure `json:"failure,omitempty"`
	Note    string           `json:"note,omitempty"`
	Tree    int              `json:"tree"`
	*history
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

// HTML writes one page that needs nothing else. Failures come first. Notes are problems, shown above the list.
func HTML(out io.Writer, title string, shown []Shown, coverage *harness.Coverage, notes []string) error {
	p := page{Title: title, Notes: append([]string{}, notes...), Runs: []pageRun{}, ids: map[string]int{}, trees: map[*shape.Tree]int{}}
	p.id("")
	covered := map[coverageKey]harness.NodeCoverage{}
	if coverage != nil && coverage.Total > 0 {
		p.Coverage = Percent(coverage.Percent)
		for _, node := range coverage.Nodes {
			covered[coverageKey{node.Position.String(), node.Label}] = node
		}
	}
	rank := map[harness.Outcome]int{harness.Failed: 0, harness.Passed: 1, harness.Skipped: 2}
	shown = slices.Clone(shown)
	slices.SortStableFunc(shown, func(a, b Shown) int { return cmp.Compare(rank[a.Result.Outcome], rank[b.Result.Outcome]) })
	for _, s := range shown {
		r := pageRun{Name: s.Result.Name, At: s.Result.Position.String(), Outcome: s.Result.Outcome, Verdict: s.Verdict, Failure: s.Result.Failure}
		switch {
		case s.Verdict == harness.Proved:
			r.Note = "Proved: none of the declared inputs can break this invariant."
		case s.Verdict == harness.Unproven:
			r.Note = "Unproven: the search found nothing that breaks this invariant, but did not try everything."
		case s.Result.Outcome == harness.Skipped:
			r.Note = "This scenario needs Go code, so go test runs it."
		case p.size > maxPageSize:
			r.Note = "The page is full, so this run was not recorded. Pick it with --run."
		default:
			r.Tree = p.tree(s.Scenario.File.Tree, covered)
			r.history, r.Note = p.record(s)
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

func (p *page) tree(tree *shape.Tree, covered map[coverageKey]harness.NodeCoverage) int {
	if index, known := p.trees[tree]; known {
		return index
	}
	nodes := make([]pageNode, len(tree.Nodes))
	for i := range tree.Nodes {
		n := &tree.Nodes[i]
		role := map[shape.Kind]string{shape.Condition: "condition", shape.Action: "action"}[n.Kind]
		coverage := covered[coverageKey{n.Pos.String(), n.Label}]
		nodes[i] = pageNode{n.Parent, n.Label, tree.Title(i), n.Type, role, n.Settings(), n.Pos.String(), coverage.Seen, coverage.Missing}
		p.size += 100 + len(nodes[i].Title)
	}
	p.trees[tree], p.Trees = len(p.Trees), append(p.Trees, nodes)
	return p.trees[tree]
}

// id returns a text's place in the page's table of strings.
func (p *page) id(text string) int {
	id, known := p.ids[text]
	if !known {
		id, p.size = len(p.Strings), p.size+len(text)
		p.ids[text], p.Strings = id, append(p.Strings, text)
	}
	return id
}
