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

// maxSettingsWidth is how many columns a node's settings may take in a graph.
const maxSettingsWidth = 48

// outline is the shape that a node is drawn in, as each language writes it.
type outline struct {
	dot                       string
	mermaidOpen, mermaidClose string
}

func outlineOf(n *shape.Node) outline {
	switch {
	case n.Kind == shape.Condition:
		return outline{dot: "ellipse", mermaidOpen: "([", mermaidClose: "])"}
	case len(n.Children) > 0:
		return outline{dot: "hexagon", mermaidOpen: "{{", mermaidClose: "}}"}
	default:
		return outline{dot: "box", mermaidOpen: "[", mermaidClose: "]"}
	}
}

// caption is a node's lines in a graph: its label, its type if the label hides that, and its settings.
func caption(n *shape.Node) []string {
	lines := []string{source.Printable(n.Label)}
	labelHidesType := n.Name != "" && n.Name != n.Type
	outlineShowsType := n.Type == "condition" || n.Type == "action"
	if labelHidesType && !outlineShowsType {
		lines = append(lines, source.Printable(n.Type))
	}
	if len(n.Ports)+len(n.Code) > 0 {
		lines = append(lines, explain.Clip(n.Settings(), maxSettingsWidth))
	}
	for i, line := range lines {
		lines[i] = source.EscapeControls(line)
	}
	return lines
}

// Drawn is a tree in a graph. If there are several, each has a frame with the names of its agents.
type Drawn struct {
	Tree   *shape.Tree
	Agents []string
}

func (d Drawn) heading() string {
	return source.EscapeControls(explain.Clip(source.Printable(strings.Join(d.Agents, ", ")), maxSettingsWidth))
}

// Mermaid writes some trees as a Mermaid flowchart.
func Mermaid(trees []Drawn) string {
	var out strings.Builder
	out.WriteString("flowchart TD\n")
	if len(trees) == 1 {
		writeMermaidNodes(&out, trees[0].Tree, 0)
		return out.String()
	}
	first := 0
	for i, drawn := range trees {
		fmt.Fprintf(&out, "subgraph tree%d [\"%s\"]\n", i, mermaidText(drawn.heading()))
		writeMermaidNodes(&out, drawn.Tree, first)
		out.WriteString("end\n")
		first += len(drawn.Tree.Nodes)
	}
	return out.String()
}

// writeMermaidNodes numbers the nodes from first on.
func writeMermaidNodes(out *strings.Builder, tree *shape.Tree, first int) {
	for i := range tree.Nodes {
		n := &tree.Nodes[i]
		lines := caption(n)
		for j, line := range lines {
			lines[j] = mermaidText(line)
		}
		label := `"` + strings.Join(lines, "<br>") + `"`
		drawn := outlineOf(n)
		fmt.Fprintf(out, "  n%d%s%s%s\n", first+i, drawn.mermaidOpen, label, drawn.mermaidClose)
		if n.Parent >= 0 {
			fmt.Fprintf(out, "  n%d --> n%d\n", first+n.Parent, first+i)
		}
	}
}

// mermaidText writes punctuation as entity codes, as Mermaid reads labels as HTML and as Markdown.
func mermaidText(text string) string {
	var out strings.Builder
	for i, r := range text {
		isPlainAfterStart := i > 0 && strings.ContainsRune(" -=,", r)
		if isPlainInMermaid(r) || isPlainAfterStart {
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

// MermaidLimit says which of Mermaid's default limits a chart is over, or returns "".
// A chart cannot raise them: only the page that draws it can.
func MermaidLimit(trees []Drawn, chart string) string {
	const (
		maxEdges      = 500
		maxCharacters = 50_000 // in UTF-16 units, as JavaScript counts them
	)
	edges := 0
	for _, drawn := range trees {
		edges += len(drawn.Tree.Nodes) - 1
	}
	if edges > maxEdges {
		return fmt.Sprintf("the graph has %d edges, and Mermaid refuses more than %d", edges, maxEdges)
	}
	if characters := len(utf16.Encode([]rune(chart))); characters > maxCharacters {
		return fmt.Sprintf("the graph has %d characters, and Mermaid refuses more than %d", characters, maxCharacters)
	}
	return ""
}

// DOT writes some trees for Graphviz.
func DOT(trees []Drawn) string {
	var out strings.Builder
	out.WriteString("digraph tree {\n  ordering=out;\n")
	if len(trees) == 1 {
		writeDOTNodes(&out, trees[0].Tree, 0)
		return out.String() + "}\n"
	}
	first := 0
	for i, drawn := range trees {
		fmt.Fprintf(&out, "subgraph cluster%d {\n  label=%s;\n", i, dotString(drawn.heading()))
		writeDOTNodes(&out, drawn.Tree, first)
		out.WriteString("}\n")
		first += len(drawn.Tree.Nodes)
	}
	return out.String() + "}\n"
}

// writeDOTNodes numbers the nodes from first on.
func writeDOTNodes(out *strings.Builder, tree *shape.Tree, first int) {
	for i := range tree.Nodes {
		n := &tree.Nodes[i]
		label := dotString(strings.Join(caption(n), "\n"))
		fmt.Fprintf(out, "  n%d [label=%s, shape=%s];\n", first+i, label, outlineOf(n).dot)
		if n.Parent >= 0 {
			fmt.Fprintf(out, "  n%d -> n%d;\n", first+n.Parent, first+i)
		}
	}
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`)

// dotString quotes text. Graphviz refuses a string of 16 KiB, so long text is written as a sum of short strings.
func dotString(text string) string {
	const maxPart = 2000 // characters, of at most 5 bytes once escaped
	part, rest := source.SplitAt(text, maxPart)
	parts := []string{dotQuote(part)}
	for rest != "" {
		part, rest = source.SplitAt(rest, maxPart)
		parts = append(parts, dotQuote(part))
	}
	return strings.Join(parts, " + ")
}

func dotQuote(text string) string {
	return `"` + source.EscapeLogCommands(dotEscapes.Replace(text), bracketEntity) + `"`
}
