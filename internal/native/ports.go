package native

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

const portsKey = "ports"

// addPorts shows a spec's Ports or Params, in the order of their names. A string loses its quotes.
func addPorts(n *shape.Node, ports map[string]json.RawMessage) {
	for _, name := range slices.Sorted(maps.Keys(ports)) {
		port := shape.Port{Name: name, Value: string(ports[name])}
		_ = json.Unmarshal(ports[name], &port.Value) // any other value stays as JSON
		n.Ports = append(n.Ports, port)
	}
}

var portReference = regexp.MustCompile(`^\{[^{}]+\}$`)

// refusedPortName matches the engine's reason for refusing a "{name}" that no port has replaced.
var refusedPortName = regexp.MustCompile(`got "\{[^{}]+\}"$`)

// namesPort reports whether a value, which may be nil, has a "{name}" anywhere in it.
func namesPort(v *doc.Value) bool {
	if v == nil {
		return false
	}
	inField := func(field doc.Field) bool { return namesPort(field.Value) }
	return portReference.MatchString(v.Text) ||
		slices.ContainsFunc(v.Items, namesPort) ||
		slices.ContainsFunc(v.Fields, inField)
}

// portMistakes changes each port of a leaf that has no Go code, where only scripts, checks and goldens can read it.
func (p *program[C]) portMistakes(node int) []shape.Mistake {
	n := &p.shape.Nodes[node]
	if n.HasCode {
		return nil
	}
	var mistakes []shape.Mistake
	for _, name := range slices.Sorted(maps.Keys(p.specs[node].Ports)) {
		from := *n.Port(name)
		to := otherLiteral(from.Value)
		mistakes = append(mistakes, shape.Mistake{
			Change:   fmt.Sprintf("change %s from %s to %s", name, source.Brief(from.Value), source.Brief(to)),
			EditTree: func(nodes []int) *shape.Tree { return withPort(p.shape, nodes, from, to) },
		})
	}
	return mistakes
}

// otherLiteral is the opposite of a bool, the next whole number, double any other number, or a longer text.
func otherLiteral(literal string) string {
	value := shape.ByLook(literal)
	switch {
	case value.Type == expr.Bool:
		return expr.OfBool(value.Num == 0).String()
	case value.Type == expr.String:
		return literal + "_changed"
	case value.Num == math.Trunc(value.Num):
		return expr.OfNumber(value.Num + 1).String()
	default:
		return expr.OfNumber(value.Num * 2).String()
	}
}

// withPort returns a copy of a tree in which a port has another value, at those of some nodes that have it as it is.
func withPort(tree *shape.Tree, nodes []int, from shape.Port, to string) *shape.Tree {
	changed := *tree
	changed.Nodes = slices.Clone(tree.Nodes)
	for _, node := range nodes {
		n := &changed.Nodes[node]
		if at := slices.Index(n.Ports, from); at >= 0 {
			n.Ports = slices.Clone(n.Ports)
			n.Ports[at] = shape.Port{Name: from.Name, Value: to}
		}
	}
	return &changed
}
