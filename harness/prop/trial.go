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

// trial is one case for the laws: a tree, the answers of its leaves, and a schedule.
type trial struct {
	tree    *engine.Spec
	answers map[string][]engine.Status // by leaf name; each list wraps round
	steps   []Step[struct{}]
	seed    uint64
}

// eachNode visits a node and all below it, depth first.
func eachNode(s *engine.Spec, visit func(*engine.Spec)) {
	visit(s)
	if s.Child != nil {
		eachNode(s.Child, visit)
	}
	for _, child := range s.Children {
		eachNode(child, visit)
	}
}

// file writes the trial as a scenario file.
func (c trial) file(name string) string {
	file := scenariotext.File{Name: name, Steps: writtenSteps(c.steps)}
	if c.hasCustomNode() {
		file.Add("go", doc.Word("true"))
	}
	text, _ := c.tree.MarshalJSON() // generated trees are valid
	tree := doc.Parse(source.NewFile("tree.json", string(text)), new(source.Errors))
	file.Add("tree", tree)
	file.Add("leaves", c.scripts())
	file.Add("seed", doc.Word(fmt.Sprint(c.seed)))
	return file.Compact()
}

func (c trial) hasCustomNode() bool {
	found := false
	eachNode(c.tree, func(s *engine.Spec) {
		if !isBuiltIn(s.Type) {
			found = true
		}
	})
	return found
}

// scripts returns a script for each leaf that the tree calls.
func (c trial) scripts() *doc.Value {
	called := map[string]bool{}
	eachNode(c.tree, func(s *engine.Spec) {
		called[s.Name] = true
		called[s.Cleanup] = true
	})
	scripts := doc.NewMap()
	for _, leaf := range slices.Sorted(maps.Keys(c.answers)) {
		if !called[leaf] {
			continue
		}
		answers := doc.NewList()
		for _, status := range c.answers[leaf] {
			answers.Items = append(answers.Items, doc.Word(status.String()))
		}
		scripts.Put(leaf, doc.NewMap().Put("answers", answers).Put("cycle", doc.Word("true")))
	}
	return scripts
}
