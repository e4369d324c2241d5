package engine

import (
	"cmp"
	"encoding/json"
	"time"
)

// def is a node's definition. It is not generic, so that [Wait] needs no type
// argument; the functions get their types back in [New].
type def struct {
	kind     kind
	name     string
	children []*def

	duration      time.Duration
	times         int
	succeed, fail int
	p             float64
	from          From
	weights       []float64 // nil gives each child 1
	haltFirst     bool
	cleanup       *def
	instant       bool // the user says that it never answers running

	funcs           any // a funcs[C], or nil
	customType      string
	customCondition bool
	copyOf          *def                       // the node that changedCopy made it from
	spec            *Spec                      // the data it was built from, if any, with ports filled in
	source          *Spec                      // that data as the user gave it
	ports           map[string]json.RawMessage // of a condition or an action
	writing         *writing
	site            callSite // where Go code built it, if it did

	// These are known without expanding shared children, so limits are cheap to check.
	size, height int
}

// funcs is the user's code in a node.
type funcs[C any] struct {
	test   func(C) bool
	act    func(C, time.Duration) Status
	onHalt func(C)
	length func(C) time.Duration
	rule   *Rule[C]
}

// define makes a node for a constructor, which must call it directly: the
// node's position is that of the constructor's caller.
func define[C any](d def, children ...Node[C]) Node[C] {
	d.site = constructorCallSite()
	return assemble(d, children)
}

// assemble makes a node of a definition and its children.
func assemble[C any](d def, children []Node[C]) Node[C] {
	d.size = 1
	d.height = 1
	for _, child := range children {
		d.children = append(d.children, child.def)
		if child.def != nil {
			d.size = min(d.size+child.def.size, MaxNodes+1) // capped, so that it cannot overflow
			d.height = max(d.height, child.def.height+1)
		}
	}
	return Node[C]{def: &d}
}

// changedCopy returns a copy of a node with a change made. The zero Node is left for [New] to report.
func changedCopy[C any](node Node[C], change func(*def)) Node[C] {
	if node.def == nil {
		return node
	}
	d := *node.def
	d.copyOf = node.def
	change(&d)
	return Node[C]{def: &d}
}

// isOrCopies reports whether d is the other node, or was made from it by changedCopy.
func (d *def) isOrCopies(other *def) bool {
	for ; d != nil; d = d.copyOf {
		if d == other {
			return true
		}
	}
	return false
}

func (d *def) typeName() string {
	if d.kind == kindCustom {
		return d.customType
	}
	return d.kind.traits().name
}

// params returns the keys that data gave a custom node. It is nil for any other node.
func (d *def) params() map[string]json.RawMessage {
	if d.kind != kindCustom || d.spec == nil {
		return nil
	}
	return d.spec.Params
}

func (d *def) isCondition() bool { return d.kind == kindCondition || d.customCondition }

// label is what traces and messages call the node.
func (d *def) label() string { return cmp.Or(d.name, d.kind.traits().label, d.typeName()) }

// isDecorator reports whether specs and paths reach the node's child by "child", and not by "children".
func (d *def) isDecorator() bool {
	children := d.kind.traits().children
	if children == anyChildren {
		writtenAsList := d.spec != nil && len(d.spec.Children) > 0
		return len(d.children) == 1 && !writtenAsList
	}
	return children == oneChild
}
