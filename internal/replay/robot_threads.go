package replay

import (
	"slices"

	"github.com/rehearse/rehearse/internal/btlog"
	"github.com/rehearse/rehearse/internal/shape"
)

// A ThreadedAction stores its answer at any moment, and the next tick that reaches it finds that there.

func (f *robotFollower) isByThread(r btlog.Record) bool {
	return f.isThread[r.Node] && r.Before == shape.Running && r.Status.Finished()
}

func (f *robotFollower) takeUnseen(thread int) shape.Status {
	status := f.unseen[thread]
	f.unseen[thread] = 0
	return status
}

// dropsAnswerOf reports whether a leaf that the rules halt is a thread which has finished by then.
// The log has a reset for that, and no halt.
func (f *robotFollower) dropsAnswerOf(leaf int) bool {
	for i := f.next; i < len(f.records) && !f.attempt.isQuiet && !f.isTelling(f.records[i]); i++ {
		if int(f.records[i].Node) == leaf && f.isByThread(f.records[i]) {
			f.applyUpTo(i)
		}
	}
	return f.takeUnseen(leaf) != 0
}

// likelyThreads returns the tags of the last few actions that finished before the parting.
// A ThreadedAction always runs first, unless a condition answers for it.
func (f *robotFollower) likelyThreads() (tags []string) {
	const most = 4
	isRuledOut := map[string]bool{}
	end := 0
	for i, record := range f.records {
		if n := &f.tree.Nodes[record.Node]; record.Before == btlog.Idle && record.Status.Finished() && n.Code == nil {
			isRuledOut[n.ID] = true
		}
		if record.Time <= f.parting.Time {
			end = i + 1
		}
	}
	for _, record := range slices.Backward(f.records[:end]) {
		n := &f.tree.Nodes[record.Node]
		finishes := n.Kind == shape.Action && record.Before == shape.Running && record.Status.Finished()
		if finishes && !f.isThread[record.Node] && !isRuledOut[n.ID] && len(tags) < most {
			tags = append(tags, n.ID)
			isRuledOut[n.ID] = true
		}
	}
	return tags
}
