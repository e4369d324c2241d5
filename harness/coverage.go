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
	// Title tells the node from others of its label and position, as one line of Go may build. Otherwise it is "".
	Title string `json:"-"`
}

// Cover merges the coverage of results that were run [WithCoverage].
func Cover(results []Result) *Coverage { return coverFiles(nil, results) }

// coverFiles counts the trees of the files as well as those of the results.
// A tree thus counts even if a filter left out all its scenarios, and no filter can raise the figure.
func coverFiles(files []*File, results []Result) *Coverage {
	all := tallies{
		byOrigin: map[shape.Origin]*tally{},
		byTree:   map[*shape.Tree][]*tally{},
	}
	for _, f := range files {
		if f.model != nil && f.Errors == nil && !f.NeedsGo && len(f.model.Scenarios) > 0 {
			for _, role := range f.model.Roles {
				all.addTree(role.Tree)
			}
		}
	}
	for _, result := range results {
		for role, seen := range result.seen {
			all.addRun(result.file().Roles[role].Tree, seen)
		}
	}
	return all.coverage()
}

// tally is the outcomes of all the nodes that have one origin, such as the copies of a subtree's node.
type tally struct {
	tree     *shape.Tree // the first that has such a node
	node     int         // in that tree
	possible shape.Outcomes
	seen     shape.Outcomes
}

func (t *tally) pos() source.Pos { return t.tree.Nodes[t.node].Pos }

// nodeName is what a line of coverage calls a node.
type nodeName struct {
	position Position
	label    string
}

func (t *tally) name() nodeName { return nodeName{positionOf(t.pos()), t.tree.Nodes[t.node].Label} }

func (t *tally) coverage() NodeCoverage {
	missing := t.possible &^ t.seen
	return NodeCoverage{
		Position: positionOf(t.pos()),
		Label:    t.tree.Nodes[t.node].Label,
		Path:     t.tree.Path(t.node),
		Seen:     t.seen.Words(),
		Missing:  missing.Words(),
	}
}

// tallies merges the outcomes of many runs of many trees.
type tallies struct {
	list     []*tally
	byOrigin map[shape.Origin]*tally
	byTree   map[*shape.Tree][]*tally // then by node
}

// addTree gives each of a tree's nodes a tally, unless the tree was added before.
func (all *tallies) addTree(tree *shape.Tree) {
	if all.byTree[tree] != nil {
		return
	}
	for node, origin := range tree.Origins() {
		t := all.byOrigin[origin]
		if t == nil {
			t = &tally{tree: tree, node: node}
			all.byOrigin[origin] = t
			all.list = append(all.list, t)
		}
		t.possible |= tree.Nodes[node].Can
		all.byTree[tree] = append(all.byTree[tree], t)
	}
}

// addRun adds the outcomes that each node of a tree had in one run.
func (all *tallies) addRun(tree *shape.Tree, seen []shape.Outcomes) {
	all.addTree(tree)
	for node, t := range all.byTree[tree] {
		t.seen |= seen[node]
	}
}

func (all *tallies) coverage() *Coverage {
	slices.SortStableFunc(all.list, func(a, b *tally) int { return source.Compare(a.pos(), b.pos()) })
	coverage := &Coverage{Nodes: []NodeCoverage{}}
	namesakes := map[nodeName]int{}
	for _, t := range all.list {
		namesakes[t.name()]++
	}
	for _, t := range all.list {
		node := t.coverage()
		if namesakes[t.name()] > 1 {
			node.Title = t.tree.Title(t.node)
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
