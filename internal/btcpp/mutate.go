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
	"PipelineSequence":    {"Fallback", "Sequence"},
	"NonblockingSequence": {"Fallback", "Sequence"},
}

// Edits is part of shape.Program.
func (p *program) Edits(i int) shape.Edits {
	n := &p.nodes[i]
	edits := shape.Edits{
		Invert:    p.edit(func(n *node) { n.inverted = true }),
		Remembers: n.remembers,
		Reorder: func(places []int) shape.Edit {
			return p.edit(func(n *node) { n.children = shape.Reordered(n.children, places) })
		},
		AllowsChildren: func(count int) bool { return n.brokenWith(count) == "" },
	}
	if types, has := twins[n.name]; has {
		edits.Opposite = p.retype(types.opposite)
		edits.Twin = p.retype(types.twin)
	}
	if n.role == decorator {
		edits.Unwrap = p.edit(func(n *node) { n.rule = subTreeRule })
		edits.ActsOn, edits.ActsAlone = p.actsOn(i)
	}
	for nth, port := range n.ports {
		if port.variable == "" && port.given {
			p.addSetting(&edits, n, nth)
		}
	}
	return edits
}

func (p *program) edit(change func(*node)) shape.Edit {
	return func(nodes []int) shape.Program {
		mutant := *p
		mutant.nodes = slices.Clone(p.nodes)
		for _, i := range nodes {
			mutant.nodes[i].ports = slices.Clone(p.nodes[i].ports)
			change(&mutant.nodes[i])
		}
		return &mutant
	}
}

func (p *program) retype(to string) shape.Retype {
	return shape.Retype{Type: to, Edit: p.edit(func(n *node) { n.rule = catalog[to] })}
}

// actsOn gives a decorator's ActsOn and ActsAlone: see [shape.Edits].
func (p *program) actsOn(i int) (outcomes shape.Outcomes, alone bool) {
	n := &p.nodes[i]
	switch n.op {
	case opSubTree, opPassOn:
		return 0, false
	case opMap:
		return when(n.onSuccess != success, canSucceed) | when(n.onFail != failure, canFail) |
			when(n.onSkip() != skipped, canSkip), false
	case opLoop:
		loops := n.may(func(limit float64) bool { return limit != 1 })
		neverTicks := n.may(func(limit float64) bool { return limit == 0 || limit < -1 })
		return when(loops, n.goesOn.Outcome()|canSkip), neverTicks
	case opRunOnce:
		return canSucceed | canFail, false
	case opTimeout: // 0 means no timeout
		return when(n.may(notZero), canRun|canSkip), false
	case opRate, opDue, opSingleTrigger: // these hold their child back only if they are ticked again without a reset
		return canSkip, n.tickedAgain
	}
	return 0, true
}

// addSetting offers a port that has a literal value.
func (p *program) addSetting(edits *shape.Edits, n *node, nth int) {
	port := n.ports[nth]
	change := func(to float64) shape.Mistake {
		text := fmt.Sprintf("change %s from %s to %s", port.name, port.kind.write(port.number), port.kind.write(to))
		return shape.Mistake{Change: text, Edit: p.edit(func(n *node) { n.ports[nth].number = to })}
	}
	switch port.kind {
	case flag:
		edits.Others = append(edits.Others, change(1-port.number))
	case real:
		edits.Others = append(edits.Others, otherRates(port.number, change)...)
	case millis:
		edits.Times = append(edits.Times, shape.TimeSetting{
			Value:  time.Duration(port.number) * time.Millisecond,
			Change: func(to time.Duration) shape.Mistake { return change(float64(to.Milliseconds())) },
		})
	case whole:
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
	value := int(n.ports[nth].number)
	switch {
	case n.kind != shape.Parallel:
		role := shape.Passes
		if n.op == opRecovery {
			role = shape.Retries
		}
		return shape.CountSetting{Role: role, Value: value, Endless: value < 0, Most: math.MaxInt32, Of: canFail}
	case n.op == opParallel && nth == 0: // the threshold for success also decides when it is too late to succeed
		const finishing = canSucceed | canFail | canSkip
		return shape.CountSetting{Role: shape.Threshold, Value: n.ofChildren(value), Most: len(n.children), Of: finishing}
	}
	most := len(n.children)
	if n.op == opParallel && n.ports[0].variable == "" { // it fails anyway once it cannot succeed
		most = min(most, len(n.children)-n.ofChildren(int(n.ports[0].number))+1)
	}
	return shape.CountSetting{Role: shape.Threshold, Value: n.ofChildren(value), Most: most, Of: canFail}
}

// ofChildren reads a count of children, where -1 is all and -2 all but one.
func (n *node) ofChildren(count int) int {
	if count < 0 {
		return max(len(n.children)+count+1, 0)
	}
	return count
}
