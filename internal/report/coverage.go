package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/source"
)

// coverage prints each node that lacks an outcome, or one line for a file of which no node was ticked.
func (p Printer) coverage(c *harness.Coverage) {
	p.printf("\n")
	ticked := map[string]bool{} // by file
	for _, node := range c.Nodes {
		if len(node.Seen) > 0 {
			ticked[node.Position.File] = true
		}
	}
	for i, node := range c.Nodes {
		file := node.Position.File
		firstOfFile := i == 0 || c.Nodes[i-1].Position.File != file
		switch {
		case !ticked[file] && firstOfFile:
			p.printf("%s: none of its nodes was ticked\n", file)
		case ticked[file] && len(node.Missing) > 0:
			missing := strings.Join(node.Missing, ", ")
			p.printf("%v: %s is missing: %s\n", node.Position, source.Printable(node.Label), missing)
		}
	}
	p.printf("coverage: %s of outcomes (%d of %d)\n", Percent(c.Percent), c.Covered, c.Total)
}

// Percent writes a percentage to one decimal place. It rounds down, so that only a full score shows as 100%.
func Percent(percent float64) string {
	const tolerance = 1e-9 // so that a float's error does not lose a tenth
	tenths := math.Floor(percent*10 + tolerance)
	return fmt.Sprintf("%g%%", tenths/10)
}
