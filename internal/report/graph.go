package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// caption is a node's lines in a graph: its label, its type if the label hides that, and its settings.
func caption(n *shape.Node) []string {
	lines := []string{source.Printable(n.Label)}
	if n.Name != "" && n.Name != n.Type && n.Type != "condition" && n.Type != "action" {
		lines = append(lines, source.Printable(n.Type))
	}
	if len(n.Ports) > 0 {
		lines = append(lines, explain.Clip(n.Settings(), 48))
	}
	for i, line := range lines {
		lines[i] = source.EscapeControls(line)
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
		if isPlainInMermaid(r) || i > 0 && strings.ContainsRune(" -=,", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	// Mermaid takes any line with "direction LR" or the like in it for a statement, even inside quotes.
	return strings.ReplaceAll(out.String(), "direction ", "direction#32;")
}

func isPlainInMermaid(r rune) bool {
	const byteOrderMark = '\ufeff' // white space to JavaScript, though not to Go
	if r <= unicode.MaxASCII {
		return unicode.IsLetter(r) || unicode.IsDigit(r)
	}
	return !unicode.IsSpace(r) && r != byteOrderMark
}

// MermaidLimit says which of Mermaid's default limits a tree's chart is over, or returns "".
// A chart cannot raise them: only the page that draws it can.
func MermaidLimit(tree *shape.Tree, chart string) string {
	const maxEdges, maxCharacters = 500, 50_000
	if edges := len(tree.Nodes) - 1; edges > maxEdges {
		return fmt.Sprintf("the graph has %d edges, and Mermaid refuses more than %d", edges, maxEdges)
	}
	if characters := len(utf16.Encode([]rune(chart))); characters > maxCharacters {
		return fmt.Sprintf("the graph has %d characters, and Mermaid refuses more than %d", characters, maxCharacters)
	}
	return ""
}

// DOT writes a tree for Graphviz.
func DOT(tree *shape.Tree) string {
	var out strings.Builder
	out.WriteString("digraph tree {\n  ordering=out;\n")
	for i := range tree.Nodes {
		n, form := &tree.Nodes[i], "box"
		if n.Kind == shape.Condition {
			form = "ellipse"
		} else if len(n.Children) > 0 {
			form = "hexagon"
		}
		fmt.Fprintf(&out, "  n%d [label=%s, shape=%s];\n", i, dotString(strings.Join(caption(n), "\n")), form)
		if n.Parent >= 0 {
			fmt.Fprintf(&out, "  n%d -> n%d;\n", n.Parent, i)
		}
	}
	return out.String() + "}\n"
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`)

// dotString quotes text. Graphviz refuses a string of 16 KiB, so long text is written as a sum of short strings.
func dotString(text string) string {
	const longest = 2000 // characters, of at most 5 bytes once escaped
	var parts []string
	for text != "" || parts == nil {
		var part string
		part, text = source.SplitAt(text, longest)
		parts = append(parts, `"`+source.EscapeLogCommands(dotEscapes.Replace(part), "&#91;")+`"`)
	}
	return strings.Join(parts, " + ")
}
