package summary

import (
	"cmp"
	"slices"

	"github.com/rehearse/rehearse/internal/shape"
)

// Item is what one node adds to a list.
type Item struct {
	Name      Name
	Bad       int  // such as its missing outcomes; if there are any, the item takes a line of the list
	Total     int  // such as all its outcomes
	Unreached bool // no scenario ticks the node
}

// Summary stands for all the items of one tree.
type Summary struct {
	Tree       *shape.Tree
	Bad, Total int
	Branches   []Branch // worst first; their Bad adds up to the summary's
}

// Fold sums up each large tree whose items take more than a screenful. The summaries share about so many lines.
// It also says which items they stand for.
func (x *Index) Fold(items []Item, lines int) (summaries []Summary, isFolded []bool) {
	const fewestLines = 5
	long := x.longLists(items)
	isFolded = make([]bool, len(items))
	for _, tree := range x.trees {
		var ofTree []placedItem
		for _, i := range long[tree] {
			isFolded[i] = true
			ofTree = append(ofTree, placedItem{Item: items[i], nodes: x.places[items[i].Name].nodes})
		}
		if ofTree != nil {
			summaries = append(summaries, sumUp(tree, ofTree, max(fewestLines, lines/len(long))))
		}
	}
	slices.SortStableFunc(summaries, func(a, b Summary) int { return cmp.Compare(b.Bad, a.Bad) })
	return summaries, isFolded
}

// longLists returns the indexes of the items of each tree that is to be summed up.
func (x *Index) longLists(items []Item) map[*shape.Tree][]int {
	const mostLines = 20
	lists := map[*shape.Tree][]int{}
	lines := map[*shape.Tree]int{}
	for i, item := range items {
		if p := x.places[item.Name]; p != nil {
			lists[p.tree] = append(lists[p.tree], i)
			lines[p.tree] += min(item.Bad, 1)
		}
	}
	for tree := range lists {
		if !tree.IsLarge() || lines[tree] <= mostLines {
			delete(lists, tree)
		}
	}
	return lists
}

// placedItem is an item with its nodes.
type placedItem struct {
	Item
	nodes []int
}

func sumUp(tree *shape.Tree, items []placedItem, lines int) Summary {
	s := Summary{Tree: tree}
	own := ownCounts(tree, items)
	for least := 1; ; least += 1 + least/8 {
		s.Branches = divide(tree, own, least)
		if len(s.Branches) <= lines {
			break
		}
	}
	slices.SortFunc(s.Branches, func(a, b Branch) int {
		return cmp.Or(cmp.Compare(b.Bad, a.Bad), cmp.Compare(a.Node, b.Node))
	})
	for _, item := range items {
		s.Bad += item.Bad
		s.Total += item.Total
	}
	return s
}
