// Package timeline draws a recorded run as text, with a row for each node and a column for each tick.
package timeline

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

// Style is what a piece of text stands for, by which it may be coloured.
type Style uint8

// The styles.
const (
	Plain Style = iota
	Faint
	Success
	Failure
	Running
	Halt
)

// Painter colours text.
type Painter func(style Style, text string) string

// NoColour is the Painter that changes nothing.
func NoColour(_ Style, text string) string { return text }

type styled struct {
	text  string
	style Style
}

var statusGlyphs = [...]styled{
	0:             {"·", Faint}, // not ticked
	shape.Success: {"✓", Success},
	shape.Failure: {"✗", Failure},
	shape.Running: {"▸", Running},
	shape.Skipped: {"-", Faint},
}

// Legend explains a timeline's cells, on as many lines as the width needs.
func Legend(file *scenario.File, width int) []string {
	entries := []string{"✓ success", "✗ failure", "▸ running", "H1 first halt", "· not ticked"}
	if file.AnyTree(func(tree *shape.Tree) bool { return tree.Skips }) {
		entries = append(entries, "- skipped")
	}
	var lines []string
	line := entries[0]
	for _, entry := range entries[1:] {
		if longer := line + "  " + entry; uniseg.StringWidth(longer) <= width {
			line = longer
			continue
		}
		lines = append(lines, line)
		line = entry
	}
	return append(lines, line)
}

// Draw returns a timeline in blocks that fit a width. A blank line follows each block.
func Draw(t *history.Timeline, width int, paint Painter) string {
	if t.Tree == nil {
		return ""
	}
	var text strings.Builder
	labels, labelWidth := rowLabels(t, width/2)
	for rest := t.Columns; len(rest) > 0; {
		block := columnsThatFit(rest, width-labelWidth)
		for row, label := range labels {
			text.WriteString(drawRow(label+padding(label, labelWidth), block, row, paint))
		}
		text.WriteString("\n")
		rest = rest[len(block):]
	}
	return text.String()
}

func drawRow(label string, columns []column, row int, paint Painter) string {
	var line strings.Builder
	line.WriteString(label)
	for _, c := range columns {
		cell := c.rows[row]
		line.WriteString(paint(cell.style, cell.text))
		line.WriteString(padding(cell.text, c.width))
	}
	return strings.TrimRight(line.String(), " ") + "\n"
}

// rowLabels names the rows: two headings, then the nodes, then the variables.
// Each label is at most maxWidth wide. Width is that of the widest, with a gap after it.
func rowLabels(t *history.Timeline, maxWidth int) (labels []string, width int) {
	const gap = 2
	maxDepth := maxWidth / 4 // a level takes two columns, so indents take at most half of a label
	labels = []string{"tick", "at"}
	for _, n := range t.Tree.Nodes {
		indent := strings.Repeat("  ", min(n.Depth, maxDepth))
		label := indent + source.Printable(n.Label) + " " + n.Settings()
		labels = append(labels, strings.TrimRight(label, " "))
	}
	for _, v := range t.Vars {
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
	rows := []styled{{tick, Faint}, {at, Faint}}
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
		return styled{text: fmt.Sprintf("H%d", c.Halt), style: Halt}
	}
	return statusGlyphs[c.Status]
}

// padding is the spaces that bring text up to a width.
func padding(text string, width int) string {
	return strings.Repeat(" ", max(0, width-uniseg.StringWidth(text)))
}
