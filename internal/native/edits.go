package native

import (
	"fmt"
	"slices"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
)

// Edits is part of shape.Program.
func (p *program[C]) Edits(node int) shape.Edits {
	e := editor{nodes: p.shape.Nodes, node: &p.shape.Nodes[node], spec: p.specs[node], mutant: p.mutant}
	e.addCommonEdits()
	if addOwnEdits := p.rows[node].edits; addOwnEdits != nil {
		addOwnEdits(&e)
	}
	e.Ports = p.portMistakes(node)
	return e.Edits
}

// editor collects the edits of one node.
type editor struct {
	shape.Edits
	nodes  []shape.Node
	node   *shape.Node
	spec   *engine.Spec
	mutant func(nodes []int, change specChange) shape.Program
}

// edit returns an edit that changes a node's spec and adds no node.
func (e *editor) edit(change func(*engine.Spec)) shape.Edit {
	return func(nodes []int) shape.Program {
		return e.mutant(nodes, func(s *engine.Spec) *engine.Spec {
			change(s)
			return nil
		})
	}
}

// editSetting is edit for a new value of a setting. A subtree's ports may give each of its uses
// another value there, and only the uses that have this node's settings are changed.
func (e *editor) editSetting(change func(*engine.Spec)) shape.Edit {
	differs := func(node int) bool { return !slices.Equal(e.nodes[node].Ports, e.node.Ports) }
	return func(nodes []int) shape.Program {
		return e.edit(change)(slices.DeleteFunc(slices.Clone(nodes), differs))
	}
}

// addCommonEdits adds the edits that do not depend on the node's type.
func (e *editor) addCommonEdits() {
	e.Reorder = func(places []int) shape.Edit {
		return e.edit(func(s *engine.Spec) { s.Children = shape.Reordered(s.Children, places) })
	}
	if e.spec.HaltFirst {
		e.DropHaltFirst = e.edit(func(s *engine.Spec) { s.HaltFirst = false })
	}
	if e.node.Decorates {
		// A sequence of one child changes nothing, and keeps the node's place in traces.
		e.Unwrap = e.edit(func(s *engine.Spec) {
			*s = engine.Spec{Type: "sequence", Children: []*engine.Spec{s.Child}}
		})
	}
}

func conditionEdits(e *editor) {
	e.Invert = func(nodes []int) shape.Program { return e.mutant(nodes, wrapInInvert) }
}

func wrapInInvert(spec *engine.Spec) *engine.Spec {
	moved := *spec
	*spec = engine.Spec{Type: "invert", Child: &moved}
	return &moved
}

// retypes is the types that a sequence or selector may be mistaken for: see [shape.Edits].
type retypes struct{ opposite, twin string }

func retypeEdits(to retypes) func(*editor) {
	return func(e *editor) {
		e.Opposite = e.retype(to.opposite, e.spec.HaltFirst)
		e.Twin = e.retype(to.twin, false)
	}
}

func (e *editor) retype(to string, haltFirst bool) shape.Retype {
	edit := e.edit(func(s *engine.Spec) {
		s.Type = to
		s.HaltFirst = haltFirst
	})
	return shape.Retype{Type: to, Edit: edit}
}

func parallelEdits(e *editor) {
	succeed, fail := e.node.Thresholds()
	e.Counts = []shape.CountSetting{
		e.threshold("succeed", succeed, shape.CanSucceed, func(s *engine.Spec, to int) { s.Succeed = &to }),
		e.threshold("fail", fail, shape.CanFail, func(s *engine.Spec, to int) { s.Fail = &to }),
	}
}

// countSetter writes a count into a spec.
type countSetter func(s *engine.Spec, to int)

func (e *editor) threshold(key string, value int, of shape.Outcomes, set countSetter) shape.CountSetting {
	return shape.CountSetting{
		Role:   shape.Threshold,
		Value:  value,
		Most:   len(e.node.Children),
		Of:     of,
		Change: e.changeCount(key, value, set),
	}
}

func (e *editor) changeCount(key string, from int, set countSetter) func(to int) shape.Mistake {
	return func(to int) shape.Mistake {
		return shape.Mistake{
			Change: fmt.Sprintf("change %s from %s to %d", key, countText(from), to),
			Edit:   e.editSetting(func(s *engine.Spec) { set(s, to) }),
		}
	}
}

func invertEdits(e *editor) { e.ActsOn = shape.CanSucceed | shape.CanFail }

func succeedEdits(e *editor) { e.ActsOn = shape.CanFail }

// actsAloneEdits is for a decorator that may have an effect whatever its child does.
func actsAloneEdits(e *editor) { e.ActsAlone = e.node.Decorates }

// loopEdits is for a loop that makes another pass after some outcome of its child.
func loopEdits(passesAgainOn shape.Outcomes) func(*editor) {
	return func(e *editor) {
		times := e.spec.Times
		if times > 1 {
			e.ActsOn = passesAgainOn
		}
		e.Counts = []shape.CountSetting{{
			Role:    shape.Passes,
			Value:   times,
			Endless: times == engine.Forever,
			Most:    engine.Forever - 1,
			Change:  e.changeCount("times", times, func(s *engine.Spec, to int) { s.Times = to }),
		}}
	}
}

func durationEdits(e *editor) {
	from := e.spec.Duration
	change := func(to time.Duration) shape.Mistake {
		return shape.Mistake{
			Change: fmt.Sprintf("change %v to %v", from, to),
			Edit:   e.editSetting(func(s *engine.Spec) { s.Duration = to }),
		}
	}
	e.Times = []shape.TimeSetting{{Value: from, Change: change}}
}

func timeoutEdits(e *editor) {
	durationEdits(e)
	e.ActsOn = shape.CanRun
	e.ActsAlone = e.spec.Duration == 0 // it fails without ticking its child
}

func chanceEdits(e *editor) {
	p := e.spec.P
	e.ActsAlone = p < 1
	if p > 0 {
		e.Others = []shape.Mistake{{
			Change: fmt.Sprintf("change p from %v to %v", p, p/2),
			Edit:   e.editSetting(func(s *engine.Spec) { s.P = p / 2 }),
		}}
	}
}
