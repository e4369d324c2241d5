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

var glyphs = [...]string{"·", "✓", "✗", "▸", "-"}

func cellText(c history.Cell) string {
	if c.Halt > 0 {
		return fmt.Sprintf("H%d", c.Halt)
	}
	return glyphs[c.Status]
}

func cellColour(c history.Cell) string {
	if c.Halt > 0 {
		return magenta
	}
	return [...]string{faint, green, red, yellow, faint}[c.Status]
}

// column draws one of a timeline's.
type column history.Column

func (c *column) value(i int) string {
	if c.Lasts[i] == "" {
		return c.Values[i]
	}
	return c.Values[i] + "…" + c.Lasts[i]
}

func (c *column) heads() (tick, at string) {
	switch {
	case c.IsReset:
		return "reset", ""
	case c.To > c.From:
		return fmt.Sprintf("%d-%d", c.From, c.To), c.Start.String()
	}
	return fmt.Sprint(c.From), c.Start.String()
}

func (c *column) width() int {
	tick, at := c.heads()
	width := max(len(tick), uniseg.StringWidth(at))
	for _, cell := range c.Cells {
		if cell.Halt > 0 {
			width = max(width, len(cellText(cell)))
		}
	}
	for i := range c.Values {
		width = max(width, uniseg.StringWidth(c.value(i)))
	}
	return width + 1
}

// timeline prints a timeline in blocks that fit a terminal's width.
func (p Printer) timeline(t *history.Timeline, width int) {
	if t.File == nil {
		return
	}
	if t.Dropped {
		p.printf("(the run is long: ticks before %d are left out; see them with --tick)\n", t.Columns[0].From)
	}
	labels, margin := rowLabels(t.File, width/2)
	columns := make([]column, len(t.Columns))
	for i := range columns {
		columns[i] = column(t.Columns[i])
	}
	for rest := columns; len(rest) > 0; {
		var widths []int
		for room := width - margin; len(widths) < len(rest); {
			next := rest[len(widths)].width()
			if room -= next; room < 0 && len(widths) > 0 {
				break
			}
			widths = append(widths, next)
		}
		for row, label := range labels {
			line := []string{pad(label, margin)}
			for i, width := range widths {
				text, colour := rest[i].text(row)
				line = append(line, p.paint(colour, text), pad(text, width)[len(text):])
			}
			p.printf("%s\n", strings.TrimRight(strings.Join(line, ""), " "))
		}
		p.printf("\n")
		rest = rest[len(widths):]
	}
}

// Legend explains a timeline's cells, on as many lines as the width needs.
func (p Printer) Legend(tree *shape.Tree, width int) {
	keys := []string{"✗ failure", "▸ running", "H1 first halt", "· not ticked"}
	if tree.Skips {
		keys = append(keys, "- skipped")
	}
	line := "✓ success"
	for _, key := range keys {
		if longer := line + "  " + key; uniseg.StringWidth(longer) <= width {
			line = longer
			continue
		}
		p.printf("%s\n", p.paint(faint, line))
		line = key
	}
	p.printf("%s\n", p.paint(faint, line))
}

const headRows = 2

func rowLabels(file *scenario.File, most int) (labels []string, margin int) {
	labels = []string{"tick", "at"}
	for _, n := range file.Tree.Nodes {
		label := strings.Repeat("  ", min(n.Depth, most/4)) + source.Printable(n.Label) + " " + n.Settings()
		labels = append(labels, strings.TrimRight(label, " "))
	}
	for _, v := range file.Vars {
		labels = append(labels, v.Name+" =")
	}
	for i := range labels {
		labels[i] = explain.Clip(source.Safe(labels[i]), most) // escaped first, so that the columns line up
		margin = max(margin, uniseg.StringWidth(labels[i])+2)
	}
	return labels, margin
}

func (c *column) text(row int) (text, colour string) {
	switch node := row - headRows; {
	case node < 0:
		tick, at := c.heads()
		return [...]string{tick, at}[row], faint
	case node < len(c.Cells):
		return cellText(c.Cells[node]), cellColour(c.Cells[node])
	default:
		return c.value(node - len(c.Cells)), ""
	}
}

func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-uniseg.StringWidth(text)))
}
