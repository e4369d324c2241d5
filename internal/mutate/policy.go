package mutate

import (
	"math"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/shape"
)

// mistakesAt lists the mistakes that designers make at a node, in any kind of tree.
// It leaves out those that plainly change nothing, and those that give the same tree as another.
func mistakesAt(tree *shape.Tree, node int) []shape.Mistake {
	p := policy{tree: tree, node: &tree.Nodes[node]}
	if p.node.Can == 0 { // no tick reaches it
		return nil
	}
	p.edits = tree.Program.Edits(node)
	if p.edits.Unwrap != nil {
		return slices.Concat(p.ofDecorator(), p.edits.Code, p.edits.Ports)
	}
	return slices.Concat(p.ofChildren(), p.ofType(), p.ofSettings(), p.edits.Code, p.edits.Ports)
}

// policy picks, of the edits that are possible at one node, those that are worth trying.
type policy struct {
	tree  *shape.Tree
	node  *shape.Node
	edits shape.Edits
}

func (p policy) child(nth int) *shape.Node { return &p.tree.Nodes[p.node.Children[nth]] }

// ofDecorator lists the changes to a decorator's settings, and dropping it if it has an effect.
func (p policy) ofDecorator() []shape.Mistake {
	switch {
	case p.edits.ActsAlone || p.child(0).Can.Has(p.edits.ActsOn):
		drop := shape.Mistake{Change: "drop it, and keep its child", Edit: p.edits.Unwrap}
		return append(p.ofSettings(), drop)
	case p.edits.ActsOn == 0: // other settings may give it an effect
		return p.ofSettings()
	default: // its child never has an outcome that it acts on
		return nil
	}
}

// ofType lists the changes to what a node is: an inverted condition, or another kind of sequence or selector.
func (p policy) ofType() []shape.Mistake {
	// Below an invert, inverting is the same as dropping the invert.
	belowInvert := p.node.Parent >= 0 && p.tree.Nodes[p.node.Parent].Kind == shape.Invert
	if p.node.Kind == shape.Condition && !belowInvert {
		return []shape.Mistake{{Change: "invert it", Edit: p.edits.Invert}}
	}
	if p.edits.Opposite.Edit == nil || len(p.node.Children) < 2 {
		return nil
	}
	mistakes := []shape.Mistake{retyped(p.edits.Opposite)}
	if p.edits.Remembers || p.resumesPastFirst() {
		mistakes = append(mistakes, retyped(p.edits.Twin))
	}
	if p.edits.DropHaltFirst != nil && p.actsBeforeRunningChild() {
		mistakes = append(mistakes, shape.Mistake{Change: "drop haltFirst", Edit: p.edits.DropHaltFirst})
	}
	return mistakes
}

func retyped(to shape.Retype) shape.Mistake {
	return shape.Mistake{Change: "make it a " + to.Type, Edit: to.Edit}
}

// resumesPastFirst reports whether a child after the first can run. If none
// can, a sequence or selector is the same as its reactive twin.
func (p policy) resumesPastFirst() bool {
	canRun := func(child int) bool { return p.tree.Nodes[child].Can.Has(shape.CanRun) }
	return slices.ContainsFunc(p.node.Children[1:], canRun)
}

// actsBeforeRunningChild reports whether a child that can run comes after one that has an action.
// If none does, haltFirst changes nothing.
func (p policy) actsBeforeRunningChild() bool {
	isAction := func(n *shape.Node) bool { return n.Kind == shape.Action }
	actionSeen := false
	for _, child := range p.node.Children {
		if actionSeen && p.tree.Nodes[child].Can.Has(shape.CanRun) {
			return true
		}
		actionSeen = actionSeen || p.tree.Contains(child, isAction)
	}
	return false
}

// ofSettings lists the changes to a node's times, counts and other settings.
func (p policy) ofSettings() []shape.Mistake {
	var mistakes []shape.Mistake
	for _, setting := range p.edits.Times {
		for _, to := range otherTimes(setting.Value) {
			mistake := setting.Change(to)
			mistake.Time = to
			mistakes = append(mistakes, mistake)
		}
	}
	for _, setting := range p.edits.Counts {
		for _, to := range p.otherCounts(setting) {
			mistakes = append(mistakes, setting.Change(to))
		}
	}
	return append(mistakes, p.edits.Others...)
}

// otherTimes is half and double, or a second in place of no time.
func otherTimes(d time.Duration) []time.Duration {
	if d == 0 {
		return []time.Duration{time.Second}
	}
	double := d + min(d, math.MaxInt64-d) // it stops at the longest duration
	return []time.Duration{d / 2, double}
}

// otherCounts is one less and one more, or 2 in place of no limit.
func (p policy) otherCounts(setting shape.CountSetting) []int {
	others := []int{setting.Value - 1, setting.Value + 1}
	if setting.Endless {
		others = []int{2}
	}
	return slices.DeleteFunc(others, func(to int) bool { return !p.differs(setting, to) })
}

// differs reports whether another value of a count could change a run, in a way that no other mutant does.
func (p policy) differs(setting shape.CountSetting, to int) bool {
	if to < 1 {
		return false
	}
	lower := min(setting.Value, to)
	if !setting.Endless && lower >= setting.Most {
		return false
	}
	switch setting.Role {
	case shape.Passes:
		return to > 1 // one pass is the same as dropping the node
	case shape.Retries:
		return p.child(0).Can.Has(setting.Of)
	default: // a threshold
		return lower <= p.childrenThatCan(setting.Of)
	}
}

func (p policy) childrenThatCan(outcomes shape.Outcomes) int {
	count := 0
	for nth := range p.node.Children {
		if p.child(nth).Can.Has(outcomes) {
			count++
		}
	}
	return count
}
