package btcpp

import (
	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/shape"
)

// The ports of a SetBlackboard.
const (
	outputKeyPort = iota
	valuePort
)

// keyIn reads a port whose text is a key. So {k} means the key that is named by k's value.
func (t turn) keyIn(nth int) blackboard.Place {
	key, err := t.text(nth)
	if err != nil {
		t.throwUnreadable(nth, err)
	}
	return t.node.place(key)
}

// sourceEntry returns the entry that a SetBlackboard copies, or nil if it has a literal.
func (t turn) sourceEntry() *blackboard.Entry {
	key := t.node.ports[valuePort].key
	if key == "" {
		return nil
	}
	entry := t.boards.Find(t.node.place(key))
	if entry == nil {
		t.throwUnreadable(valuePort, errNoEntry)
	}
	return entry
}

// setEntry is version 4's SetBlackboard. It fails if the entry that it should copy is empty.
type setEntry struct{}

const emptiedBySet = "wrote a text to it. BehaviorTree.CPP 4.10 empties an entry that a script or a first value " +
	"has made when a SetBlackboard does that; use a Script"

func (setEntry) tick(t turn) shape.Status {
	target := t.keyIn(outputKeyPort)
	value := blackboard.OfText(t.node.ports[valuePort].text)
	if from := t.sourceEntry(); from != nil {
		if t.boards.Find(target) == nil {
			_, err := t.boards.Create(target, from.Type())
			t.check(err)
		}
		value = from.Value()
	}
	if value.IsEmpty() {
		return failure
	}
	t.emptying = emptying{t.index, emptiedBySet}
	t.check(t.boards.Set(target, value))
	return success
}

func (setEntry) outcomes(s site) shape.Outcomes {
	return canSucceed | when(s.node.ports[valuePort].key != "", canFail)
}

func (setEntry) traits(*node) traits { return traits{} }

// setEntryVersion3 always succeeds, and copies even an empty value.
type setEntryVersion3 struct{}

func (setEntryVersion3) tick(t turn) shape.Status {
	target := t.keyIn(outputKeyPort)
	if from := t.sourceEntry(); from != nil {
		t.emptying = emptying{t.index, "copied an empty entry to it"}
		t.check(t.boards.Copy(target, from))
	} else {
		t.check(t.boards.SetText(target, t.node.ports[valuePort].text))
	}
	return success
}

func (setEntryVersion3) outcomes(site) shape.Outcomes { return canSucceed }
func (setEntryVersion3) traits(*node) traits          { return traits{never: failure} }

// unsetEntry is UnsetBlackboard.
type unsetEntry struct{}

func (unsetEntry) tick(t turn) shape.Status {
	t.emptying = emptying{t.index, "removed it"}
	t.boards.Unset(t.keyIn(0))
	return success
}

func (unsetEntry) outcomes(site) shape.Outcomes { return canSucceed }
func (unsetEntry) traits(*node) traits          { return traits{never: failure} }

// checkEntries is version 3's BlackboardCheck nodes. On every tick it compares two values as one type.
// It ticks its child if they are equal, and otherwise halts it and gives the answer in its third port.
type checkEntries struct{ compared blackboard.Type }

func (r checkEntries) tick(t turn) shape.Status {
	if r.areEqual(t) {
		return t.tickChild(0)
	}
	t.preemptChild(0)
	word, _ := t.text(2)
	return onMismatch(word)
}

// onMismatch is failure for any word that it does not know.
func onMismatch(word string) shape.Status {
	if status := statusWords[word]; status == success || status == running {
		return status
	}
	return failure
}

func (r checkEntries) areEqual(t turn) bool {
	a, aErr := t.value(0, r.compared)
	b, bErr := t.value(1, r.compared)
	if aErr != nil || bErr != nil {
		return false
	}
	if r.compared == doubleType {
		return blackboard.Near(a.Number(), b.Number())
	}
	return a == b
}

func (checkEntries) outcomes(s site) shape.Outcomes {
	child := s.child(0, treatment{interrupts: true})
	if answer := &s.node.ports[2]; answer.isLiteral() {
		return child | onMismatch(answer.text).Outcome()
	}
	return child | shape.AnyAnswer
}

func (checkEntries) traits(*node) traits {
	return traits{storesRunning: true, actsAlone: true}
}
