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
	noNode = -1

	// A jump to an exit ends a region's walk. Exits are greater than every node's index.
	exitSuccess = math.MaxInt32 - 1
	exitFailure = math.MaxInt32

	// noGate is the gate of a node that has none above it. It too is greater than every node's index.
	noGate = exitSuccess
)

// node is one position in a compiled tree. The fields that every tick reads come first.
type node[C any] struct {
	test func(C) bool
	act  func(C, time.Duration) Status
	next [Running + 1]int32 // by status: the stop or exit that the answer leads to
	mark int32              // where a stop's mark is in an agent's memory
	kind kind

	shortcuts[C]

	junction       bool
	belowHaltFirst bool // it is an action, or a custom leaf that is no condition, and a node above it has haltFirst

	cursor int32 // where its region's cursor is in an agent's memory
	value  int32 // where the words of its memoryKind begin; for a custom node, its index in Tree.customs
	first  int32 // the first stop at or below it

	// A gate is a child, other than the first, of a reactive node. A tick that
	// resumes below a gate must first walk the gate's earlier siblings.
	gate      int32 // the nearest gate at or above it in its region, or noGate
	outerGate int32 // the farthest such gate, or noGate
	resume    int32 // the stop at which a tick begins while this stop is running

	parent   int32
	end      int32 // the index after its last descendant
	duration time.Duration
	children []int32
	onHalt   func(C)
	rule     *Rule[C]
	def      *def
}

func compile[C any](root *def) *Tree[C] {
	// The nodes never outgrow this capacity, so pointers to them stay valid while more are added.
	t := &Tree[C]{nodes: make([]node[C], 0, root.size), words: rootCursor + 1}
	t.addNode(root, noNode, false)
	t.linkRegion(0)
	t.linkShortcuts()
	return t
}

// addNode appends a node and its descendants, and returns the node's index.
func (t *Tree[C]) addNode(d *def, parent int32, haltFirstAbove bool) int32 {
	f, _ := d.funcs.(funcs[C])
	if d.cleanup != nil {
		f.act = d.cleanup.funcs.(funcs[C]).act
	}
	traits := d.kind.traits()
	isLeaf := len(d.children) == 0
	i := int32(len(t.nodes))
	t.nodes = append(t.nodes, node[C]{
		test:           f.test,
		act:            f.act,
		kind:           d.kind,
		junction:       traits.junction && !isLeaf, // an empty sequence or selector is a stop
		belowHaltFirst: haltFirstAbove && isLeaf && traits.haltHook && !d.customCondition,
		first:          i,
		parent:         parent,
		duration:       d.duration,
		onHalt:         f.onHalt,
		rule:           f.rule,
		def:            d,
	})
	n := &t.nodes[i]
	if d.instant && d.kind == kindAction {
		n.act = t.refusingToRun(i, f.act)
	}
	if !n.junction {
		t.reserveStopMemory(i)
	}
	for _, child := range d.children {
		childIndex := t.addNode(child, i, haltFirstAbove || d.haltFirst)
		n.children = append(n.children, childIndex)
	}
	n.end = int32(len(t.nodes))
	if n.junction {
		n.first = t.nodes[firstChild(i)].first
	}
	return i
}

// reserveStopMemory gives a stop its mark, and whatever else its kind remembers.
func (t *Tree[C]) reserveStopMemory(i int32) {
	n := &t.nodes[i]
	traits := n.kind.traits()
	n.mark = t.reserveWords(1)
	n.value = t.reserveWords(traits.memory.words())
	switch traits.memory {
	case memoryCustom:
		n.value = int32(len(t.customs))
		t.customs = append(t.customs, i)
	case memoryLastingTime:
		t.lastingTimers = append(t.lastingTimers, i)
	}
	if traits.rolls {
		t.rolls = true
	}
}

// reserveWords adds words to each agent's memory, and returns the index of the first.
func (t *Tree[C]) reserveWords(count int32) int32 {
	first := t.words
	t.words += count
	return first
}

// linkRegion gives a region its cursor, and its nodes their jumps and gates.
func (t *Tree[C]) linkRegion(head int32) {
	n := &t.nodes[head]
	n.cursor = rootCursor
	if head != 0 {
		n.cursor = t.reserveWords(1)
	}
	n.gate = noGate
	n.outerGate = noGate
	n.next[Success] = exitSuccess
	n.next[Failure] = exitFailure
	t.linkBelow(head)
}

// linkBelow links the descendants of a node that has its own cursor, jumps and gates.
func (t *Tree[C]) linkBelow(i int32) {
	if t.nodes[i].junction {
		t.linkJunction(i)
	} else {
		t.linkStop(i)
	}
}

func (t *Tree[C]) linkStop(i int32) {
	n := &t.nodes[i]
	n.resume = i
	if n.outerGate != noGate {
		n.resume = t.firstStopBefore(n.outerGate)
	}
	for _, child := range n.children {
		t.linkRegion(child)
	}
}

func (t *Tree[C]) linkJunction(i int32) {
	n := &t.nodes[i]
	traits := n.kind.traits()
	for nth, childIndex := range n.children {
		child := &t.nodes[childIndex]
		child.cursor = n.cursor
		child.gate = n.gate
		child.outerGate = n.outerGate
		if traits.reactive && nth > 0 {
			child.gate = childIndex
			child.outerGate = min(n.outerGate, childIndex)
		}
		child.next[Success] = n.next[traits.junctionAnswer(Success)]
		child.next[Failure] = n.next[traits.junctionAnswer(Failure)]
		if nth+1 < len(n.children) {
			nextSibling := n.children[nth+1]
			child.next[traits.goesOn] = t.nodes[nextSibling].first
		}
		t.linkBelow(childIndex)
	}
}
