package report

import (
	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/history"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/shape"
)

// pageData is the viewer's data. viewer/viewer.js reads it.
type pageData struct {
	Title    string       `json:"title"`
	Notes    []string     `json:"notes"`
	Coverage string       `json:"coverage,omitempty"`
	Runs     []pageRun    `json:"runs"`
	Trees    [][]pageNode `json:"trees"`
	Strings  []string     `json:"strings"`

	nodeCoverage map[nodeID]harness.NodeCoverage
}

type pageRun struct {
	Name    string           `json:"name"`
	At      string           `json:"at"`
	Outcome harness.Outcome  `json:"outcome"`
	Verdict harness.Verdict  `json:"verdict,omitempty"`
	Failure *harness.Failure `json:"failure,omitempty"`
	Note    string           `json:"note,omitempty"`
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

// nodeID matches a node of a tree with its coverage.
type nodeID struct{ position, label string }

func newPageData(page Page) *pageData {
	data := &pageData{
		Title:        page.Title,
		Notes:        append([]string{}, page.Notes...), // the script needs a list, and not null
		Runs:         []pageRun{},
		Strings:      page.Strings,
		nodeCoverage: map[nodeID]harness.NodeCoverage{},
	}
	if page.Coverage != nil && page.Coverage.Total > 0 {
		data.Coverage = prose.Percent(page.Coverage.Percent)
		for _, node := range page.Coverage.Nodes {
			id := nodeID{position: node.Position.String(), label: node.Label}
			data.nodeCoverage[id] = node
		}
	}
	for _, tree := range page.Trees {
		data.addTree(tree)
	}
	for _, shown := range page.Runs {
		data.addRun(shown)
	}
	return data
}

func (d *pageData) addRun(s Shown) {
	run := pageRun{
		Name:    s.Result.Name,
		At:      s.Result.Position.String(),
		Outcome: s.Result.Outcome,
		Verdict: s.Verdict,
		Failure: s.Result.Failure,
		Note:    s.note(),
	}
	if s.Recording != nil {
		run.Run = s.Recording.Run
	}
	d.Runs = append(d.Runs, run)
}

func (d *pageData) addTree(tree history.TitledTree) {
	nodes := make([]pageNode, len(tree.Nodes))
	for i := range tree.Nodes {
		n := &tree.Nodes[i]
		coverage := d.nodeCoverage[nodeID{position: n.Pos.String(), label: n.Label}]
		nodes[i] = pageNode{
			Parent:   n.Parent,
			Label:    n.Label,
			Title:    tree.Titles[i],
			Type:     n.Type,
			Role:     roles[n.Kind],
			Settings: n.Settings(),
			At:       n.Pos.String(),
			Seen:     coverage.Seen,
			Missing:  coverage.Missing,
		}
	}
	d.Trees = append(d.Trees, nodes)
}

// roles names the kinds of node that the viewer treats apart from the rest.
var roles = map[shape.Kind]string{shape.Condition: "condition", shape.Action: "action"}
