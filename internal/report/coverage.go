package report

import (
	"fmt"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/summary"
)

// coverage prints what large trees lack by branch, what the others lack by node, and the total.
func (p Printer) coverage(r *harness.Report) {
	items := make([]summary.Item, len(r.Coverage.Nodes))
	for i, node := range r.Coverage.Nodes {
		items[i] = coverageItem(node)
	}
	summaries, isFolded := p.fold(indexOf(r.Results), items, summaryLines)
	p.printf("\n")
	p.summaries(summaries, func(missing, total int) string {
		return fmt.Sprintf("%d of %s missing", missing, prose.Count(total, "outcome"))
	})
	if summaries != nil {
		p.printf("%s\n", p.paint(faint, "--full lists what each node is missing"))
	}
	rest := *r.Coverage
	rest.Nodes = nil
	for i, node := range r.Coverage.Nodes {
		if !isFolded[i] {
			rest.Nodes = append(rest.Nodes, node)
		}
	}
	p.printf("%v\n", &rest)
}

func coverageItem(node harness.NodeCoverage) summary.Item {
	label := node.Label
	if node.Title != "" {
		label += " (" + node.Path + ")"
	}
	return summary.Item{
		Name:      nameOf(node.Position, label),
		Bad:       len(node.Missing),
		Total:     len(node.Seen) + len(node.Missing),
		Unreached: len(node.Seen) == 0 && len(node.Missing) > 0,
	}
}
