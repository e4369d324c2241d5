package native

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// portChange gives one port of a leaf another value.
type portChange struct {
	name     string
	from, to json.RawMessage
}

// portMistakes changes each port of a leaf.
func (p *program[C]) portMistakes(node int) []shape.Mistake {
	ports := p.changeablePorts(node)
	var mistakes []shape.Mistake
	for _, name := range slices.Sorted(maps.Keys(ports)) {
		if p.shape.Nodes[node].HasCode && !isScalar(ports[name]) {
			continue // the code would refuse a text in place of a list or a map
		}
		change := portChange{name: name, from: ports[name], to: otherValue(ports[name])}
		from := source.Brief(literalOf(change.from))
		to := source.Brief(literalOf(change.to))
		mistakes = append(mistakes, shape.Mistake{
			Change:   fmt.Sprintf("change %s from %s to %s", name, from, to),
			EditTree: func(nodes []int) *shape.Tree { return p.withPort(nodes, change) },
		})
	}
	return mistakes
}

// changeablePorts returns a leaf's ports, or its own keys if it has a custom type.
// It returns nil if the leaf has Go code that cannot be built again.
func (p *program[C]) changeablePorts(node int) map[string]json.RawMessage {
	spec := p.specs[node]
	custom := p.customLeafSpec(node)
	_, hasFactory := p.code.Registry.Leaves[spec.Name]
	switch {
	case custom != nil:
		return custom.Params
	case !p.shape.Nodes[node].HasCode || hasFactory || p.code.Registry.Placeholder != nil:
		return spec.Ports
	default:
		return nil
	}
}

// customLeafSpec returns the data from which one of the registry's types builds a leaf, or nil if that is not known.
func (p *program[C]) customLeafSpec(node int) *engine.Spec {
	n := &p.shape.Nodes[node]
	info := p.tree.Node(node)
	written := info.Source
	if !n.IsLeaf() || !n.HasCode || written == nil || p.code.Registry.Types[written.Type] == nil {
		return nil
	}
	spec := &engine.Spec{Type: written.Type, Name: written.Name, Params: maps.Clone(written.Params)}
	if info.Custom { // only such a node keeps its keys with a subtree's ports filled in
		spec.Params = maps.Clone(p.specs[node].Params)
	}
	for _, value := range spec.Params {
		if portReferenceInJSON.Match(value) {
			return nil
		}
	}
	return spec
}

var portReferenceInJSON = regexp.MustCompile(`"\{[^{}]+\}"`)

func isScalar(value json.RawMessage) bool { return value[0] != '[' && value[0] != '{' }

// otherValue is otherLiteral in JSON. A string stays a string.
func otherValue(value json.RawMessage) json.RawMessage {
	literal := otherLiteral(literalOf(value))
	if value[0] != '"' && json.Valid([]byte(literal)) {
		return json.RawMessage(literal)
	}
	quoted, _ := json.Marshal(literal) // a string cannot fail
	return quoted
}

// oppositeFlags has the other words that Go code reads as bools.
var oppositeFlags = map[string]string{"yes": "no", "no": "yes", "on": "off", "off": "on"}

// otherLiteral is the opposite of a bool, the next whole number, double any other number or a duration,
// or a longer text. A number that is too large to have a next one is halved.
func otherLiteral(literal string) string {
	value := shape.ByLook(literal)
	duration, _ := time.ParseDuration(literal) // it is 0 for anything else
	switch {
	case value.Type == expr.Bool:
		return expr.OfBool(value.Num == 0).String()
	case oppositeFlags[strings.ToLower(literal)] != "":
		return oppositeFlags[strings.ToLower(literal)]
	case duration > 0:
		return (2 * duration).String()
	case value.Type == expr.String:
		return literal + "_changed"
	case shape.IsInexact(value):
		return expr.OfNumber(value.Num / 2).String()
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
		value, has := p.changeablePorts(node)[change.name]
		if !has || literalOf(value) != literalOf(change.from) {
			continue
		}
		n.Ports = slices.Clone(n.Ports)
		if port := n.Port(change.name); port != nil {
			port.Value = literalOf(change.to)
		}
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
		custom := p.customLeafSpec(node)
		if custom == nil {
			specs[node].Ports[change.name] = change.to
			continue
		}
		custom.Params[change.name] = change.to
		*specs[node] = *custom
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
