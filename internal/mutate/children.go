package mutate

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/internal/shape"
)

// ofChildren lists, for each child that a tick can reach, dropping it and swapping it with the next.
func (p policy) ofChildren() []shape.Mistake {
	var mistakes []shape.Mistake
	children := p.node.Children
	for nth, child := range children {
		if p.child(nth).Can == 0 {
			continue
		}
		// Dropping either of two neighbours that are alike gives the same tree.
		likePrevious := nth > 0 && p.alike(children[nth-1], child)
		if p.allows(len(children)-1) && !likePrevious {
			mistakes = append(mistakes, p.drop(nth))
		}
		hasNext := nth+1 < len(children)
		if p.allows(len(children)) && hasNext && !p.commute(child, children[nth+1]) {
			mistakes = append(mistakes, p.swap(nth))
		}
	}
	return mistakes
}

// allows reports whether the format accepts so many children. No test has to catch a number that it refuses.
func (p policy) allows(children int) bool {
	if children < 1 {
		return false
	}
	return p.edits.AllowsChildren == nil || p.edits.AllowsChildren(children)
}

func (p policy) drop(nth int) shape.Mistake {
	change := "drop " + p.childName(nth)
	return p.reorder(change, nth, func(places []int) []int { return slices.Delete(places, nth, nth+1) })
}

func (p policy) swap(nth int) shape.Mistake {
	change := fmt.Sprintf("swap %s and %s", p.childName(nth), p.childName(nth+1))
	return p.reorder(change, nth, func(places []int) []int {
		places[nth], places[nth+1] = places[nth+1], places[nth]
		return places
	})
}

// reorder works out the new order only when the mutant is made, to save memory: a wide node has many mutants.
func (p policy) reorder(change string, first int, rearrange func(places []int) []int) shape.Mistake {
	var showsAt []int
	// Such a node comes to a later child only through the first that has moved.
	if isSequenceOrSelector(p.node) && !p.node.KeepsPlace && !p.node.Yields && !p.tree.ResetChangesNew {
		showsAt = []int{first}
	}
	return shape.Mistake{Change: change, ShowsAt: showsAt, Edit: func(nodes []int) shape.Program {
		places := make([]int, len(p.node.Children))
		for nth := range places {
			places[nth] = nth
		}
		edit := p.edits.Reorder(rearrange(places))
		return edit(nodes)
	}}
}

func (p policy) childName(nth int) string {
	return fmt.Sprintf("child %d (%s)", nth+1, p.child(nth).Label)
}

// commute reports whether two of the children do the same in either order.
func (p policy) commute(one, other int) bool {
	if p.alike(one, other) {
		return true
	}
	inParallel := p.node.Kind == shape.Parallel
	if !isSequenceOrSelector(p.node) && !inParallel {
		return false
	}
	hasEffect := func(n *shape.Node) bool {
		if slices.ContainsFunc(n.Code, func(code shape.Code) bool { return code.Writes }) {
			return true
		}
		isScriptCondition := n.BuiltIn && n.Never == 0 && len(n.Code) > 0 && n.Code[0].IsPort
		onlyAsks := n.Kind == shape.Condition || isScriptCondition || n.Kind == shape.Invert || isSequenceOrSelector(n)
		delaysNoSibling := n.Kind == shape.Wait && inParallel
		return !onlyAsks && !delaysNoSibling
	}
	return !p.tree.Contains(one, hasEffect) && !p.tree.Contains(other, hasEffect)
}

func isSequenceOrSelector(n *shape.Node) bool { return n.GoesOn() != 0 }

// alike reports whether two nodes, and all below them, are written the same.
func (p policy) alike(one, other int) bool {
	a := &p.tree.Nodes[one]
	b := &p.tree.Nodes[other]
	same := a.Type == b.Type && a.Label == b.Label && a.Settings() == b.Settings()
	return same && slices.EqualFunc(a.Children, b.Children, p.alike)
}
