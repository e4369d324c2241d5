package explore

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Text writes the example as a scenario file to be kept in dir. It refers to
// the tree where it is, so that it passes once the tree is mended.
func (e *Example) Text(dir string) string {
	file, sc := doc.NewMap(), e.Scenario()
	e.copyTree(file, dir)
	if from := e.file.Doc; from != nil {
		for _, key := range []string{"go", "agents", "vars", "shared", "dt", "seed", "leaves", "default_leaf"} {
			if value := from.Lookup(key).Value; value != nil {
				file.Put(key, value)
			}
		}
	}
	if len(e.file.Setup.Unscripted) > 0 {
		file.Put("default_leaf", doc.Word("success"))
	}
	if e.invariant != nil {
		file.Put("invariants", doc.NewList(e.invariant.Doc))
	}
	steps := doc.NewList()
	for _, step := range sc.Steps {
		steps.Items = append(steps.Items, e.stepDoc(step))
	}
	file.Put("scenarios", doc.NewList(doc.NewMap().Put("name", doc.String(sc.Name)).Put("steps", steps)))
	return "# Found by rehearse explore. It fails until the tree is mended.\n" + file.YAML()
}

func (e *Example) copyTree(file *doc.Value, dir string) {
	from := e.file.Doc
	rebase := func(path string) *doc.Value { return doc.String(relative(dir, path)) }
	var moved func(v *doc.Value) *doc.Value
	moved = func(v *doc.Value) *doc.Value {
		if v.Kind == doc.Scalar {
			return rebase(e.file.Disk.Beside(e.file.Path, v.Text))
		}
		clone := &doc.Value{Kind: v.Kind}
		for _, item := range v.Items {
			clone.Items = append(clone.Items, moved(item))
		}
		for _, field := range v.Fields {
			clone.Put(field.Key.Text, moved(field.Value))
		}
		return clone
	}
	if from == nil {
		file.Put("tree", rebase(e.file.Path))
		return
	}
	tree, trees, btcpp := from.Lookup("tree").Value, from.Lookup("trees").Value, from.Lookup("btcpp").Value
	switch {
	case tree == nil:
		return
	case tree.Kind == doc.Map || trees != nil && slices.ContainsFunc(trees.Fields, func(f doc.Field) bool { return f.Value.Kind == doc.Map }):
		file.Put("tree", rebase(e.file.Path))
		return
	}
	if file.Put("tree", moved(tree)); trees != nil {
		file.Put("trees", moved(trees))
	}
	if btcpp != nil {
		options := doc.NewMap()
		for _, field := range btcpp.Fields {
			if source.Fold(field.Key.Text) == "models" {
				field.Value = moved(field.Value)
			}
			options.Fields = append(options.Fields, field)
		}
		file.Put("btcpp", options)
	}
}

func relative(dir, path string) string {
	dir, path = source.Absolute(dir), source.Absolute(path)
	if short, err := filepath.Rel(dir, path); err == nil {
		path = short
	}
	return filepath.ToSlash(path)
}

func (e *Example) stepDoc(s *scenario.Step) *doc.Value {
	step, agents := doc.NewMap(), e.file.Agents
	if len(s.Set) > 0 {
		set := doc.NewMap()
		for _, a := range s.Set {
			if len(agents) > 1 && !a.Var.Shared {
				set.Put(agents[a.Agent]+"."+a.Var.Name, a.Value.Doc())
			} else {
				set.Put(a.Var.Name, a.Value.Doc())
			}
		}
		step.Put("set", set)
	}
	if len(s.Force) > 0 {
		forces := doc.NewList()
		for _, force := range s.Force {
			forces.Items = append(forces.Items, e.forceDoc(force))
		}
		step.Put("force", forces)
	}
	switch {
	case s.Reset != nil && len(agents) == 1:
		step.Put("reset", doc.Word("true"))
	case s.Reset != nil:
		names := doc.NewList()
		for _, agent := range s.Reset {
			names.Items = append(names.Items, doc.String(agents[agent]))
		}
		step.Put("reset", names)
	case s.At != nil:
		step.Put("at", doc.Word(s.At.String()))
	case s.Ticks > 1 || len(step.Fields) == 0:
		step.Put("ticks", doc.Word(fmt.Sprint(s.Ticks)))
	}
	return step
}

func (e *Example) forceDoc(force scenario.Force) *doc.Value {
	answers := doc.NewList()
	for _, status := range force.Answers {
		word := status.Word()
		if e.file.Tree.Nodes[force.Nodes[0]].Kind == shape.Chance {
			word = map[shape.Status]string{shape.Success: "hit", shape.Failure: "miss"}[status]
		}
		answers.Items = append(answers.Items, doc.Word(word))
	}
	written := doc.NewMap().Put("node", doc.String(e.target(force.Nodes[0]).name)).Put("answers", answers)
	if len(e.file.Agents) > 1 {
		written.Put("agent", doc.String(e.file.Agents[force.Agent]))
	}
	return written
}

// Inputs says what a search of the file may choose, which is all that a proof covers.
func Inputs(file *scenario.File) string {
	var parts, free, dts []string
	if len(file.Agents) > 1 {
		parts = append(parts, prose.Count(len(file.Agents), "agent"))
	}
	for _, vary := range file.Explore.Vary {
		name := vary.Var.Name
		if vary.Agent != scenario.Every {
			name = file.Agents[vary.Agent] + "." + name
		}
		parts = append(parts, name+" in "+vary.Text)
	}
	for key, isFree := range file.Explore.Free {
		if isFree {
			free = append(free, file.Setup.ScriptNames[key])
		}
	}
	if len(free) > 0 && len(free) == len(file.Setup.ScriptNames) {
		parts = append(parts, "any answer from every leaf")
	} else if len(free) > 0 {
		parts = append(parts, "any answer from "+strings.Join(free, ", "))
	}
	if len(file.Explore.Vary)+len(free) == 0 {
		parts = append(parts, "no variable varies and no leaf is free")
	}
	if slices.ContainsFunc(file.Tree.Nodes, func(n shape.Node) bool { return n.Kind == shape.Chance }) {
		parts = append(parts, "any roll of a chance")
	}
	for _, dt := range file.Explore.Dts {
		dts = append(dts, dt.String())
	}
	parts = append(parts, "steps of "+strings.Join(dts, " or "), map[bool]string{true: "resets at any time", false: "no resets"}[file.Explore.Reset])
	return source.Printable(strings.Join(parts, "; "))
}
