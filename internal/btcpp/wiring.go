package btcpp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
)

// Wiring is part of shape.Wired. It leaves out a SubTree's ID and ports, as they show in the nodes below it.
func (p *program) Wiring() []string {
	entries := p.entryTexts()
	texts := make([]string, len(p.nodes))
	for i := range p.nodes {
		n := &p.nodes[i]
		var parts []string
		if n.nodeType != subTreeType {
			parts = p.portTexts(i)
		}
		if n.nodeType != subTreeType && len(n.children) > 0 { // two types may have one stand-in
			parts = append(parts, p.shape.Nodes[i].Type)
		}
		for _, c := range p.shape.Nodes[i].Code {
			parts = append(parts, fmt.Sprintf("%s=%q", c.Attribute, c.Text))
		}
		for _, c := range n.scripts() {
			// A Code's Text has lost the spaces in its texts.
			parts = append(parts, fmt.Sprintf("%q", c.attribute.value))
		}
		if p.hasBlackboard() {
			parts = append(parts, p.keyTexts(i, entries)...)
		}
		texts[i] = fmt.Sprintf("%v %t %v %q %T %s", p.dialect, p.exactlyOnce, p.enums, n.name, n.rule, parts)
	}
	return texts
}

// portTexts writes a key as "{}", since keyTexts says where it leads.
func (p *program) portTexts(i int) (texts []string) {
	for nth, port := range p.shape.Nodes[i].Ports {
		value := port.Value
		if p.leafKeyOf(p.uses[i].ports[nth]) != "" {
			value = "{}" + port.Unset() + port.Given
		}
		texts = append(texts, fmt.Sprintf("%s=%q", port.Name, value))
	}
	slices.Sort(texts)
	for _, port := range p.nodes[i].ports { // without a blackboard, this is where a SubTree's ports show
		texts = append(texts, fmt.Sprintf("%v %q %q", port.number, port.text, port.variable))
	}
	for _, port := range p.shape.Nodes[i].ImpliedKeys {
		texts = append(texts, port.Name+port.Unset())
	}
	return append(texts, fmt.Sprintf("%q", p.shape.Nodes[i].Defaults))
}

func (p *program) keyTexts(i int, entries map[int]string) (texts []string) {
	in := inspection{program: p}
	for _, m := range slices.Concat(in.portMentions(i, &keySurvey{literals: map[string]bool{}}), in.scriptMentions(i)) {
		slot, _ := p.layout.FirstSlot(p.nodes[i].place(m.key))
		texts = append(texts, fmt.Sprintf("%q", entries[slot]))
	}
	if p.shape.Blackboard.ComputesKeys { // any key may lead anywhere, so all the way up counts
		for above := i; above >= 0; above = p.nodes[above].parent {
			texts = append(texts, fmt.Sprintf("%q", p.shape.Nodes[above].Ports))
		}
	}
	return texts
}

// entryTexts has, by slot, each entry's lasting name and what the load does to it: its type, and a SubTree's literal.
func (p *program) entryTexts() map[int]string {
	if !p.hasBlackboard() {
		return nil
	}
	loads := map[int][]string{}
	for _, step := range p.steps {
		if slot, ok := p.layout.FirstSlot(step.place); ok && step.action != readAtLoad {
			text := fmt.Sprint(step.action, step.typ)
			if step.action != declareKey {
				text += step.port.value
			}
			if !slices.Contains(loads[slot], text) {
				loads[slot] = append(loads[slot], text)
			}
		}
	}
	texts := map[int]string{}
	for slot, name := range lastingNames(p.layout.Places()) {
		texts[slot] = name + " " + strings.Join(loads[slot], " ")
	}
	return texts
}

// lastingNames names entries so that renaming a subtree changes nothing: an entry of the
// root board by its key, and a subtree's own by its key and its number among those of that key.
func lastingNames(places []blackboard.Place) []string {
	names := make([]string, len(places))
	counts := map[string]int{}
	for slot, place := range places {
		names[slot] = place.Key
		if place.Board != blackboard.Root {
			counts[place.Key]++
			names[slot] += fmt.Sprint("/", counts[place.Key])
		}
	}
	return names
}
