package btcpp

import (
	"slices"

	"github.com/rehearse/rehearse/internal/btcpp/script"
	"github.com/rehearse/rehearse/internal/shape"
)

// code is a script in an attribute.
type code struct {
	attribute   attribute
	script      *script.Script
	uses        []*script.Use
	index       int // in its node's shape.Node.Code
	isCondition bool
	isFromEntry bool // the attribute only names the entry that held the script
	inverted    bool // in a mutant
}

// hook is one of the attributes that attach a script to any node.
type hook int

// The hooks. The first four are conditions, in the order in which they are tried.
const (
	failureIf hook = iota
	successIf
	skipIf
	whileHolds
	onSuccess
	onFailure
	onHalted
	afterFinish
)

var hookNames = [...]string{
	failureIf:   "_failureIf",
	successIf:   "_successIf",
	skipIf:      "_skipIf",
	whileHolds:  "_while",
	onSuccess:   "_onSuccess",
	onFailure:   "_onFailure",
	onHalted:    "_onHalted",
	afterFinish: "_post",
}

func hookNamed(name string) (h hook, ok bool) {
	index := slices.Index(hookNames[:], name)
	return hook(index), index >= 0
}

// bypasses has, for each condition, the result on which it answers for its node, and that answer.
var bypasses = [...]struct {
	on     bool
	answer shape.Status
}{
	failureIf:  {true, failure},
	successIf:  {true, success},
	skipIf:     {true, skipped},
	whileHolds: {false, skipped},
}

// attached is a node's scripts, by hook. It is nil for a node without any.
type attached [len(hookNames)]*code

func (a *attached) has(h hook) bool { return a != nil && a[h] != nil }

// outcomes is the answers that the conditions can give in the node's place.
func (a *attached) outcomes() shape.Outcomes {
	var all shape.Outcomes
	for h, bypass := range bypasses {
		all |= when(a.has(hook(h)), bypass.answer.Outcome())
	}
	return all
}

// bypass tries the node's conditions, and returns the answer of the first that applies, or idle.
// An idle node gets all four, and a running one only _while. One that is stored as finished gets none.
func (t turn) bypass() shape.Status {
	if t.mem.stored == running && t.applies(whileHolds) {
		t.halt(t.index, halting{shape.CauseCondition, t.index})
		return skipped
	}
	for h, bypass := range bypasses {
		if t.fresh && t.applies(hook(h)) {
			return bypass.answer
		}
	}
	return idle
}

func (t turn) applies(h hook) bool {
	return t.node.attached.has(h) && t.holds(t.node.attached[h]) == bypasses[h].on
}

// runAfter runs the scripts for a node's answer.
func (t turn) runAfter(status shape.Status) {
	switch status {
	case success:
		t.runHook(onSuccess)
	case failure:
		t.runHook(onFailure)
	default:
		return
	}
	t.runHook(afterFinish)
}

func (t turn) runHook(h hook) {
	if t.node.attached.has(h) {
		t.run(t.node.attached[h])
	}
}

func (t turn) run(c *code) {
	if t.hooks.RunsScripts() {
		t.hooks.Runs(t.index, c.index)
		return
	}
	t.script = c
	_, err := c.script.Run(t.boards, t.node.board)
	t.script = nil
	if err != nil {
		t.throwScript(c, err)
	}
}

// holds runs a condition, and tells the host its result.
func (t turn) holds(c *code) bool {
	holds := t.truthOf(c) != c.inverted
	t.boardHost.Tested(t.index, c.index, holds)
	return holds
}

func (t turn) truthOf(c *code) bool {
	if t.hooks.RunsScripts() {
		return t.hooks.Runs(t.index, c.index)
	}
	t.script = c
	holds, err := c.script.Holds(t.boards, t.node.board)
	t.script = nil
	if err != nil {
		t.throwScript(c, err)
	}
	return holds
}

// codeIn returns the script in a port, or nil if that is empty. One that an entry holds is parsed on each tick.
func (t turn) codeIn(nth int) *code {
	p := &t.node.ports[nth]
	if p.isLiteral() {
		return p.code
	}
	text, unreadable := t.text(nth)
	if unreadable != nil {
		t.throwUnreadable(nth, unreadable)
	}
	if text == "" {
		return nil
	}
	c := *p.code
	var err *script.Error
	c.script, err = script.Parse(text)
	if err != nil {
		t.throwScript(&c, err)
	}
	return &c
}

// portHolds runs the condition in a port.
func (t turn) portHolds(nth int) bool {
	c := t.codeIn(nth)
	if c == nil {
		t.throw("has an empty %s", t.node.ports[nth].name)
	}
	return t.holds(c)
}
