package report

import (
	"fmt"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/history"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// styled is text with the colour to paint it in, or "" for none.
type styled struct{ text, colour string }

var statusGlyphs = [...]styled{
	0:             {"·", faint}, // not ticked
	shape.Success: {"✓", green},
	shape.Failure: {"✗", red},
	shape.Running: {"▸", yellow},
	shape.Skipped: {"-", faint},
}

// Legend explains a timeline's cells, on as many lines as the width needs.
func (p Printer) Legend(tree *shape.Tree, width int) {
	entries := []string{"✓ success", "✗ failure", "▸ running", "H1 first halt", "· not ticked"}
	if tree.Skips {
		entries = append(entries, "- skipped")
	}
	line := entries[0]
	for _, entry := range entries[1:] {
		if longer := line + "  " + entry; uniseg.StringWidth(longer) <= width {
			line = longer
			continue
		}
		p.printf("%s\n", p.paint(faint, line))
		line = entry
	}
	p.printf("%s\n", p.paint(faint, line))
}

// timeline prints a timeline in blocks that fit a terminal's width.
func (p Printer) timeline(t *history.Timeline, width int) {
	if t.File == nil {
		return
	}
	if t.Dropped {
		p.printf("(the run is long: ticks before %d are left out; see them with --tick)\n", t.Columns[0].From)
	}
	labels, labelWidth := rowLabels(t.File, width/2)
	for rest := t.Columns; len(rest) > 0; {
		block := columnsThatFit(rest, width-labelWidth)
		for row, label := range labels {
			p.timelineRow(label+padding(label, labelWidth), block, row)
		}
		p.printf("\n")
		rest = rest[len(block):]
	}
}

func (p Printer) timelineRow(label string, columns []column, row int) {
	var line strings.Builder
	line.WriteString(label)
	for _, c := range columns {
		cell := c.rows[row]
		line.WriteString(p.paint(cell.colour, cell.text))
		line.WriteString(padding(cell.text, c.width))
	}
	p.printf("%s\n", strings.TrimRight(line.String(), " "))
}

// rowLabels names the rows: two headings, then the nodes, then the variables.
// Each label is at most maxWidth wide. Width is that of the widest, with a gap after it.
func rowLabels(file *scenario.File, maxWidth int) (labels []string, width int) {
	const gap = 2
	maxDepth := maxWidth / 4 // a level takes two columns, so indents take at most half of a label
	labels = []string{"tick", "at"}
	for _, n := range file.Tree.Nodes {
		indent := strings.Repeat("  ", min(n.Depth, maxDepth))
		label := indent + source.Printable(n.Label) + " " + n.Settings()
		labels = append(labels, strings.TrimRight(label, " "))
	}
	for _, v := range file.Vars {
		labels = append(labels, v.Name+" =")
	}
	for i := range labels {
		labels[i] = explain.Clip(source.Safe(labels[i]), maxWidth) // escaped first, so that the columns line up
		width = max(width, uniseg.StringWidth(labels[i])+gap)
	}
	return labels, width
}

// column is a timeline's column as text.
type column struct {
	rows  []styled // in the order of rowLabels
	width int      // with a space after the widest row
}

// columnsThatFit draws as many of the first columns as fit in a width, and at least one.
func columnsThatFit(columns []history.Column, room int) []column {
	var fitted []column
	for _, c := range columns {
		next := drawColumn(c)
		if next.width > room && len(fitted) > 0 {
			break
		}
		fitted = append(fitted, next)
		room -= next.width
	}
	return fitted
}

func drawColumn(c history.Column) column {
	tick, at := columnHeadings(c)
	rows := []styled{{tick, faint}, {at, faint}}
	for _, cell := range c.Cells {
		rows = append(rows, drawCell(cell))
	}
	for i, value := range c.Values {
		if c.Lasts[i] != "" {
			value += "…" + c.Lasts[i]
		}
		rows = append(rows, styled{text: value})
	}
	widest := 0
	for _, row := range rows {
		widest = max(widest, uniseg.StringWidth(row.text))
	}
	return column{rows: rows, width: widest + 1}
}

func columnHeadings(c history.Column) (tick, at string) {
	switch {
	case c.IsReset:
		return "reset", ""
	case c.To > c.From:
		return fmt.Sprintf("%d-%d", c.From, c.To), c.Start.String()
	default:
		return fmt.Sprint(c.From), c.Start.String()
	}
}

func drawCell(c history.Cell) styled {
	if c.Halt > 0 {
		return styled{text: fmt.Sprintf("H%d", c.Halt), colour: magenta}
	}
	return statusGlyphs[c.Status]
}

// padding is the spaces that bring text up to a width.
func padding(text string, width int) string {
	return strings.Repeat(" ", max(0, width-uniseg.StringWidth(text)))
}
