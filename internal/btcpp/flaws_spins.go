package btcpp

import (
	"math"
	"slices"

	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/shape"
)

// checkSpins finds the endless loops in which a pass can end with no action, no write and no time gone by.
// Nothing in the tree then makes the next pass any different.
func (in *inspection) checkSpins() {
	a := in.newAnalysis(func(leaf int) shape.Outcomes {
		if in.shape.Nodes[leaf].Kind == shape.Action {
			return canRun
		}
		return shape.AnyAnswer
	})
	a.onlyAsks = true
	readsWritten := in.writtenEntryTest()
	for i := range in.nodes {
		shown := &in.shape.Nodes[i]
		pass, yields := in.nodes[i].endlessPass()
		if pass == nil || shown.Can == 0 || shown.Guessed || yields && in.exactlyOnce || !a.canAnswer(i, pass) {
			continue
		}
		const text = "%s can go round without end, as %s can answer %s at once, with no action and no wait"
		child := in.nodes[i].children[0]
		flaw := in.add(lintrule.TickSpins, i, shown.Pos, text, in.label(i), in.label(child), pass[0])
		flaw.IsHint = yields && in.sharesTicks(i) && in.shape.Contains(i, readsWritten)
	}
}

// endlessPass returns the answers of its children that send a loop round. It is nil unless
// the node is a loop with no limit, or with one that a tick cannot be waited out for.
func (n *node) endlessPass() (answers []shape.Status, yields bool) {
	const hugeLimit = 1_000_000
	isFinite := func(limit float64) bool { return limit != noLimit && limit < hugeLimit }
	switch loop := n.rule.(type) {
	case repeat:
		if !n.may(isFinite) {
			return []shape.Status{loop.goesOn}, loop.yields
		}
	case recovery:
		if !n.may(isFinite) && (loop.version == Version3 || !n.may(isNegative)) && len(n.children) == 2 {
			return []shape.Status{failure, success}, false
		}
	}
	return nil, false
}

func isNegative(limit float64) bool { return limit < 0 }

// canAnswer reports whether each of a node's first children can give its answer.
func (a *analysis) canAnswer(i int, answers []shape.Status) bool {
	for nth, answer := range answers {
		child := a.nodes[i].children[nth]
		if a.found[child] == 0 {
			a.visit(child, setting{deadline: math.Inf(1)})
		}
		if !a.found[child].Has(answer.Outcome()) {
			return false
		}
	}
	return true
}

// sharesTicks reports whether another branch may be ticked each time that a node yields, and so may end its loop.
func (in *inspection) sharesTicks(i int) bool {
	for i = in.nodes[i].parent; i >= 0; i = in.nodes[i].parent {
		if _, isPlain := in.nodes[i].rule.(sequence); !isPlain && in.nodes[i].role == control {
			return true
		}
	}
	return false
}

// writtenEntryTest tells the nodes whose scripts read an entry that the tree writes.
func (in *inspection) writtenEntryTest() func(*shape.Node) bool {
	isWritten := map[string]bool{}
	if board := in.shape.Blackboard; board != nil {
		for _, entry := range board.Entries {
			isWritten[entry.Variable] = entry.Written || entry.InLeafPort
		}
	}
	return func(n *shape.Node) bool {
		return slices.ContainsFunc(n.Code, func(c shape.Code) bool {
			return slices.ContainsFunc(c.Reads, func(r shape.Reading) bool { return isWritten[r.Variable] })
		})
	}
}

// doesMoreThanAsk reports whether a node, once reached, lets time pass, changes something, or has an unknown rule.
func (p *program) doesMoreThanAsk(i int) bool {
	shown := &p.shape.Nodes[i]
	for _, c := range shown.Code {
		if c.Writes {
			return true
		}
	}
	switch p.nodes[i].rule.(type) {
	case sleep, delay:
		return p.nodes[i].may(notZero)
	case setEntry, setEntryVersion3, unsetEntry, queueLoop:
		return true
	}
	return shown.Guessed
}
