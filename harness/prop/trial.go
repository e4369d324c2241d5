package prop

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/scenariotext"
	"github.com/rehearse/rehearse/internal/source"
)

// trial is one case: a tree, its leaves' answers, which wrap round, and a schedule.
type trial struct {
	tree    *engine.Spec
	answers map[string][]engine.Status
	steps   []Step[struct{}]
	seed    uint64
}

func isBuiltIn(name string) bool {
	return slices.ContainsFunc(slices.Concat(leafTypes, compositeTypes, decoratorTypes, []string{"tree"}),
		func(builtIn string) bool { return source.Fold(builtIn) == source.Fold(name) })
}

func eachNode(s *engine.Spec, visit func(*engine.Spec)) {
	if visit(s); s.Child != nil {
		eachNode(s.Child, visit)
	}
	for _, child := range s.Children {
		eachNode(child, visit)
	}
}

// file writes the trial as a scenario file.
func (c trial) file(name string) string {
	file := scenariotext.File{Name: name, Steps: writtenSteps(c.steps)}
	leaves := doc.NewMap()
	custom := false
	used := map[string]bool{}
	eachNode(c.tree, func(s *engine.Spec) { used[s.Name], used[s.Cleanup], custom = true, true, custom || !isBuiltIn(s.Type) })
	for _, leaf := range slices.Sorted(maps.Keys(c.answers)) {
		answers := doc.NewList()
		for _, status := range c.answers[leaf] {
			answers.Items = append(answers.Items, doc.Word(status.String()))
		}
		if used[leaf] {
			leaves.Put(leaf, doc.NewMap().Put("answers", answers).Put("cycle", doc.Word("true")))
		}
	}
	if custom {
		file.Add("go", doc.Word("true"))
	}
	text, _ := c.tree.MarshalJSON() // generated trees are valid
	file.Add("tree", doc.Parse(source.NewFile("tree.json", string(text)), new(source.Errors)))
	file.Add("leaves", leaves)
	file.Add("seed", doc.Word(fmt.Sprint(c.seed)))
	return file.Compact()
}

// shrink goes on where rapid stops: rapid cannot lift a subtree into its parent's place.
func (b *lawChecker[C]) shrink(c trial, broken *breach) (trial, *breach) {
	for smaller := true; smaller; {
		smaller = false
		for _, candidate := range c.smaller() {
			if found := b.try(candidate); found != nil && found.law == broken.law {
				c, broken, smaller = candidate, found, true
				break
			}
		}
	}
	return c, broken
}

func (c trial) smaller() []trial {
	var all []trial
	for _, tree := range smallerTrees(c.tree) {
		all = append(all, trial{tree, c.answers, c.steps, c.seed})
	}
	for _, steps := range withoutOne(c.steps) {
		all = append(all, trial{c.tree, c.answers, steps, c.seed})
	}
	for _, leaf := range slices.Sorted(maps.Keys(c.answers)) {
		for _, fewer := range withoutOne(c.answers[leaf]) {
			answers := maps.Clone(c.answers)
			answers[leaf] = fewer
			all = append(all, trial{c.tree, answers, c.steps, c.seed})
		}
	}
	return all
}

// withoutOne gives each way to drop an item from a list of two or more.
func withoutOne[T any](items []T) (lists [][]T) {
	for i := 0; len(items) > 1 && i < len(items); i++ {
		lists = append(lists, slices.Delete(slices.Clone(items), i, i+1))
	}
	return lists
}

// smallerTrees gives the trees with one node replaced by a child or an action, or with one child dropped.
func smallerTrees(s *engine.Spec) (trees []*engine.Spec) {
	with := func(change func(*engine.Spec)) {
		changed := *s
		changed.Children = slices.Clone(s.Children)
		change(&changed)
		trees = append(trees, &changed)
	}
	if s.Child != nil || s.Children != nil {
		for i := range leafNames {
			trees = append(trees, &engine.Spec{Type: "action", Name: fmt.Sprint("a", i)})
		}
	}
	if s.Child != nil {
		trees = append(trees, s.Child)
		for _, child := range smallerTrees(s.Child) {
			with(func(s *engine.Spec) { s.Child = child })
		}
	}
	trees = append(trees, s.Children...)
	for _, fewer := range withoutOne(s.Children) {
		with(func(s *engine.Spec) { s.Children = fewer })
	}
	for i := range s.Children {
		for _, child := range smallerTrees(s.Children[i]) {
			with(func(s *engine.Spec) { s.Children[i] = child })
		}
	}
	return trees
}
