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
func Cover(results []Result) *Coverage {
	type tally struct {
		tree      *shape.Tree
		node      int
		can, seen shape.Outcomes
	}
	var order []*tally
	byOrigin, byTree := map[shape.Origin]*tally{}, map[*shape.Tree][]*tally{}
	for _, result := range results {
		if result.seen == nil {
			continue
		}
		tree := result.file.Tree
		if byTree[tree] == nil {
			for i, origin := range tree.Origins() {
				if byOrigin[origin] == nil {
					byOrigin[origin] = &tally{tree: tree, node: i}
					order = append(order, byOrigin[origin])
				}
				byOrigin[origin].can |= tree.Nodes[i].Can
				byTree[tree] = append(byTree[tree], byOrigin[origin])
			}
		}
		for i, seen := range result.seen {
			byTree[tree][i].seen |= seen
		}
	}
	slices.SortStableFunc(order, func(a, b *tally) int { return source.Compare(a.tree.Nodes[a.node].Pos, b.tree.Nodes[b.node].Pos) })
	coverage := &Coverage{Nodes: []NodeCoverage{}}
	for _, t := range order {
		n := &t.tree.Nodes[t.node]
		node := NodeCoverage{positionOf(n.Pos), n.Label, t.tree.Path(t.node), t.seen.Words(), (t.can &^ t.seen).Words()}
		coverage.Nodes = append(coverage.Nodes, node)
		coverage.Covered += len(node.Seen)
		coverage.Total += len(node.Seen) + len(node.Missing)
	}
	if coverage.Total > 0 {
		coverage.Percent = 100 * float64(coverage.Covered) / float64(coverage.Total)
	}
	return coverage
}
