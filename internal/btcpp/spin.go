package btcpp

import (
	"fmt"

	"github.com/rehearse/rehearse/internal/shape"
)

// MaxWork is how many ticks of nodes one tick may take, beyond four for each node.
const MaxWork = 200_000

// spinWatch is what the second half of a tick's work shows of each node.
type spinWatch struct {
	started []bool
	rounds  []int
}

// countWork stops a tick that does not return. A wide node counts for more, as it resets all its children.
func (m *machine) countWork(i int) {
	const childrenPerTick = 16
	limit := MaxWork + 4*len(m.nodes)
	if m.work += 1 + len(m.nodes[i].children)/childrenPerTick; m.work < limit/2 {
		return
	}
	if m.watch == nil {
		m.watch = &spinWatch{make([]bool, len(m.nodes)), make([]int, len(m.nodes))}
	}
	if !m.mem[i].open {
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
	busiest, steady, w := 0, -1, m.watch
	for i, rounds := range w.rounds {
		if rounds > w.rounds[busiest] {
			busiest = i
		}
		if rounds > 0 && !w.started[i] && m.mem[i].open && (steady < 0 || rounds > w.rounds[steady]) {
			steady = i
		}
	}
	why := "its child never keeps running"
	if steady < 0 {
		why = "it keeps starting nodes that ask for the root to be ticked again"
		for steady = busiest; steady > 0 && (w.started[steady] || !m.mem[steady].open); {
			steady = m.nodes[steady].parent
		}
	}
	return &shape.Fault{Node: steady, Reason: fmt.Sprintf("spins: %s, so the tick has not returned after %d ticks of nodes", why, MaxWork)}
}
