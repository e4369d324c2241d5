package native

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
)

// weightsKey is where a randomSelector's spec has its weights, among its Params.
const weightsKey = "weights"

func showWeights(n *shape.Node, spec *engine.Spec) {
	if spec.Params[weightsKey] != nil {
		n.Weights = spec.Weights()
	}
}

// randomSelector may try any child first, and fails only when it has tried them all.
func (a analysis) randomSelector(i int, within limits) earliest {
	n := &a.nodes[i]
	e := earliest{success: never, failure: atOnce}
	for nth, child := range n.Children {
		if !n.MayPick(nth) {
			continue
		}
		own := a.visit(child, within)
		e.success = e.success.or(own.success)
		e.failure = e.failure.then(own.failure)
		e.runs = e.runs || own.runs
	}
	return e
}

func randomSelectorEdits(e *editor) {
	weights := e.spec.Weights()
	picked := slices.DeleteFunc(slices.Clone(weights), func(weight float64) bool { return weight == 0 })
	// The order of its children means nothing, so they are only dropped. One that can be picked must remain.
	e.AllowsChildren = func(count int) bool { return count < len(weights) && len(picked) > 1 }
	e.Reorder = func(places []int) shape.Edit {
		return e.edit(func(s *engine.Spec) {
			setWeights(s, shape.Reordered(s.Weights(), places))
			s.Children = shape.Reordered(s.Children, places)
		})
	}
	if len(weights) < 2 {
		return
	}
	inOrder := e.edit(func(s *engine.Spec) { *s = engine.Spec{Type: "selector", Children: s.Children} })
	e.Others = []shape.Mistake{{Change: "make it a selector", Edit: inOrder}}
	if slices.Min(weights) != slices.Max(weights) {
		unweighted := e.edit(func(s *engine.Spec) { s.Params = nil })
		e.Others = append(e.Others, shape.Mistake{Change: "drop weights", Edit: unweighted})
		e.Others = append(e.Others, e.weightMistakes(weights, len(picked))...)
	}
}

// weightMistakes halves each weight, or makes it 1 if it is 0. Picked is how many of them are not 0.
func (e *editor) weightMistakes(weights []float64, picked int) []shape.Mistake {
	var mistakes []shape.Mistake
	for nth, from := range weights {
		changed := slices.Clone(weights)
		changed[nth] = cmp.Or(from/2, 1)
		isOnlyPick := from > 0 && picked == 1
		isUnweighted := slices.Min(changed) == slices.Max(changed) // that is another mutant
		if isOnlyPick || isUnweighted {
			continue
		}
		const text = "change the weight of child %d (%s) from %v to %v"
		mistakes = append(mistakes, shape.Mistake{
			Change: fmt.Sprintf(text, nth+1, e.nodes[e.node.Children[nth]].Label, from, changed[nth]),
			Edit:   e.editSetting(func(s *engine.Spec) { setWeights(s, changed) }),
		})
	}
	return mistakes
}

func setWeights(s *engine.Spec, weights []float64) {
	list, _ := json.Marshal(weights) // it cannot fail, as the engine has checked that they are finite
	s.Params = map[string]json.RawMessage{weightsKey: list}
}

// pick lets the host overrule a random selector. It draws first in any case, so that later draws are unchanged.
func (m *machine[C]) pick(call engine.Call[C]) {
	call.Proceed()
	node := m.index(call.Node())
	host, hasSay := m.host.(shape.PickingHost)
	if !hasSay {
		return
	}
	// The host numbers the children as the unchanged tree does, and a mutant may have dropped one.
	kept := m.keptChildren[node]
	drawn := call.Picked()
	placeOf := func(child int) int { return child }
	if kept != nil {
		drawn = kept[drawn]
		placeOf = func(child int) int { return slices.Index(kept, child) }
	}
	isOpen := func(child int) bool { return placeOf(child) >= 0 && call.CanPick(placeOf(child)) }
	call.Pick(placeOf(host.Pick(node, drawn, isOpen)))
}
