package btcpp

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/shape"
)

// twins gives the types that a control is mistaken for: its opposite, and its reactive or plain form.
var twins = map[string]struct{ opposite, twin string }{
	"Sequence":            {"Fallback", "ReactiveSequence"},
	"Fallback":            {"Sequence", "ReactiveFallback"},
	"ReactiveSequence":    {"ReactiveFallback", "Sequence"},
	"ReactiveFallback":    {"ReactiveSequence", "Fallback"},
	"AsyncSequence":       {"AsyncFallback", "ReactiveSequence"},
	"AsyncFallback":       {"AsyncSequence", "ReactiveFallback"},
	"SequenceWithMemory":  {"Fallback", "Sequence"},
	"SequenceStar":        {"Fallback", "Sequence"},
	"PipelineSequence":    {"Fallback", "Sequence"},
	"NonblockingSequence": {"Fallback", "Sequence"},
}

// Edits is part of shape.Program.
func (p *program) Edits(i int) shape.Edits {
	n := &p.nodes[i]
	edits := shape.Edits{
		Invert: p.edit(func(n *node) { n.inverted = true }),
		Reorder: func(places []int) shape.Edit {
			return p.edit(func(n *node) { n.children = shape.Reordered(n.children, places) })
		},
		AllowsChildren: func(count int) bool { return n.brokenWith(count) == "" },
	}
	if r, is := n.rule.(sequence); is {
		edits.Remembers = r.resumesAfterFailure
	}
	if types, has := twins[n.name]; has {
		edits.Opposite = p.retype(types.opposite)
		edits.Twin = p.retype(types.twin)
	}
	if n.role == decorator {
		edits.Unwrap = p.edit(func(n *node) { n.nodeType = subTreeType })
		edits.ActsOn = n.traits.actsOn
		edits.ActsAlone = n.traits.actsAlone
	}
	for nth, port := range n.ports {
		if port.given && port.isKnown() && port.isNumeric() && port.content != output {
			p.addSetting(&edits, n, nth)
		}
	}
	if p.hasBlackboard() {
		edits.Code = p.codeMistakes(n)
		edits.Ports = p.portMistakes(i)
	}
	return edits
}

func (p *program) edit(change func(*node)) shape.Edit {
	return func(nodes []int) shape.Program {
		mutant := *p
		mutant.nodes = slices.Clone(p.nodes)
		for _, i := range nodes {
			n := &mutant.nodes[i]
			n.ports = slices.Clone(n.ports)
			change(n)
			n.traits = n.rule.traits(n)
		}
		return &mutant
	}
}

func (p *program) retype(to string) shape.Retype {
	return shape.Retype{Type: to, Edit: p.edit(func(n *node) { n.nodeType = catalogs[p.dialect][to] })}
}

// addSetting offers a numeric port that has a literal.
func (p *program) addSetting(edits *shape.Edits, n *node, nth int) {
	port := n.ports[nth]
	change := func(to float64) shape.Mistake {
		from := writeNumber(port.typ, port.number)
		return shape.Mistake{
			Change: fmt.Sprintf("change %s from %s to %s", port.name, from, writeNumber(port.typ, to)),
			Edit:   p.edit(func(n *node) { n.ports[nth].number = to }),
		}
	}
	switch port.typ {
	case boolType:
		edits.Others = append(edits.Others, change(1-port.number))
	case doubleType:
		edits.Others = append(edits.Others, otherRates(port.number, change)...)
	case unsignedType:
		edits.Times = append(edits.Times, shape.TimeSetting{
			Value:  time.Duration(port.number) * time.Millisecond,
			Change: func(to time.Duration) shape.Mistake { return change(float64(to.Milliseconds())) },
		})
	default:
		count := n.count(nth)
		count.Change = func(to int) shape.Mistake { return change(float64(to)) }
		edits.Counts = append(edits.Counts, count)
	}
}

// otherRates is half and double, or 1 in place of none.
func otherRates(rate float64, change func(to float64) shape.Mistake) []shape.Mistake {
	if rate == 0 {
		return []shape.Mistake{change(1)}
	}
	return []shape.Mistake{change(rate / 2), change(rate * 2)}
}

// count describes a port that is a whole number.
func (n *node) count(nth int) shape.CountSetting {
	if n.kind == shape.Parallel {
		return n.thresholdSetting(nth)
	}
	value := int(n.ports[nth].number)
	role := shape.Passes
	if _, is := n.rule.(recovery); is {
		role = shape.Retries
	}
	return shape.CountSetting{Role: role, Value: value, Endless: value < 0, Most: math.MaxInt32, Of: canFail}
}

func (n *node) thresholdSetting(nth int) shape.CountSetting {
	children := len(n.children)
	setting := shape.CountSetting{Role: shape.Threshold, Value: n.literalThreshold(nth), Most: children, Of: canFail}
	hasTwo := len(n.ports) == 2
	switch {
	case hasTwo && nth == 0: // the threshold for success also decides when it is too late to succeed
		setting.Of = canSucceed | canFail | canSkip
	case hasTwo && n.ports[0].isKnown(): // it fails anyway once it cannot succeed
		setting.Most = min(children, children-n.literalThreshold(0)+1)
	}
	return setting
}
