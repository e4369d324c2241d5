package shape

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearse/rehearse/internal/source"
)

// Nth returns a node's place among its siblings.
func (t *Tree) Nth(i int) int {
	nth, _ := slices.BinarySearch(t.Nodes[t.Nodes[i].Parent].Children, i)
	return nth
}

// Named returns every node that has the name, or the one node at the path.
func (t *Tree) Named(name string) ([]int, error) {
	if nodes := t.byName[name]; nodes != nil && name != "$" {
		return nodes, nil
	}
	if strings.HasPrefix(name, "$") && t.NamesOnly {
		return nil, nil
	}
	if strings.HasPrefix(name, "$") {
		return t.follow(name)
	}
	// A type, unlike a name, may be spelt in any way.
	if nodes := t.byType[source.Fold(name)]; nodes != nil {
		return nodes, nil
	}
	const mostToCompare = 2000
	hint := ""
	if len(t.byName) <= mostToCompare {
		hint = source.Suggest(name, slices.Sorted(maps.Keys(t.byName)))
	}
	return nil, fmt.Errorf("no node '%s'%s", source.Printable(name), hint)
}

// Find is what a question means by a name: every leaf that has it or, if no
// leaf has, every inner node. A node's type stands in only if nothing is so named.
func (t *Tree) Find(name string) ([]int, error) {
	nodes, err := t.Named(name)
	for _, prefer := range []func(*Node) bool{
		func(n *Node) bool { return n.Name == name || n.ID == name },
		func(n *Node) bool { return len(n.Children) == 0 },
	} {
		if some := slices.DeleteFunc(slices.Clone(nodes), func(i int) bool { return !prefer(&t.Nodes[i]) }); len(some) > 0 {
			nodes = some
		}
	}
	return nodes, err
}

// Handle is the shortest text that Find takes to mean just this node.
func (t *Tree) Handle(i int) string {
	if nodes, _ := t.Find(t.Nodes[i].Label); len(nodes) == 1 && nodes[0] == i {
		return t.Nodes[i].Label
	}
	return t.Path(i)
}

var pathStep = regexp.MustCompile(`^\.child(?:ren\[(\d{1,9})\])?`)

func (t *Tree) follow(path string) ([]int, error) {
	at := 0
	for rest := path[1:]; rest != ""; {
		step := pathStep.FindStringSubmatch(rest)
		if step == nil {
			return nil, fmt.Errorf("'%s' is not a path: write $, then .children[i] or .child for each level", source.Printable(path))
		}
		nth, _ := strconv.Atoi(step[1])
		children := t.Nodes[at].Children
		switch {
		case len(children) == 0:
			return nil, fmt.Errorf("no node at %s: %s has no children", path, t.Title(at))
		case nth >= len(children) || step[1] == "" && len(children) > 1:
			return nil, fmt.Errorf("no node at %s: the last child of %s is %s", path, t.Title(at), t.Path(children[len(children)-1]))
		}
		at, rest = children[nth], rest[len(step[0]):]
	}
	return []int{at}, nil
}

// Contains reports whether a node, or any below it, passes a test.
func (t *Tree) Contains(i int, test func(*Node) bool) bool {
	for below := i; below < t.Nodes[i].End; below++ {
		if test(&t.Nodes[below]) {
			return true
		}
	}
	return false
}
