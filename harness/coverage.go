package harness

import (
	"slices"

	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Coverage counts outcomes: for each node, each of success, failure, running
// and halted that the tree lets it have.
type Coverage struct {
	Covered int            `json:"covered"`
	Total   int            `json:"total"`
	Percent float64        `json:"percent"` // 0 if nothing ran
	Nodes   []NodeCoverage `json:"nodes"`   // by file and line
}

// NodeCoverage is the outcomes of one node, merged over every file and subtree that uses it.
type NodeCoverage struct {
	Position Position `json:"position"`
	Label    string   `json:"label"`
	Path     string   `json:"path"` // in the first tree that uses it
	Seen     []string `json:"seen"`
	Missing  []string `json:"missing"`
}

// Cover merges the coverage of results that were run [WithCoverage].
func Cover(results []Result) *Coverage { return coverFiles(nil, results) }

// coverFiles also counts the trees of files whose scenarios a filter left out, so that no filter can raise the figure.
func coverFiles(files []*File, results []Result) *Coverage {
	all := tallies{byOrigin: map[shape.Origin]*tally{}, byTree: map[*shape.Tree][]*tally{}}
	for _, f := range files {
		if f.Errors == nil && !f.NeedsGo && len(f.model.Scenarios) > 0 {
			all.of(f.model.Tree)
		}
	}
	for _, result := range results {
		if result.seen == nil {
			continue
		}
		for node, t := range all.of(result.file().Tree) {
			t.seen |= result.seen[node]
		}
	}
	return all.coverage()
}

// tally is the outcomes of all the nodes that have one origin.
type tally struct {
	tree      *shape.Tree // the first that has it
	node      int
	can, seen shape.Outcomes
}

func (t *tally) pos() source.Pos { return t.tree.Nodes[t.node].Pos }

type tallies struct {
	order    []*tally
	byOrigin map[shape.Origin]*tally
	byTree   map[*shape.Tree][]*tally
}

// of returns the tally of each of a tree's nodes.
func (all *tallies) of(tree *shape.Tree) []*tally {
	if known := all.byTree[tree]; known != nil {
		return known
	}
	for node, origin := range tree.Origins() {
		t := all.byOrigin[origin]
		if t == nil {
			t = &tally{tree: tree, node: node}
			all.byOrigin[origin] = t
			all.order = append(all.order, t)
		}
		t.can |= tree.Nodes[node].Can
		all.byTree[tree] = append(all.byTree[tree], t)
	}
	return all.byTree[tree]
}

func (all *tallies) coverage() *Coverage {
	slices.SortStableFunc(all.order, func(a, b *tally) int { return source.Compare(a.pos(), b.pos()) })
	coverage := &Coverage{Nodes: []NodeCoverage{}}
	for _, t := range all.order {
		node := NodeCoverage{
			Position: positionOf(t.pos()),
			Label:    t.tree.Nodes[t.node].Label,
			Path:     t.tree.Path(t.node),
			Seen:     t.seen.Words(),
			Missing:  (t.can &^ t.seen).Words(),
		}
		coverage.Nodes = append(coverage.Nodes, node)
		coverage.Covered += len(node.Seen)
		coverage.Total += len(node.Seen) + len(node.Missing)
	}
	if coverage.Total > 0 {
		coverage.Percent = 100 * float64(coverage.Covered) / float64(coverage.Total)
	}
	return coverage
}
