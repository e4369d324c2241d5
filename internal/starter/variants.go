package starter

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/shape"
)

// variant is a script name for some of the conditions of one ID.
type variant struct {
	scriptName string
	words      string // for its variable's name
	ports      int    // how many it names
	means      []int  // the nodes that it matches
}

// addConditions gives the conditions of one ID a variable or, if ports or names tell them apart, one for each variant.
func (w *world) addConditions(id string, nodes []int) {
	const mostToCompare = 200
	variants := []variant{{scriptName: id, words: id, means: nodes}}
	if len(nodes) > 1 && len(nodes) <= mostToCompare {
		variants = w.variantsOf(id, nodes)
	}
	for _, v := range variants {
		w.addCondition(v.scriptName, v.words, v.means[0])
	}
}

func (w *world) variantsOf(id string, nodes []int) []variant {
	ports := w.differingPorts(nodes)
	var variants []variant
	for _, node := range nodes {
		v := w.variantOf(id, node, ports, nodes)
		isSame := func(other variant) bool { return other.ports == v.ports && slices.Equal(other.means, v.means) }
		if !slices.ContainsFunc(variants, isSame) {
			variants = append(variants, v)
		}
	}
	if slices.ContainsFunc(nodes, func(node int) bool { return !hasOneBest(variants, node) }) {
		return []variant{{scriptName: id, words: id, means: nodes}}
	}
	return variants
}

// variantOf names a leaf by those of some ports that it has or, if the leaves' ports do not differ, by its own name.
func (w *world) variantOf(id string, node int, ports []string, nodes []int) variant {
	n := &w.tree.Nodes[node]
	filter := shape.PortFilter{Name: id, Ports: map[string]string{}}
	words := []string{id}
	for _, name := range ports {
		if port := n.Port(name); port != nil {
			filter.Ports[name] = port.Value
			words = append(words, port.Value)
		}
	}
	if len(filter.Ports) > 0 {
		means, _ := w.tree.Named(filter.String()) // a value that a filter cannot quote means no node
		return variant{filter.String(), strings.Join(words, " "), len(filter.Ports), means}
	}
	if len(ports) > 0 {
		return variant{scriptName: id, words: id, means: nodes}
	}
	alias := w.ownAlias(node, nodes)
	hasOtherAlias := func(other int) bool { return w.ownAlias(other, nodes) != alias }
	means := slices.DeleteFunc(slices.Clone(nodes), hasOtherAlias)
	return variant{scriptName: cmp.Or(alias, id), words: cmp.Or(alias, id), means: means}
}

// ownAlias is a leaf's alias, or "" if any node outside a group has it too.
func (w *world) ownAlias(node int, group []int) string {
	alias := w.tree.Nodes[node].Alias
	named, _ := w.tree.Named(alias)
	if slices.ContainsFunc(named, func(other int) bool { return !slices.Contains(group, other) }) {
		return ""
	}
	return alias
}

// hasOneBest reports whether, of the variants that mean a node, one names more ports than all the others.
func hasOneBest(variants []variant, node int) bool {
	byPorts := map[int]int{}
	for _, v := range variants {
		if len(v.means) == 0 {
			return false
		}
		if slices.Contains(v.means, node) {
			byPorts[v.ports]++
		}
	}
	return len(byPorts) > 0 && byPorts[slices.Max(slices.Collect(maps.Keys(byPorts)))] == 1
}

// differingPorts lists the ports that some leaves do not all have with one value.
func (w *world) differingPorts(nodes []int) []string {
	differing := map[string]bool{}
	for _, node := range nodes {
		for _, port := range w.tree.Nodes[node].Ports {
			differs := func(other int) bool {
				others := w.tree.Nodes[other].Port(port.Name)
				return others == nil || others.Value != port.Value
			}
			if slices.ContainsFunc(nodes, differs) {
				differing[port.Name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(differing))
}
