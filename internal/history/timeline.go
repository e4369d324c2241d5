package history

import (
	"cmp"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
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
	File    *scenario.File // nil until a beat is recorded
	Columns []Column
	values  []expr.Value // at the end of the last column
	streaks []int        // by variable: on how many ticks in a row it has changed
	Dropped bool         // the earliest columns were let go
}

// Column is one beat, or several ticks that are alike.
type Column struct {
	From, To int64
	Start    time.Duration
	IsReset  bool
	Cells    []Cell
	Values   []string // by variable, after the first tick; "" if unchanged
	Lasts    []string // by variable, after the last tick; "" if unchanged since the first
}

// Cell is what one node did.
type Cell struct {
	Status shape.Status
	Halt   int32 // its place among the halts, from 1, or 0
}

// Watch records a beat.
func (t *Timeline) Watch(w *sim.World) {
	a := w.Agents[t.Agent]
	if sitsOut(w, a) {
		return
	}
	t.File = w.File
	beat, cells := explain.NewBeat(w, a), make([]Cell, len(a.Nodes))
	for node := range cells {
		cells[node] = Cell{beat.Shown(node), int32(beat.Halt(node))}
	}
	changes, news := t.changes(a)
	if last := len(t.Columns) - 1; last < 0 || news || w.IsReset || t.Columns[last].IsReset || !slices.Equal(cells, t.Columns[last].Cells) {
		if len(t.Columns) > 1 && len(t.Columns)*len(cells) > maxTimelineCells {
			t.Columns, t.Dropped = t.Columns[1:], true
		}
		t.Columns = append(t.Columns, Column{From: w.Ticks, Start: w.Now, IsReset: w.IsReset, Cells: cells, Values: changes, Lasts: make([]string, len(changes))})
		changes = nil
	}
	c := &t.Columns[len(t.Columns)-1]
	c.To = w.Ticks
	for i, change := range changes {
		c.Lasts[i] = cmp.Or(change, c.Lasts[i])
	}
}

// changes returns each variable's new value, or "". A change is news unless the variable keeps changing.
func (t *Timeline) changes(a *sim.Agent) (changes []string, news bool) {
	const steady = 3
	vars := t.File.Vars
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
