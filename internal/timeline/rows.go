package timeline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/history"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/source"
)

// row is one line of a block.
type row struct {
	label string
	cell  int    // its place in each column
	note  string // it stands in place of the cells, if the row is for several nodes
}

// layout decides which rows a timeline has.
type layout struct {
	*history.Timeline
	maxDepth   int // deeper nodes are indented no further
	foldsNodes bool
	steady     []int // the variables that have no row, as they never change
}

func newLayout(t *history.Timeline, maxLabelWidth int, full bool) layout {
	const mostSteadyRows = 5
	l := layout{Timeline: t, foldsNodes: !full && t.Tree.IsLarge()}
	l.maxDepth = maxLabelWidth / 4 // a level takes two columns, so indents take at most half of a label
	if steady := t.SteadyVars(); !full && len(steady) > mostSteadyRows {
		l.steady = steady
	}
	return l
}

// rows lists the rows for some columns: two headings, then the nodes, then the variables.
func (l layout) rows(columns []column) []row {
	rows := []row{{label: "tick", cell: 0}, {label: "at", cell: 1}}
	rows = append(rows, l.nodeRows(columns)...)
	for i, v := range l.Vars {
		if _, isSteady := slices.BinarySearch(l.steady, i); !isSteady {
			rows = append(rows, row{label: v.Name + " =", cell: headings + len(l.Tree.Nodes) + i})
		}
	}
	return rows
}

func (l layout) nodeRows(columns []column) []row {
	isBusy := func(node int) bool {
		isShown := func(c column) bool { return c.cells[headings+node] != notTickedGlyph }
		return !l.foldsNodes || slices.ContainsFunc(columns, isShown)
	}
	var rows []row
	for node := 0; node < len(l.Tree.Nodes); {
		branches, end := l.Tree.IdleRun(node, isBusy)
		if end-node > 1 {
			rows = append(rows, l.idleRow(branches, end-node))
			node = end
			continue
		}
		n := &l.Tree.Nodes[node]
		label := l.indent(node) + source.Printable(n.Label) + " " + n.Settings()
		rows = append(rows, row{label: strings.TrimRight(label, " "), cell: headings + node})
		node++
	}
	return rows
}

// idleRow stands for neighbouring branches that were not ticked.
func (l layout) idleRow(branches []int, nodes int) row {
	var labels []string
	for _, branch := range branches {
		labels = append(labels, source.Printable(l.Tree.Nodes[branch].Label))
	}
	note := fmt.Sprintf("%s %d nodes", notTickedGlyph.text, nodes)
	if len(branches) > 1 && nodes > len(branches) {
		note += fmt.Sprintf(" in %d branches", len(branches))
	}
	return row{label: l.indent(branches[0]) + strings.Join(labels, ", "), note: note}
}

func (l layout) indent(node int) string {
	return strings.Repeat("  ", min(l.Tree.Nodes[node].Depth, l.maxDepth))
}

// steadyLine gives the variables that have no row, or "" if all have one.
func (l layout) steadyLine() string {
	if l.steady == nil {
		return ""
	}
	var values []string
	for _, i := range l.steady {
		if value := l.LastValue(i); value != "" {
			values = append(values, l.Vars[i].Name+" = "+value)
		}
	}
	// A timeline does not know what the variables held before its first tick.
	line := fmt.Sprintf("%s never change after tick %d", prose.Count(len(l.steady), "variable"), l.Columns[0].From)
	if values != nil {
		line += ": " + strings.Join(values, ", ")
	}
	return line
}
