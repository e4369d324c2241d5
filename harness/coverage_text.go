package harness

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/source"
)

// String lists each node that lacks an outcome, and then the total, as "rehearse test --cover --full" does.
// A file of which no node was ticked gets one line.
func (c *Coverage) String() string {
	ticked := map[string]bool{}     // by file
	namesakes := map[nodeName]int{} // one line of Go may build several nodes
	for _, node := range c.Nodes {
		namesakes[nodeName{node.Position, node.Label}]++
		if len(node.Seen) > 0 {
			ticked[node.Position.File] = true
		}
	}
	var text strings.Builder
	for i, node := range c.Nodes {
		file := node.Position.File
		firstOfFile := i == 0 || c.Nodes[i-1].Position.File != file
		switch {
		case !ticked[file] && firstOfFile:
			fmt.Fprintf(&text, "%s: none of its nodes was ticked\n", file)
		case ticked[file] && len(node.Missing) > 0:
			missing := strings.Join(node.Missing, ", ")
			label := source.Printable(node.Label)
			if namesakes[nodeName{node.Position, node.Label}] > 1 {
				label = cmp.Or(node.Title, label+" ("+node.Path+")")
			}
			fmt.Fprintf(&text, "%v: %s is missing: %s\n", node.Position, label, missing)
		}
	}
	fmt.Fprintf(&text, "coverage: %s of outcomes (%d of %d)", prose.Percent(c.Percent), c.Covered, c.Total)
	return source.Safe(text.String())
}
