package explain

import (
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// An XML tree may go over a node several times in one tick. A Beat has each node's last answer,
// so what happened in an earlier pass must be explained by the beat as it stood then.

// isAnswering reports whether an entry shows that the tick was at its node.
func isAnswering(e sim.Entry) bool {
	switch e.Kind {
	case sim.Started, sim.Ended, sim.Called, sim.Asked, sim.Rolled, sim.Picked:
		return true
	default:
		return false
	}
}

func (b *Beat) noteReached(index, node int) {
	if b.reachedUntil == nil {
		b.reachedUntil = make([]int, len(b.tree.Nodes))
	}
	b.reachedUntil[node] = index + 1
}

// spreadReached gives each node the latest mark of those below it. A child comes after its parent.
func (b *Beat) spreadReached() {
	for node := len(b.reachedUntil) - 1; node > 0; node-- {
		parent := b.tree.Nodes[node].Parent
		b.reachedUntil[parent] = max(b.reachedUntil[parent], b.reachedUntil[node])
	}
}

// leftAt is how long the log was when the tick last left a node, or 0 if the log does not show it there.
func (b *Beat) leftAt(node int) int {
	if b.reachedUntil == nil {
		return 0
	}
	return b.reachedUntil[node]
}

// asOf returns the beat as it stood when the log had some length. An answer that was replaced later has no evidence.
func (b *Beat) asOf(length int) *Beat {
	if b.pasts[length] == nil {
		b.pasts[length] = b.replay(length)
	}
	past := *b.pasts[length]
	past.Title = b.Title
	past.Evidence = func(node int) string {
		if b.leftAt(node) > length {
			return ""
		}
		return b.Evidence(node)
	}
	return &past
}

// replay reads the start of the log. A node that it shows as reached, and not as ended, is running.
func (b *Beat) replay(length int) *Beat {
	past := readLog(b.world, b.agent, length)
	past.Statuses = make([]shape.Status, len(b.tree.Nodes))
	for node := range past.Statuses {
		endings := past.endings[node]
		switch {
		case len(endings) > 0 && past.endedAt[node]+1 == past.leftAt(node):
			past.Statuses[node] = endings[len(endings)-1]
		case past.leftAt(node) > 0:
			past.Statuses[node] = shape.Running
		}
	}
	return past
}

// whenReaching returns the beat in which a sibling has the answer that let the tick go on to a node.
func (b *Beat) whenReaching(node, sibling int) *Beat {
	if left := b.leftAt(node); 0 < left && left < b.leftAt(sibling) {
		return b.asOf(left)
	}
	return b
}

// whenHalting returns the beat as it stood at the end of the pass in which one node halted another.
func (b *Beat) whenHalting(halted, by int) *Beat {
	haltedAt := b.haltedAt[halted]
	if b.leftAt(by) <= haltedAt {
		return b
	}
	called := map[int32]bool{}
	for i, e := range b.world.Log[:b.leftAt(by)-1] {
		if e.Agent != b.agent.Place || !isAnswering(e) || int(e.Node) < by || int(e.Node) >= b.tree.Nodes[by].End {
			continue
		}
		switch {
		case i > haltedAt && e.Kind == sim.Ended && int(e.Node) == by:
			return b.asOf(i + 1)
		case i > haltedAt && e.Kind == sim.Started && called[e.Node]:
			return b.asOf(i)
		case e.Kind == sim.Called && b.tree.Nodes[e.Node].IsLeaf():
			called[e.Node] = true
		}
	}
	return b
}

// isStale reports whether a child's last answer came before its parent started afresh.
func (b *Beat) isStale(child int) bool {
	left := b.leftAt(child)
	return 0 < left && left <= b.startedAt[b.tree.Nodes[child].Parent]
}
