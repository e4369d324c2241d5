package btcpp

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// portSpec is a port that a node type's rule uses.
type portSpec struct {
	name       string
	typ        blackboard.Type
	content    content
	isRequired bool   // without it, the tick throws
	fallback   string // its default, or ""
}

// content is what a port's value stands for.
type content uint8

const (
	input          content = iota
	output                 // an entry that the node writes
	inputAndOutput         // an entry that it reads and writes
	statements             // a script
	condition              // a script whose truth is taken
	writtenKey             // a text that is the key of an entry to write
	removedKey             // the same, for an entry to remove
	watchedKey             // a key, with or without braces, whose writes are counted
)

func required(name string, typ blackboard.Type) portSpec {
	return portSpec{name: name, typ: typ, isRequired: true}
}

func optional(name string, typ blackboard.Type, fallback string) portSpec {
	return portSpec{name: name, typ: typ, fallback: fallback}
}

func (s portSpec) holding(c content) portSpec {
	s.content = c
	return s
}

func (s portSpec) isNumeric() bool { return s.typ.IsStrict() && s.typ != stringType }
func (s portSpec) isScript() bool  { return s.content == statements || s.content == condition }

// port is a node's value for a portSpec: a literal, a key or a variable, or none of them if it was left out.
type port struct {
	portSpec
	given bool
	pos   source.Pos

	text   string  // of a literal
	number float64 // of a numeric literal
	wrong  error   // why the literal is unreadable; only version 3 lets such a one load
	code   *code   // of a script

	key      string // with a blackboard
	variable string // without one
}

func (p *port) isLiteral() bool { return p.key == "" && p.variable == "" }

// isKnown reports whether the port's number is known before any tick.
func (p *port) isKnown() bool { return p.isLiteral() && p.wrong == nil }

// may reports whether a node's first port can have a value that passes a test.
func (n *node) may(test func(float64) bool) bool {
	return !n.ports[0].isKnown() || test(n.ports[0].number)
}

func isZero(v float64) bool  { return v == 0 }
func notZero(v float64) bool { return v != 0 }

func (n *node) hasOnlyLiterals() bool {
	for i := range n.ports {
		if !n.ports[i].isKnown() {
			return false
		}
	}
	return true
}

var statusWords = map[string]shape.Status{
	"SUCCESS": success,
	"FAILURE": failure,
	"RUNNING": running,
	"SKIPPED": skipped,
}

// statuses is the answers that a port which holds a status can give.
func (p *port) statuses() shape.Outcomes {
	if !p.isLiteral() {
		return shape.AnyAnswer | canSkip
	}
	return statusWords[p.text].Outcome()
}

// writeNumber writes a port's number as its file would.
func writeNumber(typ blackboard.Type, number float64) string {
	if typ == boolType {
		return strconv.FormatBool(number != 0)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// Why a port is unreadable.
var (
	errLeftOut    = errors.New("it is not given")
	errNoEntry    = errors.New("there is no such entry")
	errEmptyEntry = errors.New("the entry is empty")
)

// value reads a port from its literal or the blackboard, as some strict type.
func (t turn) value(nth int, typ blackboard.Type) (blackboard.Value, error) {
	p := &t.node.ports[nth]
	if !p.given {
		return blackboard.Value{}, errLeftOut
	}
	if p.isLiteral() {
		return t.parse(p.text, typ)
	}
	entry := t.boards.Find(t.node.place(p.key))
	switch {
	case entry == nil:
		return blackboard.Value{}, errNoEntry
	case entry.Value().IsEmpty():
		return blackboard.Value{}, errEmptyEntry
	case entry.Value().IsText():
		text, _ := entry.Value().Text()
		return t.parse(text, typ)
	}
	return entry.Value().As(typ)
}

// text reads a port as a text.
func (t turn) text(nth int) (string, error) {
	if p := &t.node.ports[nth]; p.variable != "" {
		return t.variableText(p.variable)
	}
	value, err := t.value(nth, stringType)
	if err != nil {
		return "", err
	}
	return value.Text()
}

func (t turn) tryNumber(nth int) (float64, error) {
	p := &t.node.ports[nth]
	switch {
	case p.isLiteral():
		return p.number, p.wrong
	case p.variable != "":
		return t.variableNumber(p), nil
	}
	value, err := t.value(nth, p.typ)
	return value.Number(), err
}

// number reads a numeric port, and throws if that is unreadable.
func (t turn) number(nth int) float64 {
	number, err := t.tryNumber(nth)
	if err != nil {
		t.throwUnreadable(nth, err)
	}
	return number
}

// numberOr reads the first port, for a node that has a value to fall back on.
func (t turn) numberOr(fallback float64) float64 {
	number, err := t.tryNumber(0)
	if err != nil {
		return fallback
	}
	return number
}

// keepSetting remembers the value of the node's first port. A literal needs no memory.
func (t turn) keepSetting(value float64) {
	if !t.node.ports[0].isLiteral() {
		t.mem.hasSetting = true
		t.mem.setting = value
	}
}

// settingOr returns what keepSetting was given, or the first port's literal.
func (t turn) settingOr(fallback float64) float64 {
	if t.mem.hasSetting {
		return t.mem.setting
	}
	return t.numberOr(fallback)
}

// status reads a port that holds an answer, and throws if it holds anything else.
func (t turn) status(nth int) shape.Status {
	word, err := t.text(nth)
	if err == nil && statusWords[word] == idle {
		err = fmt.Errorf("want SUCCESS, FAILURE, RUNNING or SKIPPED, got '%s'", source.Brief(word))
	}
	if err != nil {
		t.throwUnreadable(nth, err)
	}
	return statusWords[word]
}

// put writes the entry that a port names. It does nothing for a literal.
func (t turn) put(nth int, value blackboard.Value) {
	if key := t.node.ports[nth].key; key != "" {
		t.check(t.boards.Put(t.node.place(key), value))
	}
}
