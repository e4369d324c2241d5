package native

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// A bare tree may be a subtree that has ports, as in "ms": "{windup}". It is then loaded through a use of it.

// assumedValues has a value for each built-in key that cannot hold text. Lint finds no fault with any of them.
var assumedValues = map[string]string{
	"ms":        "100",
	"times":     "2",
	"succeed":   "1",
	"fail":      "1",
	"p":         "0.5",
	"haltfirst": "false",
	"from":      "end",
	weightsKey:  "1",
}

// assumedTimeout is the 'ms' of a timeout, which must outlast the waits below it.
const assumedTimeout = "60000"

// assumedPorts has each port that a tree names, with the place that names it.
// The text is the value to assume, or "" if any value will do.
type assumedPorts map[string]*doc.Value

// add keeps the first value that is assumed for a port.
func (ports assumedPorts) add(name, value string, pos source.Pos) {
	if ports[name] == nil || ports[name].Text == "" {
		ports[name] = &doc.Value{Kind: doc.Scalar, Text: value, Pos: pos}
	}
}

// portFinder works out the ports of a tree and of its subtrees.
type portFinder struct {
	specs     *Specs
	ofSubtree map[string]assumedPorts
}

// visit adds the ports that a node and all below it name.
func (f portFinder) visit(spec *engine.Spec, ports assumedPorts) {
	var inner assumedPorts
	if isSubtree(spec) {
		inner = f.subtreePorts(spec.Name)
	}
	if spec.Ports == nil { // the subtree shares the ports of this tree
		for name, value := range inner {
			ports.add(name, value.Text, value.Pos)
		}
	}
	for _, field := range f.specs.from[spec].Fields {
		switch key := source.Fold(field.Key.Text); key {
		case "type", "name", "child", "children":
		case portsKey:
			ports.addHandedOn(field.Value, inner)
		default:
			ports.addAll(field.Value, assumedValue(spec, key))
		}
	}
	for _, child := range childrenOf(spec) {
		f.visit(child, ports)
	}
}

func (f portFinder) subtreePorts(name string) assumedPorts {
	if ports, known := f.ofSubtree[name]; known {
		return ports
	}
	ports := assumedPorts{}
	f.ofSubtree[name] = ports
	for _, sub := range f.specs.subtrees {
		if sub.name.Text == name {
			f.visit(sub.spec, ports)
		}
	}
	return ports
}

// addHandedOn adds the ports that a node's own 'ports' name. Inner is what its subtree, if it is one, needs of those.
func (ports assumedPorts) addHandedOn(given *doc.Value, inner assumedPorts) {
	for _, field := range given.Fields {
		value := ""
		if needed := inner[field.Key.Text]; needed != nil {
			value = needed.Text
		}
		ports.addAll(field.Value, value)
	}
}

// addAll adds each port that is named anywhere in v.
func (ports assumedPorts) addAll(v *doc.Value, value string) {
	if portReference.MatchString(v.Text) {
		ports.add(strings.Trim(v.Text, "{}"), value, v.Pos)
	}
	for _, item := range v.Items {
		ports.addAll(item, value)
	}
	for _, field := range v.Fields {
		ports.addAll(field.Value, value)
	}
}

// assumedValue returns the value to assume for a port that a node's key names, or "" if the key can hold text.
func assumedValue(spec *engine.Spec, foldedKey string) string {
	typ := source.Fold(spec.Type)
	_, isBuiltIn := foldedTypes[typ]
	switch {
	case !isBuiltIn || leafOf(spec).name != "":
		return ""
	case typ == "timeout" && foldedKey == "ms":
		return assumedTimeout
	default:
		return assumedValues[foldedKey]
	}
}

// assumePorts makes the root a use of the tree, if that cannot be built without ports, and warns of each value.
func (s *Specs) assumePorts(r format.Request, code Builder, loaded *format.Loaded) {
	named := assumedPorts{}
	portFinder{specs: s, ofSubtree: map[string]assumedPorts{}}.visit(s.Root, named)
	needsValue := func(v *doc.Value) bool { return v.Text != "" }
	if !slices.ContainsFunc(slices.Collect(maps.Values(named)), needsValue) {
		return
	}
	ports := doc.NewMap()
	for _, name := range slices.Sorted(maps.Keys(named)) {
		value := named[name]
		if !needsValue(value) && isPlain(code) {
			ports.Put(name, doc.String("{"+name+"}"))
			continue
		}
		if !needsValue(value) {
			value.Text = "1" // Go code can read it as a number, a duration or text
		}
		ports.Put(name, value)
		const text = "nothing gives this tree its port '%s', so it is taken to be %s"
		r.Warnings.Addf(value.Pos, text, source.Printable(name), value.Text)
	}

	pos := s.from[s.Root].Pos
	name := &doc.Value{Kind: doc.Scalar, Text: stem(r.Path), Quoted: true, Pos: pos}
	use := doc.NewMap().Put("type", doc.Word(subtreeType)).Put("name", name).Put(portsKey, ports)
	use.Pos = pos
	s.subtrees = append(s.subtrees, subtree{name: name, spec: s.Root})
	s.Root = s.Read(use)

	loaded.Root = use
	loaded.Options[0].Put(name.Text, doc.String(filepath.Base(r.Path)))
	loaded.Choices = append(loaded.Choices, "Check the 'ports' under 'tree': they stand in for those of a real use.")
	loaded.Guesswork = source.Errorf(pos, "a search must know the values of the tree's ports")
}

// stem is a file's name without its folder and extension.
func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// markAssumed sets Assumed in the nodes of a bare tree that name a port, and in the stand-ins for its subtrees.
func (s *Specs) markAssumed(tree *shape.Tree, subtrees *doc.Value) {
	standIns := map[string]bool{}
	for _, field := range subtrees.Fields {
		standIns[field.Key.Text] = field.Value.Kind == doc.Map
	}
	s.mark(tree, func(n *shape.Node, namesPort bool) bool { return namesPort || n.IsLeaf() && standIns[n.ID] })
}

// markUnfilled sets Assumed in the nodes that name a port and have an ignored one, which the engine does not fill in.
func (s *Specs) markUnfilled(tree *shape.Tree) {
	s.mark(tree, func(n *shape.Node, namesPort bool) bool { return namesPort && hasIgnoredPort(n) })
}

func hasIgnoredPort(n *shape.Node) bool {
	return slices.ContainsFunc(n.Ports, func(port shape.Port) bool { return port.Type == shape.Ignored })
}

// mark sets Assumed in some nodes. The ports of every use of a subtree are part of it, as such a node may get those.
func (s *Specs) mark(tree *shape.Tree, isMarked func(n *shape.Node, namesPort bool) bool) {
	named := map[source.Pos]string{}
	uses := sha256.New()
	seen := map[*engine.Spec]bool{}
	note := func(spec *engine.Spec) {
		written := s.from[spec]
		switch ports := written.Lookup(portsKey).Value; {
		case !isSubtree(spec):
			named[written.Pos] += keysThatNamePorts(written)
		case ports != nil:
			uses.Write([]byte(ports.Flow()))
		default:
			uses.Write([]byte("shares"))
		}
	}
	for _, sub := range s.subtrees {
		visit(sub.spec, nil, seen, note)
	}
	visit(s.Root, nil, seen, note)
	marked := 0 // the nth such node gets the nth use's ports
	for i := range tree.Nodes {
		n := &tree.Nodes[i]
		if isMarked(n, named[n.Pos] != "") {
			marked++
			n.Assumed = fmt.Sprintf("%s %d %x", named[n.Pos], marked, uses.Sum(nil))
		}
	}
}

// keysThatNamePorts writes those of a node's own keys, with their values.
func keysThatNamePorts(node *doc.Value) string {
	var texts []string
	for _, field := range node.Fields {
		key := source.Fold(field.Key.Text)
		if key != "child" && key != "children" && namesPort(field.Value) {
			texts = append(texts, key+"="+field.Value.Flow())
		}
	}
	slices.Sort(texts)
	return strings.Join(texts, " ")
}
