package prop

import (
	"maps"
	"slices"

	"github.com/rehearse/rehearse/engine"
)

// shrink returns the smallest trial that it can find which breaks the same law, and its breach.
// It goes on where rapid stops: rapid cannot lift a subtree into its parent's place.
func (lc *lawChecker[C]) shrink(c trial, broken *breach) (trial, *breach) {
	for {
		smaller, found := lc.firstThatBreaks(broken.law, c.smaller())
		if found == nil {
			return c, broken
		}
		c, broken = smaller, found
	}
}

// firstThatBreaks returns the first trial that breaks a law, and its breach. The breach is nil if none does.
func (lc *lawChecker[C]) firstThatBreaks(wanted law, trials []trial) (trial, *breach) {
	for _, c := range trials {
		found := lc.try(c)
		if found != nil && found.law == wanted {
			return c, found
		}
	}
	return trial{}, nil
}

// smaller returns the trials that have a smaller tree, one step fewer or one answer fewer.
func (c trial) smaller() []trial {
	var all []trial
	for _, tree := range smallerTrees(c.tree) {
		changed := c
		changed.tree = tree
		all = append(all, changed)
	}
	for _, steps := range withoutOne(c.steps) {
		changed := c
		changed.steps = steps
		all = append(all, changed)
	}
	for _, leaf := range slices.Sorted(maps.Keys(c.answers)) {
		for _, fewer := range withoutOne(c.answers[leaf]) {
			changed := c
			changed.answers = maps.Clone(c.answers)
			changed.answers[leaf] = fewer
			all = append(all, changed)
		}
	}
	return all
}

// withoutOne gives each way to drop an item from a list of two or more.
func withoutOne[T any](items []T) [][]T {
	if len(items) < 2 {
		return nil
	}
	lists := make([][]T, len(items))
	for i := range items {
		lists[i] = slices.Delete(slices.Clone(items), i, i+1)
	}
	return lists
}

// smallerTrees gives the trees with one node replaced by a child or an action, or with one child dropped.
func smallerTrees(s *engine.Spec) []*engine.Spec {
	var trees []*engine.Spec
	addChanged := func(change func(*engine.Spec)) {
		changed := *s
		changed.Children = slices.Clone(s.Children)
		change(&changed)
		trees = append(trees, &changed)
	}
	if s.Child != nil || s.Children != nil {
		for i := range leafNames {
			trees = append(trees, &engine.Spec{Type: "action", Name: actionName(i)})
		}
	}
	if s.Child != nil {
		trees = append(trees, s.Child)
		for _, child := range smallerTrees(s.Child) {
			addChanged(func(s *engine.Spec) { s.Child = child })
		}
	}
	trees = append(trees, s.Children...)
	for _, fewer := range withoutOne(s.Children) {
		addChanged(func(s *engine.Spec) {
			s.Children = fewer
			s.Params = nil // a randomSelector's weights no longer fit
		})
	}
	for i := range s.Children {
		for _, child := range smallerTrees(s.Children[i]) {
			addChanged(func(s *engine.Spec) { s.Children[i] = child })
		}
	}
	return trees
}
