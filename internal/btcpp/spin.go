package btcpp

import (
	"fmt"

	"github.com/rehearse/rehearse/internal/shape"
)

// MaxWork is how many ticks of nodes one tick may take, beyond four for each node.
const MaxWork = 200_000

// spinWatch is what the second half of a tick's work shows of each node.
type spinWatch struct {
	started []bool // by node: it has started in that half
	rounds  []int  // by node: how often it has looped or yielded
}

// countWork stops a tick that does not return. A wide node counts for more, as it resets all its children.
func (m *machine) countWork(i int) {
	const childrenPerTick = 16
	limit := MaxWork + 4*len(m.nodes)
	m.work += 1 + len(m.nodes[i].children)/childrenPerTick
	if m.work < limit/2 {
		return
	}
	if m.watch == nil {
		m.watch = &spinWatch{started: make([]bool, len(m.nodes)), rounds: make([]int, len(m.nodes))}
	}
	if !m.memories[i].open {
		m.watch.started[i] = true
	}
	if m.work > limit {
		panic(m.spin())
	}
}

// wentRound notes that a node has looped or yielded.
func (m *machine) wentRound(i int) {
	if m.watch != nil {
		m.watch.rounds[i]++
	}
}

// spin blames the busiest loop that has not finished all this while. If every loop
// has, it blames the node that keeps starting the busiest one again.
func (m *machine) spin() *shape.Fault {
	why := "its child never keeps running"
	culprit := m.busiest(m.isSteady)
	if culprit < 0 {
		why = "it keeps starting nodes that ask for the root to be ticked again"
		culprit = max(m.busiest(func(int) bool { return true }), 0)
		for culprit > 0 && !m.isSteady(culprit) {
			culprit = m.nodes[culprit].parent
		}
	}
	reason := fmt.Sprintf("spins: %s, so the tick has not returned after %d ticks of nodes", why, MaxWork)
	return &shape.Fault{Node: culprit, Reason: reason, IsSpin: true}
}

// isSteady reports whether a node has been running for all the watched half of the tick.
func (m *machine) isSteady(i int) bool { return !m.watch.started[i] && m.memories[i].open }

// busiest returns the node that has gone round most often among those that pass a test, or -1 if none has.
func (m *machine) busiest(test func(int) bool) int {
	busiest := -1
	most := 0
	for i, rounds := range m.watch.rounds {
		if rounds > most && test(i) {
			busiest = i
			most = rounds
		}
	}
	return busiest
}
