package btcpp

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/shape"
)

// twins gives the types that a control is mistaken for: its opposite, and then its reactive or plain form.
var twins = map[string][2]string{
	"Sequence": {"Fallback", "ReactiveSequence"}, "Fallback": {"Sequence", "ReactiveFallback"},
	"ReactiveSequence": {"ReactiveFallback", "Sequence"}, "ReactiveFallback": {"ReactiveSequence", "Fallback"},
	"AsyncSequence": {"AsyncFallback", "ReactiveSequence"}, "AsyncFallback": {"AsyncSequence", "ReactiveFallback"},
	"SequenceWithMemory": {"Fallback", "Sequence"},
	"PipelineSequence":   {"Fallback", "Sequence"}, "NonblockingSequence": {"Fallback", "Sequence"},
}

// Mutations lists the mistakes that designers make at a node.
func (p *program) Mutations(at []int) (found []shape.Mutation) {
	add := func(change string, edit func(*node)) {
		found = append(found, shape.Mutation{Change: change, Apply: func() shape.Program {
			mutant := new(*p)
			mutant.nodes = slices.Clone(p.nodes)
			for _, i := range at {
				mutant.nodes[i].ports = slices.Clone(p.nodes[i].ports)
				edit(&mutant.nodes[i])
			}
			return mutant
		}})
	}
	n := &p.nodes[at[0]]
	for _, edit := range p.shape.ChildEdits(at[0]) {
		// One that the library would refuse is no mistake that a test must catch.
		if changed := (node{rule: n.rule, ports: n.ports, children: shape.Apply(edit, n.children)}); changed.broken() == "" {
			add(edit.Change, func(n *node) { n.children = shape.Apply(edit, n.children) })
		}
	}
	if twin, has := twins[n.name]; has && len(n.children) > 1 {
		add("make it a "+twin[0], func(n *node) { n.rule = catalog[twin[0]] })
		if p.shape.ResumesPastFirst(at[0]) || n.remembers {
			add("make it a "+twin[1], func(n *node) { n.rule = catalog[twin[1]] })
		}
	}
	if n.kind == shape.Condition {
		add("invert it", func(n *node) { n.inverted = true })
	}
	if n.role == decorator && n.op != opSubTree && n.op != opPassOn && (n.op != opLoop || n.may(func(limit float64) bool { return limit != 1 })) {
		add("drop it, and keep its child", func(n *node) { n.rule = subTreeRule })
	}
	for nth, port := range n.ports {
		for _, to := range n.otherValues(port) {
			add(fmt.Sprintf("change %s from %s to %s", port.name, port.kind.write(port.number), port.kind.write(to)), func(n *node) { n.ports[nth].number = to })
		}
	}
	return found
}

func (n *node) otherValues(p port) (values []float64) {
	most, from := math.MaxInt32, int(p.number)
	switch {
	case p.variable != "" || !p.given || p.kind == text:
		return nil
	case p.kind == flag:
		return []float64{1 - p.number}
	case p.kind == real && p.number > 0:
		return []float64{p.number / 2, p.number * 2}
	case p.kind == millis:
		for _, d := range shape.OtherTimes(time.Duration(p.number) * time.Millisecond) {
			values = append(values, float64(d.Milliseconds()))
		}
		return values
	case n.kind == shape.Parallel:
		if most = len(n.children); from < 0 {
			from += most + 1
		}
	case from < 0:
		return []float64{2}
	}
	for _, to := range shape.Neighbours(from, most) {
		values = append(values, float64(to))
	}
	return values
}
