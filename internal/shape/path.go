package shape

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/rehearse/rehearse/internal/source"
)

// rootPath is the path of the root, and the start of every other path.
const rootPath = "$"

// Nth returns a node's place among its siblings, counted from 0.
func (t *Tree) Nth(i int) int {
	siblings := t.Nodes[t.Nodes[i].Parent].Children
	nth, _ := slices.BinarySearch(siblings, i)
	return nth
}

// Path returns a node's path, such as "$.children[1].child".
func (t *Tree) Path(i int) string { return string(t.appendPath(nil, i)) }

func (t *Tree) appendPath(out []byte, i int) []byte {
	parent := t.Nodes[i].Parent
	if parent < 0 {
		return append(out, rootPath...)
	}
	out = t.appendPath(out, parent)
	if t.Nodes[parent].Decorates {
		return append(out, ".child"...)
	}
	out = append(out, ".children["...)
	out = strconv.AppendInt(out, int64(t.Nth(i)), 10)
	return append(out, ']')
}

// pathStep matches ".child" or ".children[i]". Its group is i.
var pathStep = regexp.MustCompile(`^\.child(?:ren\[(\d{1,9})\])?`)

// nodeAt returns the node at a path that begins with rootPath.
func (t *Tree) nodeAt(path string) (int, error) {
	node := 0
	rest := path[len(rootPath):]
	for rest != "" {
		match := pathStep.FindStringSubmatch(rest)
		if match == nil {
			const advice = "write $, then .children[i] or .child for each level"
			return 0, fmt.Errorf("'%s' is not a path: %s", source.Printable(path), advice)
		}
		step := match[0]
		index := match[1]

		children := t.Nodes[node].Children
		if len(children) == 0 {
			return 0, fmt.Errorf("no node at %s: %s has no children", path, t.Title(node))
		}
		nth, _ := strconv.Atoi(index) // 0 for ".child"
		ambiguous := index == "" && len(children) > 1
		if ambiguous || nth >= len(children) {
			last := children[len(children)-1]
			return 0, fmt.Errorf("no node at %s: the last child of %s is %s", path, t.Title(node), t.Path(last))
		}
		node = children[nth]
		rest = rest[len(step):]
	}
	return node, nil
}
