package replay

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/flightfile"
	"github.com/rehearse/rehearse/internal/scenariotext"
	"github.com/rehearse/rehearse/internal/source"
)

// The stand-ins for a custom node, in the order in which they are tried.
// The last always fits: it drops the children, and gives the node's own answers.
var (
	forOneChild = []string{"decorator", "invert", "succeed", "action"}
	forChildren = []string{"choice", "sequence", "selector", "reactiveSequence", "reactiveSelector", "action"}
)

// flightTree is a recording's tree, rewritten so that it needs no Go code.
type flightTree struct {
	*world
	// written has, for each node of the recording, its number in the file, or -1.
	written []int
	choices

	header   *flightfile.Header
	recorded []*doc.Value // by node
	waits    []int        // the nodes that were made by WaitFor
	count    int          // of the nodes that are written
}

// choices is what earlier tries have shown.
type choices struct {
	// standIns has what is left to try for each custom type. The first is in use.
	standIns map[string][]string
	// isWhole has the recorded nodes of built-in types that become actions too.
	isWhole map[int]bool
}

// newFlightTree adds to the choices.
func newFlightTree(name string, header *flightfile.Header, chosen choices) (*flightTree, error) {
	root, err := parseTree(header.Tree)
	if err != nil {
		return nil, fmt.Errorf("its tree is damaged: %w", err)
	}
	t := &flightTree{header: header, choices: chosen}
	if err := t.list(root); err != nil {
		return nil, err
	}
	t.nameTypes()
	t.renameConditions()
	types := doc.NewMap()
	t.rewrite(root, true)
	for _, typ := range slices.Sorted(maps.Keys(t.standIns)) {
		types.Put(typ, doc.Word(t.standIns[typ][0]))
	}
	t.world = newWorld(name, File{Path: name + ".yaml", Text: root.YAML()})
	if len(types.Fields) > 0 {
		const comment = "Stand-ins for your own node types. Each acts as its type did in this run."
		t.keys = append(t.keys, scenariotext.Key{Name: "types", Value: types, Comment: comment})
	}
	return t, nil
}

func parseTree(text []byte) (*doc.Value, error) {
	file, err := source.Decode("tree.json", text)
	if err != nil {
		return nil, err
	}
	var errs source.Errors
	root := doc.Parse(file, &errs)
	return root, errs.Err()
}

func childrenOf(node *doc.Value) []*doc.Value {
	if child := node.Lookup("child").Value; child != nil {
		return []*doc.Value{child}
	}
	return node.Lookup("children").Value.List()
}

func textOf(node *doc.Value, key string) string {
	if value := node.Lookup(key).Value; value != nil {
		return value.Text
	}
	return ""
}

// put replaces a key's value, or adds the key.
func put(entries *doc.Value, key string, value *doc.Value) {
	for i := range entries.Fields {
		if entries.Fields[i].Key.Text == key {
			entries.Fields[i].Value = value
			return
		}
	}
	entries.Put(key, value)
}

func (t *flightTree) list(root *doc.Value) error {
	var visit func(node *doc.Value)
	visit = func(node *doc.Value) {
		t.recorded = append(t.recorded, node)
		for _, child := range childrenOf(node) {
			visit(child)
		}
	}
	visit(root)
	if slices.ContainsFunc(slices.Concat(t.header.Customs, t.header.Conditions), t.lacks) {
		return errNoSuchNode
	}
	return nil
}

var errNoSuchNode = errors.New("the recording is damaged: it tells of a node that its tree lacks")

func (t *flightTree) lacks(node int) bool { return node < 0 || node >= len(t.recorded) }

// nameTypes gives each custom node a type that one stand-in can serve, and makes a leaf of what only Go can build.
func (t *flightTree) nameTypes() {
	sorts := map[string]string{} // by type
	hasChildren := map[string]bool{}
	for _, node := range t.recorded {
		if len(childrenOf(node)) > 1 {
			hasChildren[textOf(node, "type")] = true
		}
	}
	for i, node := range t.recorded {
		typ := textOf(node, "type")
		_, isCustom := slices.BinarySearch(t.header.Customs, i)
		switch {
		case isCustom:
			t.nameType(i, hasChildren[typ], sorts)
		case t.isWhole[i]:
			put(node, "type", doc.String("whole "+typ))
			node.Fields = slices.DeleteFunc(node.Fields, func(f doc.Field) bool { return f.Key.Text == "haltFirst" })
			t.standIns["whole "+typ] = []string{"action"}
		case typ == "waitFor":
			makeLeaf(node, "action")
			t.waits = append(t.waits, i)
		case slices.Contains(emptiable, typ) && len(childrenOf(node)) == 0:
			makeLeaf(node, "condition")
		case (typ == "action" || typ == "condition") && textOf(node, "name") == "":
			put(node, "name", doc.String("unnamed "+typ))
		case typ == "finally" && textOf(node, "cleanup") == "":
			put(node, "cleanup", doc.String("unnamed cleanup"))
		}
	}
}

// emptiable is the types that Go code, but no file, can give no children.
var emptiable = []string{"sequence", "selector", "reactiveSequence", "reactiveSelector", "parallel", "randomSelector"}

func makeLeaf(node *doc.Value, typ string) {
	name := cmp.Or(textOf(node, "name"), textOf(node, "type"))
	node.Fields = nil
	node.Put("type", doc.String(typ)).Put("name", doc.String(name))
}

func (t *flightTree) nameType(i int, mayHaveChildren bool, sorts map[string]string) {
	node := t.recorded[i]
	_, isCondition := slices.BinarySearch(t.header.Conditions, i)
	standIns := []string{"action"}
	switch children := len(childrenOf(node)); {
	case isCondition:
		standIns = []string{"condition"}
	case children > 0 && mayHaveChildren:
		standIns = forChildren
	case children > 0:
		standIns = forOneChild
	}
	typ := textOf(node, "type")
	if sort := standIns[0]; cmp.Or(sorts[typ], sort) != sort {
		typ += " " + sort
	}
	sorts[typ] = standIns[0]
	put(node, "type", doc.String(typ))
	if t.standIns[typ] == nil {
		t.standIns[typ] = standIns
	}
}

// renameConditions sees that no condition shares its script with an action, which may answer running.
func (t *flightTree) renameConditions() {
	isTaken := map[string]bool{}
	for _, node := range t.recorded {
		switch typ := textOf(node, "type"); {
		case typ == "action":
			isTaken[textOf(node, "name")] = true
		case typ == "finally":
			isTaken[textOf(node, "cleanup")] = true
		case t.standIns[typ] != nil:
			isTaken[typ] = t.standIns[typ][0] != "condition"
		}
	}
	for _, node := range t.recorded {
		if name := textOf(node, "name"); textOf(node, "type") == "condition" && isTaken[name] {
			put(node, "name", doc.String(name+"?"))
		}
	}
}

// rewrite numbers the nodes, and puts each custom node's children under the key that its stand-in reads.
func (t *flightTree) rewrite(node *doc.Value, isWritten bool) {
	t.written = append(t.written, -1)
	if isWritten {
		t.written[len(t.written)-1] = t.count
		t.count++
	}
	children := childrenOf(node)
	if standIns := t.standIns[textOf(node, "type")]; standIns != nil && len(children) > 0 {
		node.Fields = slices.DeleteFunc(node.Fields, func(f doc.Field) bool {
			return f.Key.Text == "child" || f.Key.Text == "children"
		})
		switch {
		case standIns[0] == "action":
			isWritten = false
		case slices.Contains(forOneChild, standIns[0]):
			node.Put("child", children[0])
		default:
			node.Put("children", doc.NewList(children...))
		}
	}
	for _, child := range children {
		t.rewrite(child, isWritten)
	}
}

// dropsChildren lists the types that have become actions.
func (t *flightTree) dropsChildren() (types []string) {
	for i, node := range t.recorded[:len(t.recorded)-1] {
		if typ := textOf(node, "type"); t.written[i] >= 0 && t.written[i+1] < 0 && !slices.Contains(types, typ) {
			types = append(types, typ)
		}
	}
	return types
}

// wholeAbove returns the written node at or above a recorded one if that is under isWhole, and otherwise -1.
func (t *flightTree) wholeAbove(node int) int {
	for len(t.isWhole) > 0 && t.written[node] < 0 {
		node--
	}
	if !t.isWhole[node] {
		return -1
	}
	return node
}
