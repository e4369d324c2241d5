package lint

import (
	"fmt"
	"math"
	"time"

	"github.com/rehearse/rehearse/internal/shape"
)

// checkWait finds the timeout, if there is one, that keeps a wait from ever succeeding.
func (l *linter) checkWait(wait int) {
	nodes := l.tree.Nodes
	if !l.isReachable(wait) || nodes[wait].Can.Has(shape.CanSucceed) {
		return
	}
	length := nodes[wait].Duration
	var earlier time.Duration // the waits that it must follow, below the parent
	for child := wait; nodes[child].Parent >= 0; child = nodes[child].Parent {
		parent := &nodes[nodes[child].Parent]
		if parent.Kind == shape.Sequence {
			earlier = addCapped(earlier, l.waitsBefore(child))
		}
		if parent.Kind == shape.Timeout && length >= parent.Duration-earlier {
			after := ""
			if earlier > 0 {
				after = fmt.Sprintf(", after %v of other waits,", earlier)
			}
			const text = "this wait of %v%s cannot end within the timeout of %v above it"
			l.report(waitTooLong, wait, text, length, after, parent.Duration)
			return
		}
	}
}

// waitsBefore is the time that a node's earlier siblings must spend in waits. It sums each list of siblings once.
func (l *linter) waitsBefore(node int) time.Duration {
	if sum, known := l.waits[node]; known {
		return sum
	}
	parent := l.tree.Nodes[node].Parent
	var sum time.Duration
	for _, sibling := range l.tree.Nodes[parent].Children {
		l.waits[sibling] = sum
		sum = addCapped(sum, l.waitsIn(sibling))
	}
	return l.waits[node]
}

// waitsIn is the time that a node must spend in waits before it can succeed.
func (l *linter) waitsIn(node int) time.Duration {
	n := &l.tree.Nodes[node]
	var sum time.Duration
	switch n.Kind {
	case shape.Wait:
		sum = n.Duration
	case shape.Sequence, shape.Timeout, shape.Cooldown, shape.Chance, shape.Finally:
		for _, child := range n.Children {
			sum = addCapped(sum, l.waitsIn(child))
		}
	}
	return sum
}

// addCapped adds two durations, and gives the longest one that there is in place of an overflow.
func addCapped(a, b time.Duration) time.Duration { return a + min(b, math.MaxInt64-a) }
