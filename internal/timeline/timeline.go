// Package timeline draws a recorded run as text, with a row for each node and a column for each tick.
package timeline

import (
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

var (
	notTickedGlyph = styled{"·", Faint}
	repeatGlyph    = styled{"↻", Plain}
)

var statusGlyphs = [...]styled{
	0:             notTickedGlyph,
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

// Options says how to draw a timeline.
type Options struct {
	Width int
	Paint Painter
	Full  bool // nothing is folded
}

// Draw returns a timeline in blocks that fit a width, and whether it folded anything. A blank line follows each block.
func Draw(t *history.Timeline, options Options) (text string, folded bool) {
	if t.Tree == nil {
		return "", false
	}
	d := drawing{Options: options, layout: newLayout(t, options.Width/2, options.Full)}
	columns := d.columns()
	d.labelWidth = d.widestLabel(d.layout.rows(columns))
	for len(columns) > 0 {
		block := columnsThatFit(columns, d.Width-d.labelWidth)
		columns = columns[len(block):]
		d.writeBlock(block)
		if len(columns) == 0 {
			d.writeNote(d.layout.steadyLine())
		}
		d.text.WriteString("\n")
	}
	return d.text.String(), d.folded
}

// drawing is a timeline that is being written.
type drawing struct {
	Options
	layout     layout
	labelWidth int // with the gap after it
	text       strings.Builder
	folded     bool
}

// labelGap is the columns between the widest label and the cells.
const labelGap = 2

func (d *drawing) columns() []column {
	if d.Full {
		return drawColumns(d.layout.Columns)
	}
	return foldCycles(d.layout.Columns)
}

// widestLabel is the width of the labels, which is at most half of the whole.
func (d *drawing) widestLabel(rows []row) int {
	widest := 0
	for _, r := range rows {
		widest = max(widest, uniseg.StringWidth(clip(r.label, d.Width/2)))
	}
	return widest + labelGap
}

func (d *drawing) writeBlock(columns []column) {
	for _, r := range d.layout.rows(columns) {
		d.writeRow(r, columns)
	}
	for _, c := range columns {
		d.writeNote(c.note)
	}
}

func (d *drawing) writeRow(r row, columns []column) {
	label := clip(r.label, d.labelWidth-labelGap)
	label += padding(label, d.labelWidth)
	if r.note != "" {
		d.writeNote(label + r.note)
		return
	}
	var line strings.Builder
	line.WriteString(label)
	for _, c := range columns {
		cell := c.cells[r.cell]
		line.WriteString(d.Paint(cell.style, cell.text))
		line.WriteString(padding(cell.text, c.width))
	}
	d.text.WriteString(strings.TrimRight(line.String(), " ") + "\n")
}

// writeNote writes a line about what was folded, unless it is empty.
func (d *drawing) writeNote(note string) {
	if note != "" {
		d.folded = true
		d.text.WriteString(d.Paint(Faint, clip(note, d.Width)) + "\n")
	}
}

// clip escapes text before it shortens it, so that the columns line up.
func clip(text string, width int) string { return explain.Clip(source.Safe(text), width) }

// padding is the spaces that bring text up to a width.
func padding(text string, width int) string {
	return strings.Repeat(" ", max(0, width-uniseg.StringWidth(text)))
}
