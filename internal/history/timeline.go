package history

import (
	"hash/crc64"
	"slices"
	"strconv"
	"time"

	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

const (
	// maxTimelineCells bounds a timeline's memory. Past it, only the latest columns are kept.
	maxTimelineCells = 200_000
	// maxStreak is how many ticks in a row a variable may change before its changes stop starting new columns.
	maxStreak = 3
	// maxValueWidth is how many columns of a terminal a variable's value may take.
	maxValueWidth = 10
)

var checksumTable = crc64.MakeTable(crc64.ISO)

// Timeline is one agent's run, with a row for each node and variable, and a
// column for each tick. Ticks share a column if every node did the same, and no
// variable changed but those that change on every tick.
type Timeline struct {
	Agent   int
	Tree    *shape.Tree // nil until a beat is recorded
	Vars    []*expr.Var
	Columns []Column
	Dropped bool // the earliest columns were dropped, to save memory

	values  []expr.Value // by variable, at the end of the last column
	streaks []int        // by variable: on how many ticks in a row it has changed
}

// Column is one beat, or several ticks that are alike.
type Column struct {
	From, To  int64
	Start     time.Duration
	IsReset   bool
	OnlyHalts bool // the reset is a halt
	Cells     []Cell
	Values    []string // by variable, after the first tick; "" if unchanged
	Lasts     []string // by variable, after the last tick; "" if unchanged since the first
	// Changes is a checksum of how the variables changed: of each number's difference, and of each other new value.
	Changes uint64
}

// Cell is what one node did.
type Cell struct {
	Status shape.Status
	Halt   int32 // its place among the halts, from 1, or 0
}

// Watch records a beat.
func (t *Timeline) Watch(w *sim.World) {
	a := w.Agents[t.Agent]
	if onlyOthersReset(w, a) {
		return
	}
	if t.Tree == nil {
		t.Tree = a.Tree
		t.Vars = w.File.VarsOf(a.Role.Role)
		t.values = make([]expr.Value, len(t.Vars))
		t.streaks = make([]int, len(t.Vars))
	}
	cells := cellsOf(w, a)
	steps := t.describeSteps(a)
	changes, notable := t.updateValues(a)
	if !notable && !w.IsReset && t.lastColumnIsTickWith(cells) {
		t.extendLastColumn(w.Ticks, changes, steps)
		return
	}
	t.addColumn(Column{
		From:      w.Ticks,
		To:        w.Ticks,
		Start:     w.Now,
		IsReset:   w.IsReset,
		OnlyHalts: w.IsReset && w.OnlyHalts,
		Cells:     cells,
		Values:    changes,
		Lasts:     make([]string, len(changes)),
		Changes:   crc64.Checksum(steps, checksumTable),
	})
}

func cellsOf(w *sim.World, a *sim.Agent) []Cell {
	beat := explain.NewBeat(w, a)
	cells := make([]Cell, len(a.Nodes))
	for node := range cells {
		cells[node] = Cell{Status: beat.Shown(node), Halt: int32(beat.Halt(node))}
	}
	return cells
}

func (t *Timeline) lastColumnIsTickWith(cells []Cell) bool {
	if len(t.Columns) == 0 {
		return false
	}
	last := &t.Columns[len(t.Columns)-1]
	return !last.IsReset && slices.Equal(cells, last.Cells)
}

func (t *Timeline) extendLastColumn(tick int64, changes []string, steps []byte) {
	last := &t.Columns[len(t.Columns)-1]
	last.To = tick
	last.Changes = crc64.Update(last.Changes, checksumTable, steps)
	for i, change := range changes {
		if change != "" {
			last.Lasts[i] = change
		}
	}
}

func (t *Timeline) addColumn(column Column) {
	if len(t.Columns) > 1 && len(t.Columns)*len(column.Cells) > maxTimelineCells {
		t.Columns = t.Columns[1:]
		t.Dropped = true
	}
	t.Columns = append(t.Columns, column)
}

// describeSteps has a line for each variable, which says how it differs from its stored value.
// A number gives only the difference, so that the lines of a counter repeat.
func (t *Timeline) describeSteps(a *sim.Agent) []byte {
	const digits = 6 // few enough to leave out the rounding errors of a sum
	var steps []byte
	for i, v := range t.Vars {
		before, after := t.values[i], *a.Env.Slot(v)
		switch {
		case before == after:
		case before.Type == expr.Number && after.Type == expr.Number:
			steps = strconv.AppendFloat(steps, after.Num-before.Num, 'e', digits-1, 64)
		default:
			steps = append(steps, after.String()...)
		}
		steps = append(steps, '\n')
	}
	return steps
}

// updateValues stores the agent's variables, and returns each one's new value, or "" if it is unchanged.
// Notable is set if a variable has changed, other than one that changes on every tick.
func (t *Timeline) updateValues(a *sim.Agent) (changes []string, notable bool) {
	vars := t.Vars
	changes = make([]string, len(vars))
	for i, v := range vars {
		value := *a.Env.Slot(v)
		if value == t.values[i] {
			t.streaks[i] = 0
			continue
		}
		t.streaks[i]++
		t.values[i] = value
		changes[i] = showValue(value)
		if t.streaks[i] <= maxStreak {
			notable = true
		}
	}
	return changes, notable
}

func showValue(value expr.Value) string {
	return explain.Clip(source.Safe(value.String()), maxValueWidth)
}

// SteadyVars lists the variables that keep the value that they have after the first column's first tick.
func (t *Timeline) SteadyVars() []int {
	var steady []int
	for i := range t.Vars {
		changes := func(c Column) bool { return c.Values[i] != "" || c.Lasts[i] != "" }
		if t.Columns[0].Lasts[i] == "" && !slices.ContainsFunc(t.Columns[1:], changes) {
			steady = append(steady, i)
		}
	}
	return steady
}

// LastValue shows a variable's value at the end of the run. It is "" if the variable has none.
func (t *Timeline) LastValue(variable int) string {
	if t.values[variable] == (expr.Value{}) {
		return ""
	}
	return showValue(t.values[variable])
}
