package mutate

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/internal/shape"
)

// ofChildren lists the drops of a child that a tick can reach, and its swaps with the next.
func (p policy) ofChildren() (mistakes []shape.Mistake) {
	children := p.node.Children
	for nth, child := range children {
		if p.child(nth).Can == 0 {
			continue
		}
		repeatsLast := nth > 0 && p.alike(children[nth-1], child)
		if p.allows(len(children)-1) && !repeatsLast {
			mistakes = append(mistakes, p.drop(nth))
		}
		if p.allows(len(children)) && nth+1 < len(children) && !p.commute(child, children[nth+1]) {
			mistakes = append(mistakes, p.swap(nth))
		}
	}
	return mistakes
}

// allows is false for a number of children that the format would refuse, as no test has to catch that.
func (p policy) allows(children int) bool {
	return children > 0 && (p.edits.AllowsChildren == nil || p.edits.AllowsChildren(children))
}

func (p policy) drop(nth int) shape.Mistake {
	return p.reorder("drop "+p.childName(nth), func(places []int) []int { return slices.Delete(places, nth, nth+1) })
}

func (p policy) swap(nth int) shape.Mistake {
	return p.reorder(fmt.Sprintf("swap %s and %s", p.childName(nth), p.childName(nth+1)), func(places []int) []int {
		places[nth], places[nth+1] = places[nth+1], places[nth]
		return places
	})
}

// reorder lists the new order only when the mutant is made, as a wide node has many mutants.
func (p policy) reorder(change string, rearrange func(places []int) []int) shape.Mistake {
	return shape.Mistake{Change: change, Edit: func(nodes []int) shape.Program {
		places := make([]int, len(p.node.Children))
		for nth := range places {
			places[nth] = nth
		}
		return p.edits.Reorder(rearrange(places))(nodes)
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
	if p.node.GoesOn() == 0 && !inParallel {
		return false
	}
	acts := func(n *shape.Node) bool {
		onlyAsks := n.Kind == shape.Condition || n.Kind == shape.Invert || n.GoesOn() != 0
		waitsAside := n.Kind == shape.Wait && inParallel
		return !onlyAsks && !waitsAside
	}
	return !p.tree.Contains(one, acts) && !p.tree.Contains(other, acts)
}

// alike reports whether two nodes, and all below them, are written the same.
func (p policy) alike(one, other int) bool {
	a := &p.tree.Nodes[one]
	b := &p.tree.Nodes[other]
	same := a.Type == b.Type && a.Label == b.Label && slices.Equal(a.Ports, b.Ports)
	return same && slices.EqualFunc(a.Children, b.Children, p.alike)
}
