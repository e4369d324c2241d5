package shape

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/source"
)

// Named returns every node that has the name or that a [PortFilter] means, or the one node at the path.
// In a tree that has only names, a path gives no node and no error.
func (t *Tree) Named(name string) ([]int, error) {
	if filter, is := ParsePortFilter(name); is && t.byName[name] == nil && !strings.HasPrefix(name, rootPath) {
		return t.Filtered(filter)
	}
	return t.plainlyNamed(name)
}

func (t *Tree) plainlyNamed(name string) ([]int, error) {
	if nodes := t.byName[name]; nodes != nil && name != rootPath {
		return nodes, nil
	}
	if strings.HasPrefix(name, rootPath) {
		if t.NamesOnly {
			return nil, nil
		}
		node, err := t.nodeAt(name)
		if err != nil {
			return nil, err
		}
		return []int{node}, nil
	}
	// A type, unlike a name, may be spelt in any way.
	if nodes := t.byType[source.Fold(name)]; nodes != nil {
		return nodes, nil
	}
	return nil, fmt.Errorf("no node '%s'%s", source.Printable(name), t.suggestName(name))
}

// suggestName returns a "did you mean" hint, or "" if the tree has too many names to compare.
func (t *Tree) suggestName(name string) string {
	return source.Suggest(name, t.namesToCompare())
}

func (t *Tree) namesToCompare() []string {
	const mostToCompare = 2000
	if len(t.byName) > mostToCompare {
		return nil
	}
	return slices.Sorted(maps.Keys(t.byName))
}

// HasNameNear reports whether a node has a name, or one that it may be a slip for. A port filter goes by its name.
func (t *Tree) HasNameNear(name string) bool {
	if filter, is := ParsePortFilter(name); is {
		name = filter.Name
	}
	return t.byName[name] != nil || source.IsNearAny(name, t.namesToCompare())
}

// Find returns the nodes that a user means by a name. Of those that Named returns, it prefers
// nodes that have the name to nodes that only have it as their type, and then leaves to inner nodes.
func (t *Tree) Find(name string) ([]int, error) {
	nodes, err := t.Named(name)
	nodes = t.prefer(nodes, func(n *Node) bool { return n.Name == name || n.ID == name })
	nodes = t.prefer(nodes, func(n *Node) bool { return len(n.Children) == 0 })
	return nodes, err
}

// prefer returns the nodes that pass a test, or all of them if none does.
func (t *Tree) prefer(nodes []int, test func(*Node) bool) []int {
	fails := func(i int) bool { return !test(&t.Nodes[i]) }
	passed := slices.DeleteFunc(slices.Clone(nodes), fails)
	if len(passed) == 0 {
		return nodes
	}
	return passed
}

// Handle returns text for which Find gives just this node: its label if that will do, and its path otherwise.
func (t *Tree) Handle(i int) string {
	label := t.Nodes[i].Label
	nodes, _ := t.Find(label)
	if len(nodes) == 1 && nodes[0] == i {
		return label
	}
	return t.Path(i)
}
