package report

import (
	"slices"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/history"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/shape"
)

// pageData is the viewer's data. viewer/data.js reads it.
type pageData struct {
	Title    string        `json:"title"`
	Problems []PageProblem `json:"problems"`
	Gaps     []pageGap     `json:"gaps"`
	Lists    [][]int       `json:"lists"`
	Coverage string        `json:"coverage,omitempty"`
	Runs     []pageRun     `json:"runs"`
	Trees    [][]pageNode  `json:"trees"`
	Strings  []string      `json:"strings"`

	nodeCoverage map[nodeID]harness.NodeCoverage
}

type pageRun struct {
	Name     string           `json:"name"`
	At       string           `json:"at"`
	Outcome  harness.Outcome  `json:"outcome"`
	Verdict  harness.Verdict  `json:"verdict,omitempty"`
	Failure  *harness.Failure `json:"failure,omitempty"`
	Note     string           `json:"note,omitempty"`
	Headline string           `json:"headline,omitempty"`
	Rule     string           `json:"rule,omitempty"`
	Inputs   string           `json:"inputs,omitempty"`
	IsLog    bool             `json:"isLog,omitempty"`
	Subject  *pageSubject     `json:"subject,omitempty"`
	*history.Run
}

// pageSubject is the node at which a run opens.
type pageSubject struct {
	Tree int `json:"tree"`
	Node int `json:"node"`
}

// pageGap is a node with outcomes that no scenario reached.
type pageGap struct {
	At      string   `json:"at"`
	Label   string   `json:"label"`
	Missing []string `json:"missing"`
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
		Problems:     append([]PageProblem{}, page.Problems...), // the script needs lists, and not null
		Gaps:         []pageGap{},
		Trees:        [][]pageNode{},
		Lists:        page.Recorder.Lists,
		Runs:         []pageRun{},
		Strings:      page.Recorder.Strings,
		nodeCoverage: map[nodeID]harness.NodeCoverage{},
	}
	if page.Coverage != nil && page.Coverage.Total > 0 {
		data.Coverage = prose.Percent(page.Coverage.Percent)
		for _, node := range page.Coverage.Nodes {
			id := nodeID{position: node.Position.String(), label: node.Label}
			data.nodeCoverage[id] = node
			if len(node.Missing) > 0 {
				data.Gaps = append(data.Gaps, pageGap{At: id.position, Label: node.Label, Missing: node.Missing})
			}
		}
	}
	for _, tree := range page.Recorder.Trees {
		data.addTree(tree)
	}
	for _, shown := range page.Runs {
		data.addRun(shown, page.Recorder.Trees)
	}
	return data
}

func (d *pageData) addRun(s Shown, trees []history.TitledTree) {
	run := pageRun{
		Name:     s.Result.Name,
		At:       s.Result.Position.String(),
		Outcome:  s.Result.Outcome,
		Verdict:  s.Verdict,
		Failure:  s.Result.Failure,
		Note:     s.note(),
		Headline: s.Headline,
		Rule:     s.Rule,
		IsLog:    s.IsLog,
	}
	if s.Result.Failure == nil || s.Recording == nil || s.Recording.Last == 0 { // a run speaks for itself
		run.Inputs = s.Inputs
	}
	if s.Recording != nil {
		run.Run = s.Recording.Run
	}
	isSubjects := func(tree history.TitledTree) bool { return tree.Tree == s.SubjectTree }
	if tree := slices.IndexFunc(trees, isSubjects); tree >= 0 {
		run.Subject = &pageSubject{Tree: tree, Node: s.SubjectNode}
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
var roles = map[shape.Kind]string{shape.Condition: "condition", shape.Action: "action", shape.Wait: "wait"}
