package explain

import (
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// notTicked is the status of a node that the beat did not tick.
const notTicked shape.Status = 0

// Beat is what one agent did in the world's last tick or reset. It is valid until the world moves.
type Beat struct {
	Statuses []shape.Status // by node
	Halts    []sim.Entry    // in order

	// Title names a node. It may be replaced by a cached form.
	Title func(node int) string
	// Evidence is what lay behind a node's own answer, such as "hp < 3, with hp = 4", or "". It may be replaced too.
	Evidence func(node int) string

	world    *sim.World
	agent    *sim.Agent
	tree     *shape.Tree
	wasReset bool

	// These are by node.
	calledAt  map[int]int            // the index in the log of its last call or roll
	askedAt   map[int]int            // the index in the log of the last test of one of its conditions
	decidedAt map[int]int            // the same, for the last test that settled its answer
	haltedAt  map[int]int            // the index in the log of its last halt
	haltPlace map[int]int            // the place of its last halt in Halts, from 1
	endedAt   map[int]int            // the index in the log of its last end
	endings   map[int][]shape.Status // an XML tree may tick a node several times
	writesBy  map[int][]int          // indexes into the world's Writes
	startedAt map[int]int            // the index in the log of its last start
	started   map[int]bool
	restarted map[int]bool // it started after its last halt

	reachedUntil []int         // by node: see leftAt
	pasts        map[int]*Beat // by the length of the log: see asOf
}

// NewBeat looks at an agent's last beat.
func NewBeat(w *sim.World, a *sim.Agent) *Beat {
	b := readLog(w, a, len(w.Log))
	b.Statuses = a.Statuses()
	if w.Missed(a) {
		b.Statuses = make([]shape.Status, len(b.Statuses))
	}
	for i, write := range w.Writes {
		if write.Agent == a {
			b.writesBy[write.Node] = append(b.writesBy[write.Node], i)
		}
	}
	return b
}

// readLog makes a beat, with no statuses yet, of the log's first entries.
func readLog(w *sim.World, a *sim.Agent, length int) *Beat {
	b := &Beat{
		Title:     a.Tree.Title,
		world:     w,
		agent:     a,
		tree:      a.Tree,
		calledAt:  map[int]int{},
		askedAt:   map[int]int{},
		decidedAt: map[int]int{},
		haltedAt:  map[int]int{},
		haltPlace: map[int]int{},
		endedAt:   map[int]int{},
		endings:   map[int][]shape.Status{},
		writesBy:  map[int][]int{},
		startedAt: map[int]int{},
		started:   map[int]bool{},
		pasts:     map[int]*Beat{},
		restarted: map[int]bool{},
	}
	b.Evidence = b.evidence
	for i, e := range w.Log[:length] {
		if e.Agent == a.Place {
			b.readEntry(i, e)
		}
	}
	b.spreadReached()
	return b
}

func (b *Beat) readEntry(index int, e sim.Entry) {
	node := int(e.Node)
	if isAnswering(e) {
		b.noteReached(index, node)
	}
	switch e.Kind {
	case sim.Called, sim.Rolled, sim.Picked:
		b.calledAt[node] = index
	case sim.Asked:
		b.askedAt[node] = index
		if b.tree.Nodes[node].Code[e.Ref].IsPort {
			b.decidedAt[node] = index
		}
	case sim.Ended:
		b.endedAt[node] = index
		b.endings[node] = append(b.endings[node], e.Status)
		if e.Ref == sim.ByCondition {
			b.decidedAt[node] = b.askedAt[node]
		}
	case sim.Started:
		delete(b.decidedAt, node)
		b.startedAt[node] = index
		b.started[node] = true
		b.restarted[node] = b.wasHalted(node)
	case sim.WasReset:
		b.wasReset = true
	case sim.Halted:
		b.Halts = append(b.Halts, e)
		b.haltPlace[node] = len(b.Halts)
		b.haltedAt[node] = index
		b.restarted[node] = false
	}
}

// Halt returns a node's place in the order of halts, from 1, or 0 if it was not halted.
func (b *Beat) Halt(node int) int { return b.haltPlace[node] }

func (b *Beat) wasHalted(node int) bool { return b.Halt(node) > 0 }

// lastHalt is the log's entry for a node that was halted.
func (b *Beat) lastHalt(node int) sim.Entry { return b.Halts[b.Halt(node)-1] }

func (b *Beat) wasTicked(node int) bool { return b.Statuses[node] != notTicked }

// tickedChildren returns a new slice of the node's children that were ticked.
func (b *Beat) tickedChildren(node int) []int {
	children := slices.Clone(b.tree.Nodes[node].Children)
	return slices.DeleteFunc(children, func(child int) bool { return !b.wasTicked(child) })
}

// lastTicked returns the one of a node's ticked children whose answer it acted on last.
// That need not be the last in the tree, if the tick went over them more than once.
func (b *Beat) lastTicked(node int, ticked []int) int {
	last := ticked[len(ticked)-1]
	for _, child := range slices.Backward(ticked) {
		switch {
		case b.Statuses[node] == shape.Running && b.Statuses[child] == shape.Running && !b.wasHaltedLast(child):
			return child
		case b.endedAt[child] > b.endedAt[last]:
			last = child
		}
	}
	return last
}

func (b *Beat) wasHaltedLast(node int) bool { return b.wasHalted(node) && !b.restarted[node] }

// Earlier returns the last success or failure that a node gave in this beat before another answer, or 0.
func (b *Beat) Earlier(node int) shape.Status {
	for _, status := range slices.Backward(b.endings[node]) {
		if status != b.Statuses[node] && status.Finished() {
			return status
		}
	}
	return 0
}

// onlyChild returns a decorator's child. Nodes are numbered in preorder, so it is the next node.
func onlyChild(decorator int) int { return decorator + 1 }

// Touched reports whether a node was reached or halted in the beat, wrote a variable, or is running.
// If neither a node nor its parent is touched, they have the same Reason.
func (b *Beat) Touched(node int) bool {
	wasReached := b.wasTicked(node) || b.leftAt(node) > 0
	return wasReached || b.wasHalted(node) || len(b.writesBy[node]) > 0 || b.agent.Nodes[node].Running
}

// Shown is the status to draw for a node: its answer, or running if it is still running but was not ticked.
func (b *Beat) Shown(node int) shape.Status {
	if !b.wasTicked(node) && b.agent.Nodes[node].Running {
		return shape.Running
	}
	return b.Statuses[node]
}

// Vars lists the agent's variables, as in "hp = 4, sees = true".
func (b *Beat) Vars() string {
	var parts []string
	for _, v := range b.world.File.VarsOf(b.agent.Role.Role) {
		value := *b.agent.Env.Slot(v)
		if hasNeverHadValue := value == (expr.Value{}); !hasNeverHadValue {
			parts = append(parts, v.Name+" = "+withWhyEmpty(value))
		}
	}
	return source.Printable(strings.Join(parts, ", "))
}
