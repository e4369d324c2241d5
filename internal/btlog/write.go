package btlog

import (
	"fmt"
	"slices"
	"strings"
)

// XML writes the tree as a file that loads, with the models of its own nodes. Copies of a subtree become one again.
// The nodes with some tags are written as actions, whatever their models say, and without their children.
// Some SubTree elements are given an _autoremap.
func (t *Tree) XML(actions map[string]bool, autoremaps map[*Element]bool) string {
	w := writer{actions: actions, idOf: map[[2]string]string{}, isID: map[string]bool{t.mainID: true}}
	w.isUsed = map[string]bool{}
	w.autoremaps = autoremaps
	main := w.node(t.Nodes[0], "    ")
	var out strings.Builder
	fmt.Fprintf(&out, "<root BTCPP_format=\"4\" main_tree_to_execute=\"%s\">\n", escape(t.mainID))
	out.WriteString(treeText(t.mainID, main))
	out.WriteString(strings.Join(w.subtrees, ""))
	out.WriteString("  <TreeNodesModel>\n")
	for _, model := range t.models {
		id := model.value("ID")
		if actions[id] {
			model = &Element{Tag: "Action", Attributes: model.Attributes, Children: model.Children}
		}
		if w.isUsed[id] && model.Tag != subTreeTag {
			out.WriteString(model.text("    ", portsText(model)))
		}
	}
	out.WriteString("  </TreeNodesModel>\n</root>\n")
	return out.String()
}

// IsCondition reports whether the log's model has a tag for a condition.
func (t *Tree) IsCondition(tag string) bool {
	return slices.ContainsFunc(t.models, func(m *Element) bool { return m.Tag == "Condition" && m.value("ID") == tag })
}

type writer struct {
	actions    map[string]bool
	autoremaps map[*Element]bool
	subtrees   []string
	idOf       map[[2]string]string // by a subtree's ID in the log and its text
	isID       map[string]bool
	isUsed     map[string]bool // by tag
}

func (w *writer) node(e *Element, margin string) string {
	w.isUsed[e.Tag] = true
	if e.Tag == subTreeTag {
		use := Element{Tag: e.Tag, Attributes: []Attribute{{Name: "ID", Value: w.subtree(e)}}}
		isID := func(a Attribute) bool { return a.Name == "ID" }
		use.Attributes = append(use.Attributes, slices.DeleteFunc(slices.Clone(e.Attributes), isID)...)
		if w.autoremaps[e] {
			use.Attributes = append(use.Attributes, Attribute{Name: "_autoremap", Value: "true"})
		}
		return use.text(margin, "")
	}
	var inside strings.Builder
	for _, child := range e.Children {
		if !w.actions[e.Tag] {
			inside.WriteString(w.node(child, margin+"  "))
		}
	}
	return e.text(margin, inside.String())
}

// subtree returns the ID of a SubTree's tree. One that differs from an earlier copy gets a number.
func (w *writer) subtree(use *Element) string {
	logged := use.value("ID")
	text := w.node(use.Children[0], "    ")
	if id, isKnown := w.idOf[[2]string{logged, text}]; isKnown {
		return id
	}
	id := logged
	for number := len(w.subtrees) + 1; w.isID[id]; number++ {
		id = fmt.Sprint(logged, "_", number)
	}
	w.isID[id] = true
	w.idOf[[2]string{logged, text}] = id
	w.subtrees = append(w.subtrees, treeText(id, text))
	return id
}

func treeText(id, inside string) string {
	tree := Element{Tag: "BehaviorTree", Attributes: []Attribute{{Name: "ID", Value: id}}}
	return tree.text("  ", inside)
}

func portsText(model *Element) string {
	var text strings.Builder
	for _, port := range model.Children {
		if strings.HasSuffix(port.Tag, "_port") {
			text.WriteString(port.text("      ", ""))
		}
	}
	return text.String()
}

func (e *Element) text(margin, inside string) string {
	var start strings.Builder
	start.WriteString(margin + "<" + e.Tag)
	for _, a := range e.Attributes {
		fmt.Fprintf(&start, ` %s="%s"`, a.Name, escape(a.Value))
	}
	if inside == "" {
		return start.String() + "/>\n"
	}
	return start.String() + ">\n" + inside + margin + "</" + e.Tag + ">\n"
}

// escape leaves the single quotes of scripts as they are, which xml.EscapeText would not.
var escape = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\n", "&#10;", "\r", "&#13;", "\t", "&#9;",
).Replace
