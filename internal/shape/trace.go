package shape

import (
	"regexp"
	"strings"
)

// Text writes a trace: one node a line, indented two spaces a level.
func (t *Tree) Text(statuses []Status) string {
	lines := make([]string, len(t.Nodes))
	for i := range t.Nodes {
		n := &t.Nodes[i]
		lines[i] = strings.Repeat("  ", n.Depth) + n.Label + " " + statuses[i].String()
	}
	return strings.Join(lines, "\n")
}

var lineEndSpace = regexp.MustCompile(`(?m)[\t\r\p{Zs}]+$`)

// TrimTrace removes trailing spaces and trailing empty lines, which a trace typed by hand may have.
func TrimTrace(text string) string {
	return strings.TrimRight(lineEndSpace.ReplaceAllString(text, ""), "\n")
}
