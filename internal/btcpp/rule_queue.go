package btcpp

import (
	"fmt"
	"strings"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/shape"
)

// The ports of a Loop node.
const (
	queuePort = iota
	itemPort
	ifEmptyPort
)

// queueLoop is LoopInt and its kin. It runs its child once for each item of a text such as "1;2;3".
// Each item takes a tick, and the end takes one more. It is armed while its child runs.
type queueLoop struct{ item blackboard.Type }

func (r queueLoop) tick(t turn) shape.Status {
	if t.fresh {
		t.forget()
	}
	if !t.mem.armed && !r.takeItem(t) {
		return t.status(ifEmptyPort)
	}
	t.mem.stored = running
	status := t.tickOnlyChild()
	t.mem.armed = status == running
	if status == failure {
		return failure
	}
	return running
}

// takeItem moves the next item to the node's value port. It reports whether there was one.
func (r queueLoop) takeItem(t turn) bool {
	queue := r.source(t)
	if !t.mem.started {
		text, _ := queue.Text()
		if !queue.IsText() {
			t.throwUnreadable(queuePort, fmt.Errorf("%v is not a text such as '1;2;3'", queue))
		}
		if err := r.checkItems(text); err != nil {
			t.throwUnreadable(queuePort, err)
		}
		t.mem.started = true
		t.mem.queue = text
	}
	if t.mem.queue == "" {
		return false
	}
	first, rest, _ := strings.Cut(t.mem.queue, ";")
	t.mem.queue = rest
	item, _ := blackboard.Parse(first, r.item)
	t.put(itemPort, item)
	return true
}

// source returns the queue's literal or entry. The entry must have a value even after its items have been taken.
func (queueLoop) source(t turn) blackboard.Value {
	p := &t.node.ports[queuePort]
	if p.isLiteral() {
		return blackboard.OfText(p.text)
	}
	entry, err := t.boards.Create(t.node.place(p.key), blackboard.Open)
	if found := t.boards.Find(t.node.place(p.key)); found != nil {
		entry = found
	}
	t.check(err)
	if entry.Value().IsEmpty() {
		t.throwUnreadable(queuePort, errEmptyEntry)
	}
	return entry.Value()
}

// checkItems returns an error for the first item that is not of the loop's type.
func (r queueLoop) checkItems(queue string) error {
	for queue != "" {
		var item string
		item, queue, _ = strings.Cut(queue, ";")
		if _, err := blackboard.Parse(item, r.item); err != nil {
			return err
		}
	}
	return nil
}

func (queueLoop) outcomes(s site) shape.Outcomes {
	return s.child(0, plainly)&canFail | canRun | s.node.ports[ifEmptyPort].statuses()
}

func (queueLoop) traits(n *node) traits {
	return traits{skips: n.ports[ifEmptyPort].statuses().Has(canSkip), actsAlone: true}
}
