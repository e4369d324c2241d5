package btcpp

import (
	"cmp"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/shape"
)

// watchedEntry returns the entry that a node's first port names, with or without braces, or nil.
func (t turn) watchedEntry() *blackboard.Entry {
	p := &t.node.ports[0]
	return t.boards.Find(t.node.place(cmp.Or(p.key, p.text)))
}

// hasUnseenWrite reports whether the watched entry has been written since the node last looked.
func (t turn) hasUnseenWrite() bool {
	entry := t.watchedEntry()
	return entry != nil && entry.Writes() != t.mem.lastSeen
}

// markSeen notes that the node has looked.
func (t turn) markSeen() {
	if entry := t.watchedEntry(); entry != nil {
		t.mem.lastSeen = entry.Writes()
	}
}

func (t turn) takeUpdate() bool {
	updated := t.hasUnseenWrite()
	t.markSeen()
	return updated
}

// wasUpdated is WasEntryUpdated.
type wasUpdated struct{}

func (wasUpdated) tick(t turn) shape.Status     { return shape.StatusOf(t.takeUpdate()) }
func (wasUpdated) outcomes(site) shape.Outcomes { return canSucceed | canFail }
func (wasUpdated) traits(*node) traits          { return traits{} }

// whenUpdated is SkipUnlessUpdated and WaitValueUpdate. It is armed while its child runs.
type whenUpdated struct{ otherwise shape.Status }

func (r whenUpdated) tick(t turn) shape.Status {
	if !t.mem.armed && !t.takeUpdate() {
		return r.otherwise
	}
	status := t.tickChild(0)
	t.mem.armed = status == running
	return status
}

func (r whenUpdated) outcomes(s site) shape.Outcomes {
	return s.child(0, plainly) | r.otherwise.Outcome()
}

func (r whenUpdated) traits(*node) traits {
	return traits{skips: r.otherwise == skipped, actsAlone: true}
}
