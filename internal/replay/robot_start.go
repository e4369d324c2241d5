package replay

import (
	"slices"

	"github.com/rehearse/rehearse/internal/btlog"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// Some inner nodes store running before their children are ticked, and some after. So their starts, and those of
// built-in leaves such as Sleep, are held to the records in any order, once the tick is over.

// checkLoggedStarts sees that the tick has reached each node that the records, from some index on, have starting.
func (f *robotFollower) checkLoggedStarts(first int) {
	for i, record := range f.records[first:f.next] {
		if record.Status == shape.Running && !f.wasTicked(int(record.Node)) {
			inLog := happening{int(record.Node), verbs[shape.Running]}
			f.attempt.parting = newParting(f.tree, record.Time, inLog, happening{inLog.node, "is not ticked"})
			f.next = first + i
			return
		}
	}
}

func (f *robotFollower) wasTicked(node int) bool {
	return f.sim.Agents[0].Statuses()[node] != 0 || slices.ContainsFunc(f.sim.Log, func(e sim.Entry) bool {
		return int(e.Node) == node && e.Kind == sim.Started
	})
}

// checkOwnStarts sees that the log has each start of a node that the tick has left running.
func (f *robotFollower) checkOwnStarts() {
	for _, node := range f.startsThatRun() {
		if f.attempt.parting != nil || f.stored[node] == shape.Running || f.tree.Nodes[node].IsLeaf() {
			continue
		}
		if at := f.nextStartOf(node); at >= 0 && (f.attempt.blocks || f.isNear(f.records[at])) {
			f.applyUpTo(at)
		} else {
			f.part(happening{node, verbs[shape.Running]})
		}
	}
}

func (f *robotFollower) startsThatRun() (nodes []int) {
	for _, e := range f.sim.Log {
		if e.Kind == sim.Started && f.sim.Agents[0].Nodes[e.Node].Running {
			nodes = append(nodes, int(e.Node))
		}
	}
	return nodes
}

// nextStartOf returns the index of a node's start, if that comes before any telling record, or -1.
func (f *robotFollower) nextStartOf(node int) int {
	for i := f.next; i < len(f.records) && !f.attempt.isQuiet && !f.isTelling(f.records[i]); i++ {
		if int(f.records[i].Node) == node && f.records[i].Status == shape.Running {
			return i
		}
	}
	return -1
}

// isLaterStart reports whether a record that comes after all of a tick's telling ones must be of another tick.
// A node that is skipped may be left stored as running.
func (f *robotFollower) isLaterStart(record btlog.Record) bool {
	if record.Status != shape.Running || f.sim.Agents[0].Nodes[record.Node].Running {
		return false
	}
	return !slices.ContainsFunc(f.sim.Log, func(e sim.Entry) bool {
		return e.Node == record.Node && (e.Kind == sim.Halted || e.Kind == sim.Ended && e.Status == shape.Skipped)
	})
}
