package engine

import (
	"encoding/json"
	"maps"
	"slices"
	"time"
)

// Spec is a node as data. It reads and writes JSON such as
//
//	{"type": "timeout", "ms": 500, "child": {"type": "action", "name": "open door"}}
//
// and reads the same from YAML. [Registry.Build] makes a tree of it.
type Spec struct {
	// Type is a built-in node's type, "tree" for a subtree, or a key of [Registry.Types].
	Type string
	// Name is the name of a leaf or subtree. Any other node may have one too.
	Name string

	Children []*Spec // of a composite
	Child    *Spec   // of a decorator

	Duration      time.Duration // "ms" of a wait, timeout or cooldown
	Times         int           // of a repeat or retry; Forever is "Infinity"
	Succeed, Fail *int          // a parallel's thresholds; by default all must succeed, or one fail
	HaltFirst     bool          // of a reactive node
	Cleanup       string        // of a finally: an action's name
	P             float64       // of a chance

	// NoLint lists the lint rules that are silenced on this node. The engine ignores it.
	NoLint []string
	// Params has a custom type's other keys.
	Params map[string]json.RawMessage
}

// defaultFail is how many children of a parallel must fail when its spec does not say.
const defaultFail = 1

// copyValues takes from a spec the numbers that the node's kind has keys for.
func (d *def) copyValues(s *Spec) {
	traits := d.kind.traits()
	if traits.takes("ms") {
		d.duration = s.Duration
	}
	if traits.takes("times") {
		d.times = s.Times
	}
	if traits.takes("p") {
		d.p = s.P
	}
	if traits.takes("succeed") {
		d.succeed = valueOr(s.Succeed, All)
	}
	if traits.takes("fail") {
		d.fail = valueOr(s.Fail, defaultFail)
	}
}

func valueOr(given *int, fallback int) int {
	if given == nil {
		return fallback
	}
	return *given
}

// toSpec returns a node and its descendants as data. It leaves out thresholds that have their defaults.
func (d *def) toSpec() *Spec {
	s := &Spec{
		Type:      d.typeName(),
		Name:      d.name,
		Duration:  d.duration,
		Times:     d.times,
		HaltFirst: d.haltFirst,
		P:         d.p,
	}
	traits := d.kind.traits()
	if traits.takes("succeed") && d.succeed != All {
		s.Succeed = new(d.succeed)
	}
	if traits.takes("fail") && d.fail != defaultFail {
		s.Fail = new(d.fail)
	}
	if d.cleanup != nil {
		s.Cleanup = d.cleanup.name
	}
	if d.spec != nil {
		s.NoLint = slices.Clone(d.spec.NoLint)
	}
	if d.spec != nil && d.kind == kindCustom {
		s.Type = d.spec.Type
		s.Params = maps.Clone(d.spec.Params)
	}
	if d.isDecorator() {
		s.Child = d.children[0].toSpec()
		return s
	}
	for _, child := range d.children {
		s.Children = append(s.Children, child.toSpec())
	}
	return s
}
