package lint

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/shape"
)

// checkWait finds the timeout, if there is one, that keeps a wait, a delay or a loop of waits from ever ending.
func (l *linter) checkWait(wait int) {
	nodes := l.tree.Nodes
	length, isKnown := nodes[wait].Duration, nodes[wait].HasDuration
	if nodes[wait].Repeats > 0 {
		length = l.waitsIn(wait)
		isKnown = length > 0
	}
	if !l.isReachable(wait) || !isKnown {
		return
	}
	var earlier time.Duration // the waits that it must follow, below the parent
	for child := wait; nodes[child].Parent >= 0 && !nodes[nodes[child].Parent].Guessed; child = nodes[child].Parent {
		parent := &nodes[nodes[child].Parent]
		if parent.Kind == shape.Sequence && !parent.KeepsPlace {
			earlier = addCapped(earlier, l.waitsBefore(child))
		}
		if parent.Delays {
			earlier = addCapped(earlier, parent.Duration)
		}
		if parent.Kind == shape.Timeout && parent.HasDuration && length >= parent.Duration-earlier {
			l.reportWait(wait, length, earlier, parent.Duration)
			return
		}
	}
}

// reportWait passes over all but the first wait that is too late.
func (l *linter) reportWait(wait int, length, earlier, timeout time.Duration) {
	if length == 0 && earlier == 0 || earlier >= timeout && earlier > 0 {
		return
	}
	what := fmt.Sprintf("this wait of %v", length)
	if n := &l.tree.Nodes[wait]; n.Repeats > 0 {
		if l.waitsIn(n.Children[0]) >= timeout-earlier {
			return // a wait of the first pass is too late
		}
		what = fmt.Sprintf("this loop, with %v of waits in all,", length)
	}
	if earlier > 0 {
		what = fmt.Sprintf("%s, after %v of other waits,", strings.TrimSuffix(what, ","), earlier)
	}
	l.report(lintrule.WaitTooLong, wait, "%s cannot end within the timeout of %v above it", what, timeout)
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
	if n.Guessed || n.KeepsPlace || slices.ContainsFunc(n.Code, func(c shape.Code) bool { return c.IsCondition }) {
		return 0 // it may not go through them
	}
	if n.Repeats > 0 && len(n.Children) == 1 {
		passes := time.Duration(n.Repeats)
		return passes * min(l.waitsIn(n.Children[0]), math.MaxInt64/passes)
	}
	var sum time.Duration
	if n.Kind == shape.Wait || n.Delays {
		sum = n.Duration
	}
	if n.Delays || n.IsSubtree || slices.Contains(needsChildren, n.Kind) {
		for _, child := range n.Children {
			sum = addCapped(sum, l.waitsIn(child))
		}
	}
	return sum
}

// needsChildren is the kinds of node that succeed only after all their children have.
var needsChildren = []shape.Kind{shape.Sequence, shape.Timeout, shape.Cooldown, shape.Chance, shape.Finally}

// addCapped adds two durations, and gives the longest one that there is in place of an overflow.
func addCapped(a, b time.Duration) time.Duration { return a + min(b, math.MaxInt64-a) }
