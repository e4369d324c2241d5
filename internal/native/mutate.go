package native

import (
	"fmt"
	"slices"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
)

// twins gives the types that a sequence or selector is mistaken for.
var twins = map[string]struct{ opposite, twin string }{
	"sequence":         {"selector", "reactiveSequence"},
	"selector":         {"sequence", "reactiveSelector"},
	"reactiveSequence": {"reactiveSelector", "sequence"},
	"reactiveSelector": {"reactiveSequence", "selector"},
}

// Edits is part of shape.Program.
func (p *program[C]) Edits(node int) shape.Edits {
	n := &p.shape.Nodes[node]
	spec := p.specs[node]
	edits := shape.Edits{
		Invert: func(nodes []int) shape.Program { return p.mutant(nodes, nil) },
		Reorder: func(places []int) shape.Edit {
			return p.edit(func(s *engine.Spec) { s.Children = shape.Reordered(s.Children, places) })
		},
	}
	if types, has := twins[n.Type]; has {
		edits.Opposite = p.retype(types.opposite, spec.HaltFirst)
		edits.Twin = p.retype(types.twin, false)
	}
	if spec.HaltFirst {
		edits.DropHaltFirst = p.edit(func(s *engine.Spec) { s.HaltFirst = false })
	}
	if n.Decorates {
		// A sequence of one child changes nothing, and keeps the node's place in traces.
		edits.Unwrap = p.edit(func(s *engine.Spec) { *s = engine.Spec{Type: "sequence", Children: []*engine.Spec{s.Child}} })
		edits.ActsOn, edits.ActsAlone = actsOn(spec)
	}
	p.addSettings(&edits, n, spec)
	return edits
}

func (p *program[C]) edit(change func(*engine.Spec)) shape.Edit {
	return func(nodes []int) shape.Program { return p.mutant(nodes, change) }
}

func (p *program[C]) retype(to string, haltFirst bool) shape.Retype {
	return shape.Retype{Type: to, Edit: p.edit(func(s *engine.Spec) {
		s.Type = to
		s.HaltFirst = haltFirst
	})}
}

// actsOn gives a decorator's ActsOn and ActsAlone: see [shape.Edits].
func actsOn(spec *engine.Spec) (outcomes shape.Outcomes, alone bool) {
	const finishing = shape.CanSucceed | shape.CanFail
	switch {
	case spec.Type == "invert", spec.Type == "cooldown" && spec.Duration > 0:
		return finishing, false
	case spec.Type == "succeed", spec.Type == "retry" && spec.Times > 1:
		return shape.CanFail, false
	case spec.Type == "repeat" && spec.Times > 1:
		return shape.CanSucceed, false
	case spec.Type == "timeout":
		return shape.CanRun, spec.Duration == 0
	case spec.Type == "chance":
		return 0, spec.P < 1
	}
	return 0, !slices.Contains([]string{"cooldown", "retry", "repeat"}, spec.Type)
}

func (p *program[C]) addSettings(edits *shape.Edits, n *shape.Node, spec *engine.Spec) {
	switch n.Kind {
	case shape.Wait, shape.Timeout, shape.Cooldown:
		edits.Times = []shape.TimeSetting{{Value: n.Duration, Change: func(to time.Duration) shape.Mistake {
			change := fmt.Sprintf("change %v to %v", n.Duration, to)
			return shape.Mistake{Change: change, Edit: p.edit(func(s *engine.Spec) { s.Duration = to })}
		}}}
	case shape.Loop:
		passes := p.count("times", spec.Times, func(s *engine.Spec, to int) { s.Times = to })
		passes.Role = shape.Passes
		passes.Endless = spec.Times == engine.Forever
		passes.Most = engine.Forever - 1
		edits.Counts = []shape.CountSetting{passes}
	case shape.Parallel:
		succeed, fail := n.Thresholds()
		edits.Counts = []shape.CountSetting{
			threshold(p.count("succeed", succeed, func(s *engine.Spec, to int) { s.Succeed = &to }), n, shape.CanSucceed),
			threshold(p.count("fail", fail, func(s *engine.Spec, to int) { s.Fail = &to }), n, shape.CanFail),
		}
	case shape.Chance:
		if n.P > 0 {
			change := fmt.Sprintf("change p from %v to %v", n.P, n.P/2)
			edits.Others = []shape.Mistake{{Change: change, Edit: p.edit(func(s *engine.Spec) { s.P = n.P / 2 })}}
		}
	}
}

func (p *program[C]) count(key string, value int, set func(s *engine.Spec, to int)) shape.CountSetting {
	return shape.CountSetting{Value: value, Change: func(to int) shape.Mistake {
		change := fmt.Sprintf("change %s from %s to %d", key, count(value), to)
		return shape.Mistake{Change: change, Edit: p.edit(func(s *engine.Spec) { set(s, to) })}
	}}
}

func threshold(setting shape.CountSetting, n *shape.Node, of shape.Outcomes) shape.CountSetting {
	setting.Role = shape.Threshold
	setting.Most = len(n.Children)
	setting.Of = of
	return setting
}

// mutant builds the tree with an edit at some nodes. A nil edit inverts them.
func (p *program[C]) mutant(nodes []int, edit func(*engine.Spec)) shape.Program {
	root := p.tree.Spec()
	flat := flatten(root, nil)
	origins := make(map[*engine.Spec]int, len(flat))
	registry := p.code.Registry
	registry.Conditions, registry.Actions = copyOf(registry.Conditions), copyOf(registry.Actions)
	for i, spec := range flat {
		origins[spec] = i
		addStub(registry, spec, map[leaf]bool{})
	}
	for _, i := range nodes {
		if edit != nil {
			edit(flat[i])
			continue
		}
		inner := *flat[i]
		*flat[i] = engine.Spec{Type: "invert", Child: &inner}
		origins[&inner], origins[flat[i]] = i, -1
	}
	tree, err := registry.Build(root)
	if err != nil {
		return nil // an added node took the tree past a limit
	}
	mutant := &program[C]{code: p.code, tree: tree, shape: p.shape, origin: make([]int, tree.Len())}
	for i := range mutant.origin {
		mutant.origin[i] = origins[tree.Node(i).Source]
	}
	return mutant
}
