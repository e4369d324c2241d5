package summary_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
	"github.com/rehearse/rehearse/internal/summary"
)

// drawTree draws a large tree with a node on each line, of which some have names.
func drawTree(t *rapid.T) *shape.Tree {
	file := source.NewFile("tree", "")
	nodes := make([]shape.Node, rapid.IntRange(30, 300).Draw(t, "nodes"))
	open := []int{-1}
	for i := range nodes {
		open = open[:rapid.IntRange(min(2, len(open)), len(open)).Draw(t, "depth")]
		name := rapid.SampledFrom([]string{"", "named"}).Draw(t, "name")
		nodes[i] = shape.Node{Parent: open[len(open)-1], Name: name, Pos: source.Pos{File: file, Line: i + 1}}
		open = append(open, i)
	}
	return shape.NewTree(nodes)
}

func TestASummaryFitsItsLinesAndLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree := drawTree(t)
		var items []summary.Item
		left := 0
		for i := range tree.Nodes {
			item := summary.Item{Name: summary.Name{File: "tree", Line: i + 1}}
			item.Bad = rapid.IntRange(1, 9).Draw(t, "bad")
			item.Unreached = rapid.IntRange(0, 9).Draw(t, "reach") == 9
			items = append(items, item)
			left += item.Bad
		}
		summaries, _ := summary.NewIndex([]*shape.Tree{tree}).Fold(items, 8)
		branches := summaries[0].Branches
		for i, branch := range branches {
			left -= branch.Bad
			if i > 0 && branch.Bad > branches[i-1].Bad {
				t.Fatalf("the worst is not first: %v", branches)
			}
		}
		if len(branches) > 8 || left != 0 {
			t.Fatalf("%d is in no branch of %v", left, branches)
		}
	})
}

func TestATitleReplacesThePathOfANodeBuiltInGo(t *testing.T) {
	pos := source.Pos{File: source.NewFile("guard.go", ""), Line: 7}
	tree := shape.NewTree([]shape.Node{
		{Parent: -1, Label: "fight", Name: "fight"},
		{Parent: 0, Label: "hit", Pos: pos, Unwritten: shape.Unwritten{Number: 1}},
		{Parent: 0, Label: "hit", Pos: pos, Unwritten: shape.Unwritten{Number: 2}},
	})
	name := summary.Name{File: "guard.go", Line: 7, Label: "hit ($.children[1])"}
	if got := summary.NewIndex([]*shape.Tree{tree}).Label(name); got != "hit (in fight, guard.go:7, 2 of 2)" {
		t.Error(got)
	}
}
