package engine

import (
	"encoding/json"
	"slices"
	"time"
)

// Spec is a node as data. It reads and writes JSON such as
//
//	{"type": "timeout", "ms": 500, "child": {"type": "action", "name": "open door"}}
//
// and reads the same from YAML. [Registry.Build] makes a tree of it. All its
// fields are exported, so specs can be compared and encoded by reflection.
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
	From          From          `yaml:",omitempty"` // of a cooldown

	// NoLint lists the lint rules that are silenced on this node. The engine ignores it.
	NoLint []string
	// Params has a custom type's other keys, and a randomSelector's "weights": see [Spec.Weights].
	Params map[string]json.RawMessage
	// Ports has the settings of a condition, an action or a subtree.
	Ports map[string]json.RawMessage `yaml:",omitempty"`
	// Deferred has each built-in key whose value names a port, as in "ms": "{windup}".
	// It is read when the tree is built, in place of the key's own field.
	Deferred map[string]json.RawMessage `yaml:",omitempty"`

	// Origin is the node whose Go code the spec keeps. Only [Tree.NodeSpecs] sets it, and it is never written out.
	Origin Origin `json:"-" yaml:"-"`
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
	if traits.takes("from") {
		d.from = s.From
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

// toSpec returns a node and its descendants as data.
func (d *def) toSpec() *Spec {
	if d.writing != nil && d.writing.node == d {
		return d.writing.toSpec()
	}
	s := d.ownSpec()
	for _, child := range d.children {
		d.addChildSpec(s, child.toSpec())
	}
	return s
}

// addChildSpec adds a child to the node's own spec, under "child" or "children".
func (d *def) addChildSpec(own, child *Spec) {
	if d.isDecorator() {
		own.Child = child
	} else {
		own.Children = append(own.Children, child)
	}
}

// specType is the node's type as data names it. A registry may have a custom type under another name than its Rule's.
func (d *def) specType() string {
	if d.spec != nil && d.kind == kindCustom {
		return d.spec.Type
	}
	return d.typeName()
}

// ownSpec returns a node as data, without its children. It leaves out thresholds that have their defaults.
func (d *def) ownSpec() *Spec {
	s := &Spec{
		Type:      d.specType(),
		Name:      d.name,
		Duration:  d.duration,
		Times:     d.times,
		HaltFirst: d.haltFirst,
		P:         d.p,
		From:      d.from,
		Ports:     cloneValues(d.ports),
		Params:    cloneValues(d.params()),
	}
	traits := d.kind.traits()
	if traits.takes("succeed") && d.succeed != All {
		s.Succeed = new(d.succeed)
	}
	if traits.takes("fail") && d.fail != defaultFail {
		s.Fail = new(d.fail)
	}
	if d.weights != nil {
		// Marshal cannot fail, as the weights are finite.
		list, _ := json.Marshal(d.weights)
		s.Params = map[string]json.RawMessage{weightsKey: list}
	}
	if d.cleanup != nil {
		s.Cleanup = d.cleanup.name
	}
	if d.spec != nil {
		s.NoLint = slices.Clone(d.spec.NoLint)
	}
	return s
}
