package engine

import (
	"math"
	"time"
)

// Sequences, selectors, inverts and succeeds are junctions: they only choose
// what is ticked next, so they compile to jumps. Every other node is a stop. The
// root and each child of a stop head a region, which reaches down through
// junctions to the nearest stops. docs/architecture.md has the whole idea.

const (
	none = -1

	// A jump to an exit ends a region's walk. Exits sort after every node.
	exitSuccess = math.MaxInt32 - 1
	exitFailure = math.MaxInt32

	// noGate bounds a walk that has no running stop ahead of it.
	noGate = exitSuccess
)

// node is one position in a compiled tree. The fields that every tick reads come first.
type node[C any] struct {
	test func(C) bool
	act  func(C, time.Duration) Status
	next [4]int32 // by status: the stop or exit that the answer leads to
	mark int32    // a stop's word: its last answer, and when
	kind kind

	junction  bool
	haltsSome bool // a leaf below a haltFirst node

	cursor int32 // the region's word: its running stop
	value  int32 // the first of the words that hold a time or a count; a custom node's number
	first  int32 // the first stop at or below it

	// A gate is a child, other than the first, of a reactive node. A tick that
	// resumes below a gate must first walk the gate's earlier siblings.
	gate      int32 // the nearest gate at or above it in its region, or noGate
	outerGate int32 // the farthest
	resume    int32 // where a tick begins while this stop is running

	parent, end int32 // its descendants are the nodes before end
	duration    time.Duration
	children    []int32
	onHalt      func(C)
	rule        *Rule[C]
	def         *def
}

func compile[C any](root *def) *Tree[C] {
	t := &Tree[C]{nodes: make([]node[C], 0, root.size)}
	t.lay(root, none, false)
	t.wireRegion(0)
	return t
}

// lay appends a node and its descendants, and gives each stop its memory.
func (t *Tree[C]) lay(d *def, parent int32, belowHaltFirst bool) int32 {
	f, _ := d.funcs.(funcs[C])
	if d.kind == kindFinally {
		f.act = d.cleanup.funcs.(funcs[C]).act
	}
	i := int32(len(t.nodes))
	t.nodes = append(t.nodes, node[C]{
		test: f.test, act: f.act, onHalt: f.onHalt, rule: f.rule,
		kind: d.kind, duration: d.duration, def: d, parent: parent, first: i,
		junction:  d.kind >= kindSequence && d.kind <= kindSucceed && len(d.children) > 0,
		haltsSome: belowHaltFirst && len(d.children) == 0 && (d.kind == kindAction || d.kind == kindCustom),
	})
	n := &t.nodes[i]
	if !n.junction {
		n.mark, n.value = t.reserve(1), t.reserve(valueWords(d.kind))
	}
	switch d.kind {
	case kindCustom:
		n.value = int32(len(t.customs))
		t.customs, t.random = append(t.customs, i), true
	case kindCooldown:
		t.cooldowns = append(t.cooldowns, i)
	case kindChance:
		t.random = true
	}
	for _, child := range d.children {
		n.children = append(n.children, t.lay(child, i, belowHaltFirst || d.haltFirst))
	}
	n.end = int32(len(t.nodes))
	if n.junction {
		n.first = t.nodes[i+1].first
	}
	return i
}

func valueWords(k kind) int32 {
	switch k {
	case kindWait, kindTimeout, kindRepeat, kindRetry:
		return 2
	case kindCooldown:
		return 3
	case kindFinally:
		return 1
	default:
		return 0
	}
}

func (t *Tree[C]) reserve(words int32) int32 {
	t.words += words
	return t.words - words
}

func (t *Tree[C]) wireRegion(head int32) {
	n := &t.nodes[head]
	n.cursor, n.gate, n.outerGate = t.reserve(1), noGate, noGate
	n.next[Success], n.next[Failure] = exitSuccess, exitFailure
	t.wire(head)
}

// wire hands a node's jumps and gates down to its children.
func (t *Tree[C]) wire(i int32) {
	n := &t.nodes[i]
	if !n.junction {
		n.resume = i
		if n.outerGate != noGate {
			n.resume = t.walkBefore(n.outerGate)
		}
		for _, child := range n.children {
			t.wireRegion(child)
		}
		return
	}
	for nth, child := range n.children {
		c := &t.nodes[child]
		c.cursor, c.gate, c.outerGate = n.cursor, n.gate, n.outerGate
		if n.kind.reactive() && nth > 0 {
			c.gate, c.outerGate = child, min(n.outerGate, child)
		}
		c.next[Success], c.next[Failure] = n.next[n.kind.passOn(Success)], n.next[n.kind.passOn(Failure)]
		if c.end < n.end {
			c.next[n.kind.goesOn()] = t.nodes[c.end].first
		}
		t.wire(child)
	}
}

// walkBefore is the stop at which the walk over a gate's earlier siblings begins.
func (t *Tree[C]) walkBefore(gate int32) int32 { return t.nodes[t.nodes[gate].parent].first }

// pastGate says where a walk goes once it has come through a gate above the
// running stop: to the siblings before the next gate down, or to the stop itself.
func (t *Tree[C]) pastGate(passed, stop int32) (next, gate int32) {
	next, gate = stop, noGate
	for g := t.nodes[stop].gate; g != passed; g = t.nodes[t.nodes[g].parent].gate {
		next, gate = t.walkBefore(g), g
	}
	return next, gate
}
