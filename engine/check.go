package engine

import (
	"fmt"
	"slices"
)

var (
	tooDeep  = fmt.Sprintf("the tree is more than %d levels deep", MaxDepth)
	tooLarge = fmt.Sprintf("the tree has more than %d nodes once its subtrees are expanded", MaxNodes)
)

// checkLimits looks only at the root, so it costs nothing however large the tree is.
func checkLimits(root *def) BuildErrors {
	switch {
	case root == nil:
		return nil
	case root.height > MaxDepth:
		return BuildErrors{{Path: "$", Reason: tooDeep, Spec: root.source}}
	case root.size > MaxNodes:
		return BuildErrors{{Path: "$", Reason: tooLarge, Spec: root.source}}
	}
	return nil
}

// checker finds the mistakes in nodes built in code. A shared node is reported once.
type checker[C any] struct {
	seen map[*def]bool
	errs BuildErrors
}

func (c *checker[C]) check(d *def, at *nodePath) {
	if d == nil {
		c.errs.add(at, BuildError{Reason: "the zero Node is not a node"})
		return
	}
	if c.seen[d] {
		return
	}
	c.seen[d] = true
	if reason := whyIncomplete[C](d); reason != "" {
		c.errs.add(at, BuildError{Reason: reason, Spec: d.source})
	}
	c.errs.checkValues(d, at)
	for i, child := range d.children {
		c.check(child, d.childPath(at, i))
	}
}

// whyIncomplete says what a node lacks, or returns "".
func whyIncomplete[C any](d *def) string {
	f, _ := d.funcs.(funcs[C])
	switch {
	case d.kind == kindCondition && f.test == nil, d.kind == kindAction && f.act == nil,
		d.kind == kindWaitFor && f.length == nil:
		return fmt.Sprintf("%s '%s' has no function", d.typeName(), d.name)
	case d.kind == kindCustom && (f.rule == nil || f.rule.Tick == nil):
		return "a custom node's Rule needs a Tick"
	case d.kind == kindCustom && d.customType == "":
		return "a custom node's Rule needs a Type"
	case d.kind == kindCustom && kindOf(d.customType) != kindCustom:
		return fmt.Sprintf("a custom node's Type cannot be '%s', which is a built-in type", d.customType)
	case d.kind == kindFinally && (d.cleanup == nil || d.cleanup.kind != kindAction):
		return "the cleanup of a finally must be an action"
	case d.kind == kindFinally:
		return whyIncomplete[C](d.cleanup)
	}
	return ""
}

// checkValues adds an error for each of a node's values that is out of range.
func (errs *BuildErrors) checkValues(d *def, at *nodePath) {
	report := func(wrong bool, key, reason string) {
		if wrong {
			errs.add(at, BuildError{Reason: reason, Spec: d.source, Key: key})
		}
	}
	report(d.duration < 0, "ms", "a duration cannot be negative")
	report(d.kind.traits().requires("times") && d.times < 1, "times", `times must be at least 1, or "Infinity"`)
	report(d.succeed < 0, "succeed", "succeed cannot be negative: leave it out to mean all")
	report(d.fail < 0, "fail", "fail cannot be negative")
	isProbability := 0 <= d.p && d.p <= 1 // false for NaN
	report(!isProbability, "p", "p must be between 0 and 1")
	report(d.haltFirst && !d.kind.traits().reactive, "haltFirst", "only a reactive node can halt first")
	knownFrom := slices.Contains([]From{"", FromEnd, FromStart, FromSuccess}, d.from)
	report(!knownFrom, "from", "from must be end, start or success")
	badWeights := d.whyBadWeights()
	report(badWeights != "", weightsKey, badWeights)
	report(d.instant && !d.canBeInstant(), "", "only an action or a custom leaf can be Instant")
	report(d.customCondition && len(d.children) > 0, "", "a custom node that is a Condition cannot have children")
}
