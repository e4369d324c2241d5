package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rivo/uniseg"

	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// maxTimelineCells bounds a timeline's memory. Past it, only the latest columns are kept.
const maxTimelineCells = 200_000

// Timeline is one agent's run, with a row for each node and variable, and a
// column for each tick. Ticks share a column if every node did the same, and no
// variable changed but those that change on every tick.
type Timeline struct {
	Agent   int
	world   *sim.World
	columns []column
	values  []expr.Value // at the end of the last column
	streaks []int        // by variable: on how many ticks in a row it has changed
	dropped bool
}

type column struct {
	from, to   int64
	start, end time.Duration
	reset      bool
	cells      []cell
	values     []string // by variable, after the first tick; "" if unchanged
	lasts      []string // by variable, after the last tick; "" if unchanged since the first
}

type cell struct {
	status shape.Status
	halt   int32
}

var glyphs = [...]string{"·", "✓", "✗", "▸", "-"}

func (c cell) String() string {
	if c.halt > 0 {
		return fmt.Sprintf("H%d", c.halt)
	}
	return glyphs[c.status]
}

func (c cell) colour() string {
	if c.halt > 0 {
		return magenta
	}
	return [...]string{faint, green, red, yellow, faint}[c.status]
}

// Watch records a beat.
func (t *Timeline) Watch(w *sim.World) {
	a := w.Agents[t.Agent]
	if sitsOut(w, a) {
		return
	}
	t.world = w
	beat, cells := explain.NewBeat(w, a), make([]cell, len(a.Nodes))
	for node := range cells {
		cells[node] = cell{beat.Shown(node), int32(beat.Halt(node))}
	}
	changes, news := t.changes(a)
	if last := len(t.columns) - 1; last < 0 || news || w.IsReset || t.columns[last].reset || !slices.Equal(cells, t.columns[last].cells) {
		if len(t.columns) > 1 && len(t.columns)*len(cells) > maxTimelineCells {
			t.columns, t.dropped = t.columns[1:], true
		}
		t.columns = append(t.columns, column{from: w.Ticks, start: w.Now, reset: w.IsReset, cells: cells, values: changes, lasts: make([]string, len(changes))})
		changes = nil
	}
	c := &t.columns[len(t.columns)-1]
	c.to, c.end = w.Ticks, w.Now
	for i, change := range changes {
		c.lasts[i] = cmp.Or(change, c.lasts[i])
	}
}

// changes returns each variable's new value, or "". A change is news unless the variable keeps changing.
func (t *Timeline) changes(a *sim.Agent) (changes []string, news bool) {
	const steady = 3
	vars := t.world.File.Vars
	if t.values == nil {
		t.values, t.streaks = make([]expr.Value, len(vars)), make([]int, len(vars))
	}
	changes = make([]string, len(vars))
	for i, v := range vars {
		value := *a.Env.Slot(v)
		if value == t.values[i] {
			t.streaks[i] = 0
			continue
		}
		t.streaks[i]++
		t.values[i] = value
		changes[i] = explain.Clip(source.Safe(value.String()), 10)
		news = news || t.streaks[i] <= steady
	}
	return changes, news
}

func (c *column) value(i int) string {
	if c.lasts[i] == "" {
		return c.values[i]
	}
	return c.values[i] + "…" + c.lasts[i]
}

func (c *column) heads() (tick, at string) {
	switch {
	case c.reset:
		return "reset", ""
	case c.to > c.from:
		return fmt.Sprintf("%d-%d", c.from, c.to), c.start.String()
	}
	return fmt.Sprint(c.from), c.start.String()
}

func (c *column) width() int {
	tick, at := c.heads()
	width := max(len(tick), uniseg.StringWidth(at))
	for _, cell := range c.cells {
		if cell.halt > 0 {
			width = max(width, len(cell.String()))
		}
	}
	for i := range c.values {
		width = max(width, uniseg.StringWidth(c.value(i)))
	}
	return width + 1
}

// Timeline prints a timeline in blocks that fit a terminal's width.
func (p Printer) Timeline(t *Timeline, width int) {
	if t.world == nil {
		return
	}
	if t.dropped {
		p.printf("(the run is long: ticks before %d are left out; see them with --tick)\n", t.columns[0].from)
	}
	labels, margin := t.labels(width / 2)
	for rest := t.columns; len(rest) > 0; {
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

func (t *Timeline) labels(most int) (labels []string, margin int) {
	labels = []string{"tick", "at"}
	for _, n := range t.world.Tree.Nodes {
		label := strings.Repeat("  ", min(n.Depth, most/4)) + source.Printable(n.Label) + " " + n.Settings()
		labels = append(labels, strings.TrimRight(label, " "))
	}
	for _, v := range t.world.File.Vars {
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
	case node < len(c.cells):
		return c.cells[node].String(), c.cells[node].colour()
	default:
		return c.value(node - len(c.cells)), ""
	}
}

func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-uniseg.StringWidth(text)))
}
