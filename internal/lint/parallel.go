package lint

import (
	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/shape"
)

// checkThreshold checks how many children a parallel needs for one outcome.
func (l *linter) checkThreshold(parallel, threshold int, outcome string) {
	children := len(l.tree.Nodes[parallel].Children)
	isTooHigh := threshold > children && threshold != engine.All && l.tree.ParallelsCanHang
	if threshold == 0 || isTooHigh {
		const text = "the parallel's threshold for %s is %d, and the number of its children is %d"
		l.report(lintrule.ParallelThreshold, parallel, text, outcome, threshold, children)
	}
}

// checkCanHang finds a parallel whose children can all finish with neither threshold met.
func (l *linter) checkCanHang(parallel int) {
	if !l.tree.ParallelsCanHang {
		return
	}
	n := &l.tree.Nodes[parallel]
	var mustSucceed, maySucceed int // counts of children
	for _, child := range n.Children {
		can := l.tree.Nodes[child].Can
		if !can.Has(shape.CanSucceed | shape.CanFail) { // it never finishes
			return
		}
		if !can.Has(shape.CanFail) {
			mustSucceed++
		}
		if can.Has(shape.CanSucceed) {
			maySucceed++
		}
	}

	// It hangs with any number of successes from fewest to most.
	succeed, fail := n.Thresholds()
	children := len(n.Children)
	fewest := max(mustSucceed, children-(fail-1))
	most := min(maySucceed, succeed-1)
	if fewest <= most {
		const text = "the parallel can miss both thresholds: " +
			"%d of its children may succeed and %d fail, where it needs %d or %d"
		l.report(lintrule.ParallelCanHang, parallel, text, fewest, children-fewest, succeed, fail)
	}
}
