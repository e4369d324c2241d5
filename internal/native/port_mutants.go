package native

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// portChange gives one port of a leaf another value.
type portChange struct {
	from shape.Port
	to   string
	json json.RawMessage // the new value, for Go code to read
}

// portMistakes changes each port of a leaf.
func (p *program[C]) portMistakes(node int) []shape.Mistake {
	n := &p.shape.Nodes[node]
	ports := p.changeablePorts(node)
	var mistakes []shape.Mistake
	for _, name := range slices.Sorted(maps.Keys(ports)) {
		if n.HasCode && !isScalar(ports[name]) { // the code would refuse a text in place of a list or a map
			continue
		}
		change := newPortChange(*n.Port(name), ports[name])
		const text = "change %s from %s to %s"
		mistakes = append(mistakes, shape.Mistake{
			Change:   fmt.Sprintf(text, name, source.Brief(change.from.Value), source.Brief(change.to)),
			EditTree: func(nodes []int) *shape.Tree { return p.withPort(nodes, change) },
		})
	}
	return mistakes
}

// changeablePorts returns a leaf's ports, or a custom leaf's own keys, unless its code cannot be built again.
func (p *program[C]) changeablePorts(node int) map[string]json.RawMessage {
	n := &p.shape.Nodes[node]
	spec := p.specs[node]
	_, hasFactory := p.code.Registry.Leaves[spec.Name]
	switch {
	case p.isWrittenCustomLeaf(node):
		return spec.Params
	case !n.HasCode || hasFactory || p.code.Registry.Placeholder != nil:
		return spec.Ports
	default:
		return nil
	}
}

// isWrittenCustomLeaf reports whether a node is a custom leaf that one of the registry's types has built from data.
func (p *program[C]) isWrittenCustomLeaf(node int) bool {
	info := p.tree.Node(node)
	isLeaf := p.shape.Nodes[node].IsLeaf()
	return isLeaf && info.Custom && info.Source != nil && p.code.Registry.Types[info.Source.Type] != nil
}

func isScalar(value json.RawMessage) bool { return value[0] != '[' && value[0] != '{' }

// newPortChange picks the new value. It stays a string in JSON if it was written as one.
func newPortChange(from shape.Port, written json.RawMessage) portChange {
	change := portChange{from: from, to: otherLiteral(from.Value)}
	change.json = json.RawMessage(change.to)
	if written[0] == '"' || !json.Valid(change.json) {
		change.json, _ = json.Marshal(change.to) // a string cannot fail
	}
	return change
}

// otherLiteral is the opposite of a bool, the next whole number, double any other number or a duration,
// or a longer text.
func otherLiteral(literal string) string {
	value := shape.ByLook(literal)
	duration, _ := time.ParseDuration(literal) // it is 0 for anything else
	switch {
	case value.Type == expr.Bool:
		return expr.OfBool(value.Num == 0).String()
	case duration > 0:
		return (2 * duration).String()
	case value.Type == expr.String:
		return literal + "_changed"
	case value.Num == math.Trunc(value.Num):
		return expr.OfNumber(value.Num + 1).String()
	default:
		return expr.OfNumber(value.Num * 2).String()
	}
}

// withPort returns a copy of the tree with a change, at those of some nodes that have the port's old value.
// It returns nil if their Go code refuses the new one.
func (p *program[C]) withPort(nodes []int, change portChange) *shape.Tree {
	changed := *p.shape
	changed.Nodes = slices.Clone(changed.Nodes)
	var withCode []int
	for _, node := range nodes {
		n := &changed.Nodes[node]
		at := slices.Index(n.Ports, change.from)
		if at < 0 {
			continue
		}
		n.Ports = slices.Clone(n.Ports)
		n.Ports[at] = shape.Port{Name: change.from.Name, Value: change.to}
		if n.HasCode {
			withCode = append(withCode, node)
		}
	}
	if len(withCode) == 0 {
		return &changed
	}
	rebuilt := *p
	rebuilt.shape = &changed
	rebuilt.tree = p.rebuildLeaves(withCode, change)
	if rebuilt.tree == nil {
		return nil
	}
	changed.Program = &rebuilt
	return &changed
}

// rebuildLeaves has the user's code make some leaves again. It returns nil unless each is still one node.
func (p *program[C]) rebuildLeaves(leaves []int, change portChange) *engine.Tree[C] {
	specs := p.tree.NodeSpecs()
	for _, node := range leaves {
		spec := specs[node]
		if !p.isWrittenCustomLeaf(node) {
			spec.Ports[change.from.Name] = change.json
			continue
		}
		written := p.tree.Node(node).Source
		*spec = engine.Spec{Type: written.Type, Name: written.Name, Params: maps.Clone(spec.Params)}
		spec.Params[change.from.Name] = change.json
	}
	var tree *engine.Tree[C]
	err := catchingPanic(func() (err error) {
		tree, err = p.code.Registry.Build(specs[0])
		return err
	})
	if err != nil || tree.Len() != p.tree.Len() {
		return nil
	}
	return tree
}
