package timeline

import (
	"cmp"
	"fmt"

	"github.com/rivo/uniseg"

	"github.com/rehearse/rehearse/internal/cycle"
	"github.com/rehearse/rehearse/internal/history"
)

// column is a timeline's column as text.
type column struct {
	cells []styled // the headings, then the nodes, then the variables
	width int      // with a space after the widest cell
	note  string   // what it stands for, if it is a folded cycle
}

// headings is how many cells a column has before those of the nodes.
const headings = 2

func newColumn(cells []styled) column {
	widest := 0
	for _, cell := range cells {
		widest = max(widest, uniseg.StringWidth(cell.text))
	}
	return column{cells: cells, width: widest + 1}
}

func drawColumns(recorded []history.Column) []column {
	var columns []column
	for _, c := range recorded {
		columns = append(columns, drawColumn(c))
	}
	return columns
}

func drawColumn(c history.Column) column {
	cells := []styled{{tickRange(c, c), Faint}, {c.Start.String(), Faint}}
	if c.IsReset {
		cells = []styled{{"reset", Faint}, {"", Faint}}
	}
	if c.OnlyHalts {
		cells = []styled{{"halt", Faint}, {"", Faint}}
	}
	for _, cell := range c.Cells {
		cells = append(cells, drawCell(cell))
	}
	for i, value := range c.Values {
		if c.Lasts[i] != "" {
			value += "…" + c.Lasts[i]
		}
		cells = append(cells, styled{text: value})
	}
	return newColumn(cells)
}

func tickRange(first, last history.Column) string {
	from := first.From
	if first.IsReset { // it has the number of the tick before it
		from++
	}
	if last.To > from {
		return fmt.Sprintf("%d-%d", from, last.To)
	}
	return fmt.Sprint(from)
}

func drawCell(c history.Cell) styled {
	if c.Halt > 0 {
		return styled{text: fmt.Sprintf("H%d", c.Halt), style: Halt}
	}
	return statusGlyphs[c.Status]
}

// foldCycles draws columns, with one in place of those that only repeat the ones before them.
func foldCycles(recorded []history.Column) []column {
	patterns := make([]string, len(recorded))
	for i, c := range recorded {
		patterns[i] = patternOf(c)
	}
	var columns []column
	shown := 0
	for _, repeat := range cycle.Find(patterns) {
		columns = append(columns, drawColumns(recorded[shown:repeat.Start])...)
		columns = append(columns, drawRepeat(recorded, repeat))
		shown = repeat.End
	}
	return append(columns, drawColumns(recorded[shown:])...)
}

// patternOf is the same for columns of one length in which each node does the same, and each variable changes alike.
func patternOf(c history.Column) string {
	return fmt.Sprint(c.To-c.From, c.IsReset, c.OnlyHalts, c.Cells, c.Changes)
}

// drawRepeat marks each node that takes part in a cycle, and gives the last value of each variable that does.
func drawRepeat(recorded []history.Column, repeat cycle.Repeat) column {
	first := recorded[repeat.Start]
	ticks := tickRange(first, recorded[repeat.End-1])
	cells := []styled{{ticks, Faint}, {first.Start.String(), Faint}}
	lastRound := recorded[repeat.End-repeat.Period : repeat.End]
	for node := range first.Cells {
		cells = append(cells, repeatedCell(lastRound, node))
	}
	for variable := range first.Values {
		cells = append(cells, lastValue(lastRound, variable))
	}
	folded := newColumn(cells)
	original := tickRange(recorded[repeat.Start-repeat.Period], recorded[repeat.Start-1])
	folded.note = fmt.Sprintf("%s %s: as %s, %d more times", repeatGlyph.text, ticks, original, repeat.Times())
	return folded
}

// repeatedCell is what a node does all through a cycle, or the mark of a repeat if that varies.
func repeatedCell(round []history.Column, node int) styled {
	for _, c := range round {
		if c.Cells[node] != round[0].Cells[node] {
			return repeatGlyph
		}
	}
	return drawCell(round[0].Cells[node])
}

func lastValue(round []history.Column, variable int) styled {
	last := ""
	for _, c := range round {
		last = cmp.Or(c.Lasts[variable], c.Values[variable], last)
	}
	if last == "" {
		return styled{}
	}
	return styled{text: "…" + last}
}

// columnsThatFit returns as many of the first columns as fit in a width, and at least one.
func columnsThatFit(columns []column, room int) []column {
	for i, c := range columns {
		if c.width > room && i > 0 {
			return columns[:i]
		}
		room -= c.width
	}
	return columns
}
