package btcpp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// The mistakes here are made only in a file with a version, so that other files keep their scores.

// codeMistakes drops or inverts each of a node's conditions.
func (p *program) codeMistakes(n *node) (mistakes []shape.Mistake) {
	for h := range hook(len(bypasses)) {
		if !n.attached.has(h) {
			continue
		}
		mistakes = append(mistakes,
			shape.Mistake{Change: "drop its " + hookNames[h], Edit: p.editHook(h, func(*code) *code { return nil })},
			shape.Mistake{Change: "invert its " + hookNames[h], Edit: p.editHook(h, inverted)},
		)
	}
	// Dropping the condition in a port is the same as dropping its node.
	for nth, port := range n.ports {
		if port.content == condition && port.code != nil && !n.isOverridden {
			edit := p.edit(func(n *node) { n.ports[nth].code = inverted(n.ports[nth].code) })
			mistakes = append(mistakes, shape.Mistake{Change: "invert its " + port.name, Edit: edit})
		}
	}
	return mistakes
}

func inverted(c *code) *code {
	changed := *c
	changed.inverted = true
	return &changed
}

func (p *program) editHook(h hook, change func(*code) *code) shape.Edit {
	return p.edit(func(n *node) {
		scripts := *n.attached
		scripts[h] = change(scripts[h])
		n.attached = &scripts
	})
}

// portMistakes changes each literal port that is no setting of the node's rule, and no key or script.
func (p *program) portMistakes(i int) (mistakes []shape.Mistake) {
	shown := &p.shape.Nodes[i]
	for nth, port := range shown.Ports {
		if !p.isPlainLiteral(i, port) {
			continue
		}
		to := p.otherLiteral(shown, port)
		mistakes = append(mistakes, shape.Mistake{
			Change:   fmt.Sprintf(`change %s from "%s" to "%s"`, port.Name, source.Brief(port.Value), source.Brief(to)),
			EditTree: func(nodes []int) *shape.Tree { return p.withPort(nodes, nth, to) },
		})
	}
	return mistakes
}

func (p *program) isPlainLiteral(i int, shown shape.Port) bool {
	n := &p.nodes[i]
	if nth := slices.Index(n.portNames(), shown.Name); nth >= 0 {
		own := &n.ports[nth]
		_, isQueue := n.rule.(queueLoop)
		isValue := own.typ == stringType || own.typ == blackboard.Open && !isQueue
		return own.isLiteral() && own.content == input && isValue
	}
	if n.nodeType == subTreeType {
		return slices.ContainsFunc(p.steps, func(s loadStep) bool { return s.givesLiteral(i, shown.Name) })
	}
	return n.isScripted() && shown.Variable == ""
}

func (s loadStep) givesLiteral(node int, port string) bool {
	return s.node == node && s.port.name == port && (s.action == giveLiteral || s.action == shareLiteral)
}

// otherLiteral is the opposite of a bool, the next whole number, or double a real. For a text it
// is one that the port has on another node of the same ID or, if there is none, the text with more to it.
func (p *program) otherLiteral(n *shape.Node, port shape.Port) string {
	switch literal := blackboard.Literal(port.Value); {
	case strings.EqualFold(port.Value, "true"):
		return "false"
	case strings.EqualFold(port.Value, "false"):
		return "true"
	case literal.Tag().IsInteger() || literal.IsNumber() && literal.Number() == 0:
		return writeNumber(doubleType, literal.Number()+1)
	case literal.IsNumber():
		return asReal(writeNumber(doubleType, literal.Number()*2))
	}
	for i := range p.shape.Nodes {
		other := p.shape.Nodes[i].Port(port.Name)
		if other != nil && p.shape.Nodes[i].ID == n.ID && other.Value != port.Value && p.isPlainLiteral(i, *other) {
			return other.Value
		}
	}
	return port.Value + "x"
}

func asReal(number string) string {
	if strings.Contains(number, ".") {
		return number
	}
	return number + ".0"
}

// withPort returns a tree in which one port of some nodes has another literal.
func (p *program) withPort(nodes []int, nth int, to string) *shape.Tree {
	mutant := p.withShape()
	mutant.steps = slices.Clone(p.steps)
	for _, i := range nodes {
		shown := &mutant.shape.Nodes[i]
		shown.Ports = slices.Clone(shown.Ports)
		shown.Ports[nth].Value = to
		name := shown.Ports[nth].Name

		n := &mutant.nodes[i]
		if own := slices.Index(n.portNames(), name); own >= 0 {
			n.ports = slices.Clone(n.ports)
			n.ports[own].text = to
		}
		for s := range mutant.steps {
			if step := &mutant.steps[s]; step.givesLiteral(i, name) {
				step.port.value = to
				mutant.showGiven(i, step.place, to)
			}
		}
	}
	return mutant.shape
}

// showGiven tells the ports below a subtree of the literal that it now gives.
func (p *program) showGiven(subTree int, place blackboard.Place, literal string) {
	slot, _ := p.layout.FirstSlot(place)
	for i := subTree; i < p.shape.Nodes[subTree].End; i++ {
		shown := &p.shape.Nodes[i]
		shown.Ports = slices.Clone(shown.Ports)
		for nth := range shown.Ports {
			if port := &shown.Ports[nth]; port.Variable == p.variables[slot] && port.Given != "" {
				port.Given = literal
			}
		}
	}
}
