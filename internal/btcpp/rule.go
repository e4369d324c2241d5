package btcpp

import (
	"time"

	"github.com/rehearse/rehearse/internal/shape"
)

const (
	success = shape.Success
	failure = shape.Failure
	running = shape.Running
	skipped = shape.Skipped
	idle    = shape.Status(0)
)

// rule is all that depends on what a node does. Proofs rest on its outcomes and traits,
// so the tests hold both against the tick of every type in every catalog.
type rule interface {
	// tick runs the node once. A local variable that outlives the tick of a child must go through tickHolding.
	tick(t turn) shape.Status
	// outcomes gives what the node could answer. It asks for the outcomes of each child that a tick could reach.
	// It may include an answer that cannot happen, but never leaves out one that can.
	outcomes(s site) shape.Outcomes
	traits(n *node) traits
}

// traits is what is known of a node before any tick.
type traits struct {
	// storesRunning says that it is stored as running before its rule runs. It then stays so if it answers skipped.
	storesRunning bool
	// survivesHalt says that a halt clears none of its memory.
	survivesHalt bool
	// hasTimer says that it calls startTimer.
	hasTimer bool
	// skips says that it can answer skipped though no child has.
	skips bool
	// never is the answer that it cannot give, whatever its children do; or idle.
	never shape.Status

	// For a decorator: see [shape.Edits].
	actsOn    shape.Outcomes
	actsAlone bool

	// For lint and explanations.
	reactive, delays, keepsPlace, repeatsForEver bool
	repeats                                      int
}

// haltHook is a rule that does something at the start of a halt.
type haltHook interface {
	beforeHalt(t turn, why halting)
}

// loadHook is a rule that reads a port when the tree is loaded.
type loadHook interface {
	atLoad(t turn)
}

// memory is all that a node keeps between ticks. state_key.go must save each field.
type memory struct {
	lasting
	progress
}

// lasting is the memory that no halt clears.
type lasting struct {
	stored shape.Status // its last answer, until the parent resets it
	open   bool         // the host has heard it start, and not yet end

	inParallel shape.Status // how it finished as a parallel's child; the parallel clears it
	hasSetting bool
	setting    float64 // a port's value, for the nodes that do not read it on each tick
	lastSeen   int64   // the count of writes to the entry that it watches
}

// progress is the memory that a halt clears, unless the node's traits say otherwise.
type progress struct {
	position int // the child or the item that is next
	tally    int // of passes, retries, skips or failures

	result   shape.Status // what a RunOnce's child answered
	started  bool         // its timer has been set, or its queue taken
	fired    bool         // its timer has run out
	handling bool         // its second part has the turn: a handler or a recovery
	armed    bool         // its child may run without a further test
	queue    string       // the items of a Loop

	time  time.Duration // its timer's deadline, or a RateController's stamp
	timer int           // 0 unless its timer is going; later timers have higher numbers
}

// turn is one tick or halt of one node.
type turn struct {
	*machine
	index int
	node  *node
	mem   *memory
	fresh bool // the node was stored as idle when the tick reached it
}

func (t turn) childCount() int { return len(t.node.children) }

func (t turn) tickChild(nth int) shape.Status { return t.tick(t.node.children[nth]) }

// stored is what a child is stored as.
func (t turn) stored(nth int) shape.Status { return t.memories[t.node.children[nth]].stored }

// preempt resets the children from one place up to another, to make way for some other child.
func (t turn) preempt(from, to int) { t.reset(preempting(t.index), t.node.children[from:to]) }

// preemptChild is preempt for one child.
func (t turn) preemptChild(nth int) { t.preempt(nth, nth+1) }

// finish resets all children, and answers.
func (t turn) finish(status shape.Status) shape.Status {
	t.reset(finishing(t.index), t.node.children)
	return status
}

// tickOnlyChild ticks a decorator's child, and resets it if it finished.
func (t turn) tickOnlyChild() shape.Status {
	status := t.tickChild(0)
	if status.Finished() {
		t.finish(status)
	}
	return status
}

// forget clears the node's progress, and what it has noted of its children.
func (t turn) forget() {
	t.mem.progress = progress{}
	for _, child := range t.node.children {
		t.memories[child].inParallel = idle
	}
}

// yield ends a node's turn with more work to do, and asks for the root to be ticked again.
func (t turn) yield() shape.Status {
	t.wentRound(t.index)
	t.wake = true
	return running
}

// unlessAllSkipped answers skipped if every child was.
func unlessAllSkipped(status shape.Status, skips, children int) shape.Status {
	if skips == children {
		return skipped
	}
	return status
}
