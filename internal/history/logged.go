package history

import (
	"time"

	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
)

// MaxFrames is the most frames of a log that a page shows.
const MaxFrames = maxPageTicks

// Frame is one moment of a log that no scenario can play.
type Frame struct {
	Now     time.Duration
	IsReset bool
	Marks   []Mark
}

// Mark is a node's answer, or its halt if Status is 0. A node that runs does so until its next mark.
type Mark struct {
	Node   int
	Status shape.Status
}

// RecordLog makes a run of a log's frames, as they are. It numbers them from 1, as if each were a tick.
func (r *Recorder) RecordLog(tree *shape.Tree, frames []Frame) *Recording {
	recorded := &Run{Agents: []AgentRun{{Tree: r.addTree(tree), VarNames: []string{}, Vars: [][]int{}}}}
	agent := &recorded.Agents[0]
	agent.Nodes = make([][]int, len(tree.Nodes))
	cells := make([]Cell, len(tree.Nodes))
	for i, frame := range frames {
		applyFrame(cells, tree, frame)
		for node, cell := range cells {
			reason := r.id(loggedReason(cell))
			r.extend(&agent.Nodes[node], i, int(cell.Status), int(cell.Halt), reason, emptyText, 0)
		}
		r.addEvents(agent, i, eventsOf(frame))
		recorded.Ticks = append(recorded.Ticks, int64(i)+1)
		recorded.Times = append(recorded.Times, expr.Milliseconds(frame.Now))
	}
	return &Recording{Run: recorded, Last: int64(len(frames)), Agents: 1}
}

func applyFrame(cells []Cell, tree *shape.Tree, frame Frame) {
	for node, cell := range cells {
		if cell.Status != shape.Running || frame.IsReset {
			cells[node] = Cell{}
		}
	}
	halts := int32(0)
	for _, mark := range frame.Marks {
		cells[mark.Node] = Cell{Status: mark.Status}
		if mark.Status == 0 {
			halts++
			cells[mark.Node].Halt = halts
		}
		for above := tree.Nodes[mark.Node].Parent; mark.Status == shape.Running && above >= 0; {
			cells[above].Status = shape.Running
			above = tree.Nodes[above].Parent
		}
	}
}

func loggedReason(cell Cell) string {
	switch {
	case cell.Halt > 0:
		return "was halted, as the log has it"
	case cell.Status == 0:
		return "has no record here"
	default:
		return "has " + cell.Status.Word() + " in the log"
	}
}

func eventsOf(frame Frame) (events []explain.Event) {
	for _, mark := range frame.Marks {
		event := explain.Event{Kind: explain.EventKind(mark.Status), Node: mark.Node, Text: mark.Status.Word()}
		if mark.Status == 0 {
			event.Kind = explain.HaltEvent
			event.Text = "was halted"
		}
		events = append(events, event)
	}
	return events
}
