package engine

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"maps"
	"math"
	"slices"
)

// outline is all that matching needs to know of a tree: its nodes, depth first, without their code.
// A movable snapshot stores it.
type outline struct{ nodes []outlineNode }

type outlineNode struct {
	nodeType
	name   string
	values uint32 // a hash of its times, counts, ports and other settings
	listed bool   // its children are under "children", which shows in their paths

	// These follow from the fields above, and are not stored.
	parent   int32
	children []int32
	shape    uint64 // a hash of the types and names at and below it
	content  uint64 // the same, with the values
}

// nodeType is what two nodes must share to be matched at all.
type nodeType struct {
	kind       kind
	customType string
	code       string // the name that chooses the user's code: a leaf's, a custom node's or a cleanup's
}

func (d *def) nodeType() nodeType {
	t := nodeType{kind: d.kind, customType: d.customType}
	switch {
	case d.cleanup != nil:
		t.code = d.cleanup.name
	case d.kind == kindCustom || d.kind.traits().requires("name"):
		t.code = d.name
	}
	return t
}

// hashValues covers what a fingerprint does, and the ports that it leaves out.
func (d *def) hashValues() uint32 {
	hash := fnv.New32a()
	d.writeFingerprint(hash)
	ports := d.ports
	if d.kind == kindCustom {
		ports = d.params()
	}
	for _, name := range slices.Sorted(maps.Keys(ports)) {
		_, _ = fmt.Fprintf(hash, "%x,%x;", name, []byte(ports[name]))
	}
	return hash.Sum32()
}

func (t *Tree[C]) computeOutline() *outline {
	o := &outline{nodes: make([]outlineNode, len(t.nodes))}
	for i := range t.nodes {
		n := &t.nodes[i]
		o.nodes[i] = outlineNode{
			nodeType: n.def.nodeType(),
			name:     n.def.name,
			values:   n.def.hashValues(),
			listed:   !n.def.isDecorator(),
			parent:   n.parent,
			children: n.children,
		}
	}
	o.hashSubtrees()
	return o
}

// hashSubtrees fills in each node's shape and content, children first.
func (o *outline) hashSubtrees() {
	for i := range slices.Backward(o.nodes) {
		n := &o.nodes[i]
		shape := fnv.New64a()
		content := fnv.New64a()
		_, _ = fmt.Fprintf(shape, "%d,%x,%x,%x;", n.kind, n.customType, n.code, n.name)
		_, _ = fmt.Fprintf(content, "%x;", n.values)
		for _, child := range n.children {
			_, _ = fmt.Fprintf(shape, "%x;", o.nodes[child].shape)
			_, _ = fmt.Fprintf(content, "%x;", o.nodes[child].content)
		}
		n.shape = shape.Sum64()
		n.content = content.Sum64()
	}
}

func (o *outline) equals(other *outline) bool {
	return slices.EqualFunc(o.nodes, other.nodes, func(a, b outlineNode) bool {
		return a.nodeType == b.nodeType && a.name == b.name && a.values == b.values && a.parent == b.parent
	})
}

// rolls reports whether some node may draw from the generator.
func (o *outline) rolls() bool {
	return slices.ContainsFunc(o.nodes, func(n outlineNode) bool { return n.kind.traits().rolls })
}

// end returns the index that follows a node's last descendant.
func (o *outline) end(i int32) int32 {
	for len(o.nodes[i].children) > 0 {
		children := o.nodes[i].children
		i = children[len(children)-1]
	}
	return i + 1
}

// appendTo appends the outline as a movable snapshot stores it.
func (o *outline) appendTo(out []byte) []byte {
	for i := range o.nodes {
		n := &o.nodes[i]
		for _, text := range []string{n.kind.traits().name, n.customType, n.code, n.name} {
			out = binary.AppendUvarint(out, uint64(len(text)))
			out = append(out, text...)
		}
		out = binary.AppendUvarint(out, uint64(n.values))
		out = appendBool(out, n.listed)
		out = binary.AppendUvarint(out, uint64(len(n.children)))
	}
	return out
}

// readNode reads a node and its descendants into the outline, and returns the node's index.
func (o *outline) readNode(in *byteReader, parent int32, depth int) int32 {
	n := outlineNode{parent: parent}
	n.kind = readKind(in)
	n.customType = readText(in)
	n.code = readText(in)
	n.name = readText(in)
	n.values = uint32(in.uvarintUpTo(math.MaxUint32))
	n.listed = in.uvarintUpTo(1) == 1
	children := in.uvarintUpTo(n.kind.traits().children.most())
	in.require(children == 1 || n.kind.traits().children != oneChild)
	in.require(depth <= MaxDepth && len(o.nodes) < MaxNodes)

	i := int32(len(o.nodes))
	o.nodes = append(o.nodes, n)
	for range children {
		if in.bad {
			break
		}
		child := o.readNode(in, i, depth+1)
		o.nodes[i].children = append(o.nodes[i].children, child)
	}
	return i
}

func appendBool(out []byte, value bool) []byte {
	if value {
		return append(out, 1)
	}
	return append(out, 0)
}

// readKind reads a kind by its name, since its number may change between releases. The custom kind's name is empty.
func readKind(in *byteReader) kind {
	name := readText(in)
	row := slices.IndexFunc(kinds[:], func(t traits) bool { return t.name == name })
	in.require(row >= 0 && kind(row) != kindSubtree)
	return kind(max(row, 0))
}

func readText(in *byteReader) string { return string(in.bytes(in.uvarintUpTo(math.MaxInt32))) }

// most returns the greatest number of children that the arity allows.
func (a arity) most() uint64 {
	switch a {
	case noChildren:
		return 0
	case oneChild:
		return 1
	default:
		return MaxNodes
	}
}

// skeleton returns a definition with the types and names at and below a node, and no code.
// Its tree cannot be ticked. It can read the snapshots of the outlined tree.
func (o *outline) skeleton(i int32) *def {
	n := &o.nodes[i]
	d := &def{kind: n.kind, customType: n.customType, name: n.name, size: 1}
	d.times = Forever // so that any saved count is in range
	if n.listed {
		d.spec = &Spec{Children: make([]*Spec, len(n.children))} // for isDecorator
	}
	for _, child := range n.children {
		below := o.skeleton(child)
		d.children = append(d.children, below)
		d.size += below.size
	}
	return d
}
