package report

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// caption is a node's lines in a graph: its label, its type if the label hides that, and its settings.
func caption(n *shape.Node) []string {
	lines := []string{source.Line(n.Label)}
	if n.Name != "" && n.Name != n.Type && n.Type != "condition" && n.Type != "action" {
		lines = append(lines, source.Line(n.Type))
	}
	if len(n.Ports) > 0 {
		lines = append(lines, explain.Clip(n.Settings(), 48))
	}
	return lines
}

// Mermaid writes a tree as a Mermaid flowchart.
func Mermaid(tree *shape.Tree) string {
	var out strings.Builder
	out.WriteString("flowchart TD\n")
	for i := range tree.Nodes {
		n, form := &tree.Nodes[i], `  n%d["%s"]`
		if n.Kind == shape.Condition {
			form = `  n%d(["%s"])`
		} else if len(n.Children) > 0 {
			form = `  n%d{{"%s"}}`
		}
		lines := caption(n)
		for j, line := range lines {
			lines[j] = mermaidText(line)
		}
		fmt.Fprintf(&out, form+"\n", i, strings.Join(lines, "<br>"))
		if n.Parent >= 0 {
			fmt.Fprintf(&out, "  n%d --> n%d\n", n.Parent, i)
		}
	}
	return out.String()
}

// mermaidText writes punctuation as entity codes, as Mermaid reads labels as HTML and as Markdown.
func mermaidText(text string) string {
	var out strings.Builder
	for i, r := range text {
		if r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) || i > 0 && strings.ContainsRune(" -=,", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}

// DOT writes a tree for Graphviz.
func DOT(tree *shape.Tree) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`)
	var out strings.Builder
	out.WriteString("digraph tree {\n  ordering=out;\n")
	for i := range tree.Nodes {
		n, form := &tree.Nodes[i], "box"
		if n.Kind == shape.Condition {
			form = "ellipse"
		} else if len(n.Children) > 0 {
			form = "hexagon"
		}
		fmt.Fprintf(&out, "  n%d [label=\"%s\", shape=%s];\n", i, escape.Replace(strings.Join(caption(n), "\n")), form)
		if n.Parent >= 0 {
			fmt.Fprintf(&out, "  n%d -> n%d;\n", n.Parent, i)
		}
	}
	return out.String() + "}\n"
}
