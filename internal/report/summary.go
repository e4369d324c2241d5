package report

import (
	"fmt"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/handle"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/summary"
)

// summaryLines is about how many lines the summaries of one command take.
const summaryLines = 16

// indexOf indexes the trees of some results.
func indexOf(results []harness.Result) *summary.Index {
	var trees []*shape.Tree
	for _, result := range results {
		if sc := handle.Of(result); sc != nil {
			for _, role := range sc.File.Roles {
				trees = append(trees, role.Tree)
			}
		}
	}
	return summary.NewIndex(trees)
}

func nameOf(pos harness.Position, label string) summary.Name {
	return summary.Name{File: pos.File, Line: pos.Line, Column: pos.Column, Label: label}
}

// fold sums up the items of large trees, unless all are to be listed.
func (p Printer) fold(index *summary.Index, items []summary.Item, lines int) ([]summary.Summary, []bool) {
	if p.Full {
		return nil, make([]bool, len(items))
	}
	return index.Fold(items, lines)
}

// summaries prints a heading for each tree, and a line for each branch. Counts puts two counts into words.
func (p Printer) summaries(summaries []summary.Summary, counts func(bad, total int) string) {
	for _, s := range summaries {
		p.printf("%s: %s, by branch:\n", s.Tree.Nodes[0].Pos.Name(), counts(s.Bad, s.Total))
		for _, branch := range s.Branches {
			p.printf("  %s\n", branchLine(s.Tree, branch, counts(branch.Bad, branch.Total)))
		}
	}
}

func branchLine(tree *shape.Tree, branch summary.Branch, counts string) string {
	line := fmt.Sprintf("%v: %s: %s", tree.Nodes[branch.Node].Pos, branch.Name(tree), counts)
	if branch.Unreached {
		line += " (no scenario reaches it)"
	}
	return line
}
